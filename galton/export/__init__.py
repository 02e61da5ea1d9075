"""Posters and films. Every mark in them comes from a real ball, peg or probability."""

from collections.abc import Callable

Report = Callable[[float], object]  # told the share of the work that is done
