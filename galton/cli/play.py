"""galton play"""

import os
import re
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from typer import Argument, Exit, Option

from galton.cli import launch, output, shared, signals
from galton.cli.flags import Flags
from galton.keywords import TrainingKeywords
from galton.scene.paces import PACES
from galton.writing.options import Options
from galton_model import files
from galton_model.errors import Mistake, require_choice, require_range
from galton_model.text.cleaning import tidy
from galton_model.training.options import TrainOptions

if TYPE_CHECKING:
    from galton.app.state import AppState


def play(
    *,
    file: Annotated[Path | None, Argument(help="A text to train on while the board runs.", show_default=False)] = None,
    pace: shared.Pace = None,
    beads: shared.Beads = None,
    theme: shared.Theme = None,
    view: shared.View = None,
    tour: Annotated[int | None, Option(min=1, help="Begin the tour at this step.")] = None,
    size: Annotated[str | None, Option(help="Of the window.", metavar="WxH", show_default="1280x800")] = None,
    seconds: Annotated[float | None, Option(help="Close after this long.")] = None,
    screenshot: Annotated[Path | None, Option(help="Save the last frame as a PNG.", metavar="F.png")] = None,
    force: Annotated[bool, Option("--force", help="Replace an existing screenshot.")] = False,
    training: Annotated[TrainingKeywords, Flags(TrainOptions, only=("device",))],
    model: shared.ModelName = None,
    writing: shared.Writing,
    json: shared.Json = False,
) -> None:
    """Open the window; or with no display, run the board in the terminal."""
    from galton.app import loop
    from galton.app.display import SMALLEST_SIZE, open_display
    from galton.app.panels.inside import InsidePanel
    from galton.app.panels.train import receive
    from galton.app.settings import WRITING, Settings
    from galton.app.state import AppState
    from galton.app.tour import go_to, steps
    from galton.app.window import Window
    from galton.draw.canvas import as_png
    from galton.draw.theme import find_theme
    from galton.draw.views import VIEWS

    if file and not file.exists():
        raise Mistake(f"{file} is neither a file nor a command. See: galton --help")
    for name, value, choices in (("--pace", pace, PACES), ("--view", view, VIEWS)):
        if value is not None:
            require_choice(name, value, choices)
    if tour:
        require_range("--tour", tour, 1, len(steps()))
    require_range("--seconds", seconds or 0, 0, 10**7)
    if screenshot:
        if screenshot.suffix.lower() != ".png":
            raise Mistake(f"--screenshot must end in .png, not {screenshot.name}.")
        files.check_writable(screenshot, replace=force)

    settings = Settings()
    seed = writing.get("seed")
    remembered: dict[str, Any] = {name: settings[name] for name in WRITING if seed is None}
    options = Options(**{**remembered, **writing})
    loaded = settings.last_model() if seed is None and model is None else shared.load_model(model)
    state = AppState(loaded, options, settings, opening=not ("mode" in writing or view))
    state.pace, state.beads = pace or state.pace, beads
    state.theme = find_theme(theme) if theme else state.theme
    state.opening = None if file else state.opening  # the gibberish goes on until the text's own model takes over
    output.notice(state.player.writer.notice)

    pixels = _size(size, SMALLEST_SIZE) if size else None
    if not open_display():
        if file or view or tour or screenshot or json:
            instead = output.command("galton", "train", str(file)) if file else "galton generate"
            raise Mistake(f"There is no display to open a window on. Without one, try: {instead}")
        _without_display(state, seconds)
        return
    window = Window(state, pixels)
    window.ui.training.device = TrainOptions(**training).device
    try:
        with window.reporting_mistakes():
            if file:
                receive(window.ui, [file])
            if view:
                window.ui.show(InsidePanel(view))
            if tour:
                window.ui.short_tour = tour == 1
                go_to(window.ui, tour - 1)
            if settings["sound"]:
                state.set_sound(True)
        with signals.on_ctrl_c(window.ui.quit) as interrupted:  # between two frames, so that nothing is half changed
            timings = loop.run(window, seconds)
        if interrupted.is_set():
            raise Exit(signals.INTERRUPTED)
        if screenshot:
            files.save(screenshot, as_png(window.native.get_surface()), replace=force)
    finally:
        window.close()
    if json:
        median, slowest = np.percentile(timings.work or [0], [50, 99]) * 1000
        output.record(
            text=state.player.text.removeprefix(tidy(options.prompt) if state.endless else ""),
            seed=options.seed,
            frames=timings.frames,
            first_frame_seconds=timings.first_frame - launch.LAUNCHED,
            first_gpt_seconds=timings.first_gpt and timings.first_gpt - launch.LAUNCHED,
            frame_ms_median=median,
            frame_ms_p99=slowest,
            frame_ms_max=max(timings.work, default=0) * 1000,
            beads=int(np.median(timings.beads or [0])),
        )


def _without_display(state: AppState, seconds: float | None) -> None:
    from galton.cli import terminal

    with closing(state):
        if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
            terminal.play(state, seconds)
        else:
            terminal.print_opening(state.player.writer, from_gibberish=bool(state.opening))


def _size(text: str, smallest: tuple[int, int]) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,6})[xX×](\d{1,6})", text)):
        raise Mistake(f"--size must look like 1280x800, not {text!r}.")
    width, height = map(int, match.groups())
    require_range("The width in --size", width, smallest[0], 8192)
    require_range("The height in --size", height, smallest[1], 8192)
    return width, height
