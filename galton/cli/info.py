"""galton info"""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from galton import model_store
from galton.cli import output, shared
from galton.writing.modes import mode_losses
from galton.writing.writer import bins_for
from galton_model.card import read_card
from galton_model.errors import Mistake
from galton_model.tasks import TASKS


def info(
    model: Annotated[str | None, Argument(help="A model's name or file, or a poster.", show_default=False)] = None,
    json: shared.Json = False,
) -> None:
    """Describe a model or a poster, or list the models."""
    if model is None:
        _list(json)
        return
    is_poster = model.lower().endswith((".png", ".svg", ".pdf"))
    facts = _poster_facts(Path(model)) if is_poster else _facts(model_store.find(model))
    if json:
        output.record(**facts)
        return
    losses = facts.pop("losses", {})
    for name, value in facts.items():
        output.result(f"{name:<13}{value:,}" if name == "parameters" else f"{name:<13}{value}")
    if losses:
        output.result("\nOn held-out text, in bits a character:")
    for mode, loss in losses.items():
        output.result(f"{mode:<13}{loss / math.log(2):.2f}")


def _list(json: bool) -> None:
    paths = model_store.bundled() | model_store.own()
    width = max(map(len, paths)) + 2
    for name, path in paths.items():
        try:
            facts = _facts(path)
        except Mistake as mistake:
            output.notice(str(mistake))
            continue
        if json:
            output.record(**facts)
        else:
            kind = ("your own" if name in model_store.own() else "bundled") + ", "
            task = TASKS[facts["task"]]
            kind += "writes a list" if facts["lines"] and task.writes_freely else task.does
            output.result(f"{name:<{width}}{facts['parameters']:>11,} parameters  {kind}")


def _facts(path: Path) -> dict[str, Any]:
    card = read_card(path)
    return {
        "name": path.stem,
        "file": str(path),
        "format": card.format,
        "lines": card.lines,
        **card.shape,
        "alphabet": len(card.alphabet),
        "parameters": card.parameters,
        "steps": card.steps,
        "losses": mode_losses(card, bins_for(card, "folded")),
    }


def _poster_facts(path: Path) -> dict[str, Any]:
    from galton.draw.theme import theme_of
    from galton.export.poster import artwork
    from galton.export.poster.design import DEFAULTS

    poster = artwork.read_artwork(path)
    theme = theme_of(poster.theme).name or "its own"
    design = poster.design
    facts = {"format": poster.format, "style": design.style, "size": design.size, "length": poster.length}
    facts |= {name: value for name, value in vars(design).items() if value != DEFAULTS[name]}
    facts |= {"theme": theme, "model": poster.model_name, "fingerprint": poster.model, **vars(poster.options)}
    facts |= {"withheld": " and ".join(poster.withheld)}
    return {name: value for name, value in facts.items() if value not in (None, "", ())}
