"""galton info"""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from galton import model_store
from galton.cli import output, shared
from galton.export.poster.design import DEFAULTS
from galton.writing.modes import mode_losses
from galton.writing.writer import bins_for
from galton_model.card import read_card
from galton_model.errors import Mistake
from galton_model.tasks import TASKS
lazy from galton.draw.theme import theme_of
lazy from galton.export.poster.artwork import read_artwork

NAME_WIDTH = 13


def info(
    model: Annotated[str | None, Argument(help="A model's name or file, or a poster.", show_default=False)] = None,
    json: shared.Json = False,
) -> None:
    """Describe a model or a poster, or list the models."""
    if model is None:
        _list_models(json)
        return
    is_poster = model.lower().endswith((".png", ".svg", ".pdf"))
    facts = _poster_facts(Path(model)) if is_poster else _model_facts(model_store.find(model))
    if json:
        output.record(**facts)
    else:
        _print_facts(facts)


def _print_facts(facts: dict[str, Any]) -> None:
    losses = facts.pop("losses", {})
    for name, value in facts.items():
        shown = f"{value:,}" if name == "parameters" else value
        output.result(f"{name:<{NAME_WIDTH}}{shown}")
    if losses:
        output.result("\nOn held-out text, in bits a character:")
    for mode, loss in losses.items():
        output.result(f"{mode:<{NAME_WIDTH}}{loss / math.log(2):.2f}")


def _list_models(json: bool) -> None:
    own = model_store.own()
    paths = [path for path in model_store.listed() if own.get(path.stem, path) == path]  # the user's takes the name
    width = max(len(path.stem) for path in paths) + 2
    for path in paths:
        name = path.stem
        try:
            facts = _model_facts(path)
        except Mistake as mistake:
            output.notice(str(mistake))
            continue
        if json:
            output.record(**facts)
        else:
            origin = "your own" if name in own else "bundled"
            task = TASKS[facts["task"]]
            does = "writes a list" if facts["lines"] and task.writes_freely else task.does
            if "base" in facts:
                does += f", with {Path(facts['base']).name}"
            output.result(f"{name:<{width}}{facts['parameters']:>11,} parameters  {origin}, {does}")


def _model_facts(path: Path) -> dict[str, Any]:
    card = read_card(path)
    shape = (
        {"task": card.task.name, "base": card.base.source, "revision": card.base.revision} if card.base else card.shape
    )
    return {
        "name": path.stem,
        "file": str(path),
        "format": card.format,
        "lines": card.lines,
        **shape,
        "alphabet": len(card.alphabet),
        "parameters": card.parameters,
        "steps": card.steps,
        "losses": mode_losses(card, bins_for(card, "folded")),
    }


def _poster_facts(path: Path) -> dict[str, Any]:
    artwork = read_artwork(path)
    design = artwork.design
    chosen = {name: value for name, value in vars(design).items() if value != DEFAULTS[name]}
    facts = {
        "format": artwork.format,
        "style": design.style,
        "size": design.size,
        "length": artwork.length,
        **chosen,
        "theme": theme_of(artwork.theme).name or "its own",
        "model": artwork.model_name,
        "fingerprint": artwork.model,
        **vars(artwork.options),
        "withheld": " and ".join(artwork.withheld),
    }
    return {name: value for name, value in facts.items() if value not in (None, "", ())}
