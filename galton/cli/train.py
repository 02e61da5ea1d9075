"""galton train"""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from galton import model_store
from galton.cli import output, shared, signals
from galton.cli.flags import Flags
from galton.keywords import TrainingKeywords
from galton_model.errors import Mistake
from galton_model.files import check_writable
from galton_model.tasks import TASKS
from galton_model.text.folders import files_in
from galton_model.text.reading import ReadOptions
from galton_model.training.dataset import require_enough
from galton_model.training.options import TrainOptions
lazy from galton.cli.progress import watch
lazy from galton.training_run import AnyTraining, Checkpointer, about_ending, begin, closing_sample


def train(
    *,
    files: shared.Files,
    out: Annotated[
        Path | None, Option("--output", "-o", help="The model's file.", show_default="among your models")
    ] = None,
    start: Annotated[
        str | None,
        Option(
            "--from",
            help="A model to carry on from, hf:NAME for a token model, or scratch.",
            show_default="the better start",
        ),
    ] = None,
    training_flags: Annotated[TrainingKeywords, Flags(TrainOptions)],
    reading_flags: shared.Reading,
    force: Annotated[bool, Option("--force", help="Replace an existing model, once the run has finished.")] = False,
    json: shared.Json = False,
) -> None:
    """Train a model on your own text."""
    options = TrainOptions(**training_flags)
    files = shared.expand_patterns(files)
    reading = TASKS[options.task].read(files, ReadOptions(**reading_flags))
    require_enough(reading.text)
    path = out or model_store.place_for(files[0].resolve().stem)
    if out and out.exists() and any(out.samefile(file) for given in files for file in files_in(given)):
        raise Mistake(f"{out} is one of the texts to train on. Choose another name for the model.")
    check_writable(path, replace=force or out is None)

    needs_fetching = start and model_store.is_token_model(start)
    training = begin(reading.text, options, shared.load_model(start) if needs_fetching else start)
    output.notice(reading.notice)
    del reading  # its text may be hundreds of megabytes
    origin = (start or training.plan.start.name) if training.plan.start else model_store.SCRATCH
    parameters = training.card.parameters
    output.notice(f"Training {parameters:,} parameters on {training.characters:,} characters, from {origin}.")
    output.notice(training.plan.notice)

    with signals.on_ctrl_c() as interrupted:
        checkpointer = Checkpointer(training, path, replace=force and out is not None)
        watch(training, checkpointer.run(interrupted.is_set))
        path = checkpointer.keep()

    advice = " For more, give it more --seconds." if training.ending == "out of time" else ""
    output.notice(about_ending(training) + advice)
    if json:
        _print_record(training, path, origin)
    else:
        _print_summary(training, path)
    if training.interrupted:
        raise Exit(signals.INTERRUPTED if interrupted.is_set() else 1)


def _print_record(training: AnyTraining, path: Path, origin: str) -> None:
    _, copied = closing_sample(training)
    output.record(
        model=str(path),
        **{"from": origin},
        lines=training.card.lines,
        characters=training.characters,
        alphabet=len(training.card.alphabet),
        steps=training.steps,
        seconds=training.seconds,
        loss=training.best.card.loss,
        finished=training.finished,
        copied=copied,
    )


def _print_summary(training: AnyTraining, path: Path) -> None:
    words, copied = closing_sample(training)
    share = "" if copied is None else f"\n{copied:.0%} of a longer sample was copied from your text.\n"
    output.result(f"\n{textwrap.indent(words, '    ')}\n{share}")
    loss = training.best.card.loss
    held_out = "" if loss is None else f", held-out loss {loss:.3f}"
    output.result(f"Saved {path} ({training.steps:,} steps in {training.seconds:.1f} s{held_out}). To play it:")
    output.result(output.command("galton", "-m", model_store.address(path)))
