"""The arguments that several commands take."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from galton import model_store
from galton.cli import output
from galton.cli.flags import Flags
from galton.keywords import ReadingKeywords, WritingKeywords
from galton.scene.paces import MOST_BEADS
from galton.writing.options import Options
from galton_model.model import Model
from galton_model.text.reading import ReadOptions

# These are assignments, not `type` statements, since typer doesn't look inside an alias.
Writing = Annotated[WritingKeywords, Flags(Options, "Writing")]
Reading = Annotated[ReadingKeywords, Flags(ReadOptions, "Reading")]
ModelName = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        help="A model's name or file (see: galton info), or hf:NAME for a token model.",
        show_default=model_store.DEFAULT,
    ),
]
Theme = Annotated[str | None, Option(help="walnut, night, paper, brass, clear, or a file of your own.")]
Pace = Annotated[
    str | None, Option(help="How the balls come: single, step, flow, torrent or pour.", show_default="single")
]
Beads = Annotated[int | None, Option(min=0, max=MOST_BEADS, help="Beads in the air at once.")]
View = Annotated[
    str | None,
    Option(help="Look inside: overview, embeddings, positions, attention, blocks, output, training or family."),
]
Files = Annotated[list[Path], Argument(help="Texts, documents, chat exports, or folders of them.", metavar="FILE...")]
Json = Annotated[bool, Option("--json", help="Print one JSON object per line.")]


def load_model(model: str | None) -> Model:
    """Open a model. If it has to be downloaded, its size and progress are shown."""
    with ExitStack() as stack:
        show: Callable[[float], None] | None = None

        def report(done: int, total: int) -> None:
            nonlocal show
            if show is None:
                output.notice(f"Downloading {total / 1e6:,.0f} MB from huggingface.co.")
                show = stack.enter_context(output.progress("Downloading"))
            show(done / max(1, total))

        return model_store.load(model or model_store.DEFAULT, report)


def expand_patterns(files: list[Path]) -> list[Path]:
    """Turn *.txt into its files, which Windows' shells leave to the program."""
    if os.name != "nt":
        return files
    return [match for file in files for match in _matches(file)]


def _matches(pattern: Path) -> list[Path]:
    if pattern.exists():
        return [pattern]
    return sorted(pattern.parent.glob(pattern.name)) or [pattern]
