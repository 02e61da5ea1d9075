"""galton play"""

import os
import re
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument, Exit, Option

from galton.cli import launch, output, shared, signals
from galton.cli.flags import Flags
from galton.keywords import TrainingKeywords, WritingKeywords
from galton.scene.paces import PACES
from galton.writing.options import Options
from galton_model import files
from galton_model.errors import Mistake, require_choice, require_range
from galton_model.training.options import TrainOptions
lazy from galton.app import loop
lazy from galton.app.ambient.window import AmbientWindow
lazy from galton.app.display import SMALLEST_SIZE, open_display
lazy from galton.app.settings import WRITING, Settings
lazy from galton.app.state import AppState
lazy from galton.app.tour import steps
lazy from galton.app.ui import Ui
lazy from galton.app.window import Window
lazy from galton.cli import terminal
lazy from galton.draw.canvas import as_png
lazy from galton.draw.theme import find_theme
lazy from galton.draw.views import VIEWS

LONGEST_SECONDS = 10**7
LONGEST_SIDE = 8192  # of the window


def play(
    *,
    file: Annotated[Path | None, Argument(help="A text to train on while the board runs.", show_default=False)] = None,
    pace: shared.Pace = None,
    beads: shared.Beads = None,
    theme: shared.Theme = None,
    view: shared.View = None,
    tour: Annotated[int | None, Option(min=1, help="Begin the tour at this step.")] = None,
    ambient: Annotated[bool, Option("--ambient", help="Fill the screen and play by itself. Ctrl Q quits.")] = False,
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
    if file and not file.exists():
        raise Mistake(f"{file} is neither a file nor a command. See: galton --help")
    if ambient and (file or view or tour):
        raise Mistake("--ambient shows only the board, so it takes no file, --view or --tour. Choose a model with -m.")
    if pace is not None:
        require_choice("--pace", pace, PACES)
    if view is not None:
        require_choice("--view", view, VIEWS)
    if tour:
        require_range("--tour", tour, 1, len(steps()))
    require_range("--seconds", seconds or 0, 0, LONGEST_SECONDS)
    if screenshot:
        if screenshot.suffix.lower() != ".png":
            raise Mistake(f"--screenshot must end in .png, not {screenshot.name}.")
        files.check_writable(screenshot, replace=force)

    settings = Settings()
    options = _options(settings, writing)
    repeatable = "seed" in writing  # so nothing that was remembered may change the text
    goes_on = model is None and not repeatable and not ambient  # the last model may be of a private text
    loaded = settings.last_model() if goes_on else shared.load_model(model)
    state = AppState(loaded, options, settings, opening=not ("mode" in writing or view))
    state.pace = pace or state.pace
    state.beads = beads
    if theme:
        state.theme = find_theme(theme)
    if file:
        state.end_opening()  # the gibberish goes on until the text's own model takes over
    output.notice(state.player.writer.notice)

    pixels = _parse_size(size) if size else None
    if not open_display():
        if file or view or tour or ambient or screenshot or json:
            instead = output.command("galton", "train", str(file)) if file else "galton generate"
            raise Mistake(f"There is no display to open a window on. Without one, try: {instead}")
        _play_without_display(state, seconds)
        return
    window = _open_ambient(state, pixels) if ambient else Window(state, pixels)
    with closing(window):
        if isinstance(window, Window):
            window.ui.training.device = TrainOptions(**training).device
            _begin(window.ui, file, view, tour)
        timings = _run(window, seconds)
        if screenshot:
            files.save(screenshot, as_png(window.native.get_surface()), replace=force)
    if json:
        _report(state.player.text_after(options.prompt), options.seed, timings)


def _open_ambient(state: AppState, pixels: tuple[int, int] | None) -> AmbientWindow:
    if state.settings["sound"]:
        with suppress(Mistake):  # with no device it is silent, and passers-by needn't be told
            state.set_sound(True)
    return AmbientWindow(state, pixels)


def _run(window: Window | AmbientWindow, seconds: float | None) -> loop.Timings:
    """Draw frames until the window closes. Ctrl-C takes effect between two, so that nothing is half changed."""
    if isinstance(window, Window):
        with signals.on_ctrl_c(window.ui.navigation.quit) as interrupted:
            timings = loop.run(window, seconds)
    else:
        with signals.on_ctrl_c(window.quit) as interrupted:
            timings = window.run(seconds)
    if interrupted.is_set():
        raise Exit(signals.INTERRUPTED)
    return timings


def _options(settings: Settings, given: WritingKeywords) -> Options:
    """The options that were given, and without a seed, those that were remembered for the rest."""
    if "seed" in given:
        return Options(**given)
    remembered: dict[str, Any] = {name: settings[name] for name in WRITING}
    return Options(**{**remembered, **given})


def _begin(ui: Ui, file: Path | None, view: str | None, tour: int | None) -> None:
    """Open what the command line asks for."""
    with ui.state.messages.reporting_mistakes():
        if file:
            ui.intake.receive([file])
        if view:
            ui.show_inside(view)
        if tour:
            ui.tour.short = tour == 1
            ui.tour.go_to(tour - 1)
        if ui.state.settings["sound"]:
            ui.state.set_sound(True)


def _report(text: str, seed: int, timings: loop.Timings) -> None:
    median, slowest = np.percentile(timings.work or [0], [50, 99]) * 1000
    output.record(
        text=text,
        seed=seed,
        frames=timings.frames,
        first_frame_seconds=timings.first_frame - launch.LAUNCHED,
        first_gpt_seconds=None if timings.first_gpt is None else timings.first_gpt - launch.LAUNCHED,
        frame_ms_median=median,
        frame_ms_p99=slowest,
        frame_ms_max=max(timings.work, default=0) * 1000,
        beads=int(np.median(timings.beads or [0])),
    )


def _play_without_display(state: AppState, seconds: float | None) -> None:
    with closing(state):
        if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
            terminal.play(state, seconds)
        else:
            terminal.print_opening(state.player.writer, from_gibberish=state.opening is not None)


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})[xX×](\d{1,6})", text)
    if not match:
        raise Mistake(f"--size must look like 1280x800, not {text!r}.")
    width, height = map(int, match.groups())
    require_range("The width in --size", width, SMALLEST_SIZE[0], LONGEST_SIDE)
    require_range("The height in --size", height, SMALLEST_SIZE[1], LONGEST_SIDE)
    return width, height
