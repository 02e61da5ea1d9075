"""A training run as a terminal shows it: a bar, the losses and a changing sample."""

from collections.abc import Iterator

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from galton.cli import output
from galton.training_run import AnyTraining, sample
from galton_model.training.run import Progress

REDRAW_SECONDS = 0.25
SAMPLE_SECONDS = 2.0
SAMPLE_LENGTH, TOKEN_SAMPLE_LENGTH = 80, 50
TOKEN_SAMPLE_SHARE = 0.4  # of a run, between the samples of a token model, which takes seconds over each


def watch(training: AnyTraining, run: Iterator[Progress]) -> None:
    """Follow `run` to its end. A log file gets a plain line now and then instead of a bar."""
    console = Console(stderr=True)
    pause = SAMPLE_SECONDS if console.is_terminal else output.LOG_SECONDS
    words = ""
    held_out = training.best.card.loss
    sampled_at = sampled_share = drawn_at = 0.0
    with Live(console=console, auto_refresh=False) as live:
        for progress in run:
            held_out = progress.held_out or held_out
            is_last = progress.share == 1
            if training.card.base:
                is_due = progress.share - sampled_share >= TOKEN_SAMPLE_SHARE
            else:
                is_due = is_last or progress.seconds - sampled_at > max(pause, sampled_at / 20)  # ever more rarely
            if is_due:
                sampled_share = progress.share
                words = sample(
                    training, training.latest(), TOKEN_SAMPLE_LENGTH if training.card.base else SAMPLE_LENGTH
                )
                sampled_at = progress.seconds
                if not console.is_terminal:
                    output.notice(f"{_figures(progress, held_out)}  {words}")
            if console.is_terminal and (progress.seconds - drawn_at > REDRAW_SECONDS or is_last):
                row = Table.grid(padding=(0, 1))
                row.add_row(ProgressBar(1, progress.share, width=24), _figures(progress, held_out))
                live.update(Group(row, Text(words, "italic", no_wrap=True, overflow="ellipsis")), refresh=True)
                drawn_at = progress.seconds


def _figures(progress: Progress, held_out: float | None) -> str:
    figures = f"{progress.share:4.0%} {progress.seconds:4.0f} s  loss {progress.loss:.3f}"
    return figures if held_out is None else f"{figures}  held out {held_out:.3f}"
