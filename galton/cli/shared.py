"""The options that several commands take, declared once."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from galton import model_store
from galton.cli import output
from galton.scene.paces import MOST_BEADS
from galton.writing.options import Options
from galton_model import model as checkpoint

USUAL = Options(seed=0)
_WRITING, _READING = "Writing", "Reading"

Model = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        help="A model's name or file (see: galton info), or hf:NAME for a token model.",
        show_default="shakespeare",
    ),
]
Mode = Annotated[
    str | None,
    Option(
        help="What sets the pegs: random, bell, letters, pairs or gpt.", show_default="gpt", rich_help_panel=_WRITING
    ),
]
Bins = Annotated[
    str | None,
    Option(help="folded (up to 40 shared bins) or all (one each).", show_default=USUAL.bins, rich_help_panel=_WRITING),
]
Prompt = Annotated[str | None, Option(help="Text to carry on from.", rich_help_panel=_WRITING)]
Seed = Annotated[
    int | None, Option(help="The same seed writes the same text.", show_default="new", rich_help_panel=_WRITING)
]
Temperature = Annotated[
    float | None,
    Option(help="0 is greedy; above 1 is wild.", show_default=str(USUAL.temperature), rich_help_panel=_WRITING),
]
TopK = Annotated[int | None, Option(help="Allow only the K likeliest characters.", rich_help_panel=_WRITING)]
TopP = Annotated[
    float | None, Option(help="Allow only the likeliest, up to this much chance.", rich_help_panel=_WRITING)
]
Bias = Annotated[
    float | None,
    Option(help="In bell mode, each peg's chance of right.", show_default=str(USUAL.bias), rich_help_panel=_WRITING),
]
Ban = Annotated[
    str | None,
    Option(help="Never write these. A letter takes its capital and accents with it.", rich_help_panel=_WRITING),
]
Theme = Annotated[str | None, Option(help="night, paper, brass, clear, or a file of your own.", show_default="night")]
Pace = Annotated[
    str | None, Option(help="How the balls come: single, step, flow, torrent or pour.", show_default="single")
]
Beads = Annotated[int | None, Option(min=0, max=MOST_BEADS, help="Beads in the air at once.")]
View = Annotated[
    str | None,
    Option(help="Look inside: overview, embeddings, positions, attention, blocks, output, training or family."),
]
Files = Annotated[list[Path], Argument(help="Texts, documents, chat exports, or folders of them.", metavar="FILE...")]
Column = Annotated[
    str | None,
    Option(help="A table's column, by heading or number.", show_default="the one of prose", rich_help_panel=_READING),
]
Speaker = Annotated[str | None, Option(help="Keep only this person's messages of a chat.", rich_help_panel=_READING)]
Raw = Annotated[bool, Option("--raw", help="Take each file as plain text, markup and all.", rich_help_panel=_READING)]
Device = Annotated[str, Option(help="What to train on: auto, cpu, cuda or mps.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object per line.")]


def writing_options(given: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that are fields of `Options` and were given."""
    return {name: given[name] for name in vars(USUAL) if given.get(name) is not None}


def load_model(model: str | None) -> checkpoint.Model:
    """If it has to be downloaded, its size and progress are shown."""
    with ExitStack() as stack:
        bars: list[Callable[[float], None]] = []

        def report(done: int, total: int) -> None:
            if not bars:
                output.notice(f"Downloading {total / 1e6:,.0f} MB from huggingface.co.")
                bars.append(stack.enter_context(output.progress("Downloading")))
            bars[0](done / max(1, total))

        return model_store.load(model or model_store.DEFAULT, report)


def expanded(files: list[Path]) -> list[Path]:
    """Windows' shells leave *.txt to the program."""
    return [match for file in files for match in _matches(file)] if os.name == "nt" else files


def _matches(pattern: Path) -> list[Path]:
    return [pattern] if pattern.exists() else sorted(pattern.parent.glob(pattern.name)) or [pattern]
