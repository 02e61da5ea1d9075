"""Posters and films. Every mark in them comes from a real ball, peg or probability."""

from collections.abc import Callable

Report = Callable[[float], object]  # told the share of the work that is done


def ignore_progress(share: float) -> None:
    """A `Report` that tells nobody."""


def part_of(report: Report, start: float, end: float) -> Report:
    """A `Report` for one step of the work, which takes it from the share `start` to the share `end`."""
    return lambda share: report(start + (end - start) * share)
