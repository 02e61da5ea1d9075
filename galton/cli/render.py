"""galton render"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from galton import shelf
from galton.cli import output, shared
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.card import read_card
from galton_model.files import check_writable, write_atomically
from galton_model.mistakes import Mistake, require_choice, require_range
from galton_model.text import read_text

_POSTER, _FILM = "Posters", "Films"
_STYLES = (
    "threads or exposure, which keep the text to themselves; "
    "tapestry, multiples or modes, from which it can be read back."
)
_ONLY = {
    "poster": ("style", "length", "caption", "with_words", "source", "view"),
    "film": ("seconds", "pace", "beads", "sound", "opening"),
}
_SETTLED_BY_SOURCE = ("style", "length", "mode", "bins", "seed", "temperature", "top_k", "top_p", "bias")


def render(
    context: Context,
    out: Annotated[Path, Option("--output", "-o", help="A .png or .svg poster, or an .mp4 or .gif film.")],
    theme: shared.Theme = None,
    size: Annotated[
        str | None, Option(help="A1 to A5, A3-landscape, 30x40cm, WxH pixels, landscape, square, portrait or 4k.")
    ] = None,
    text: Annotated[Path | None, Option(help="Draw the words of this file, instead of writing new ones.")] = None,
    view: shared.View = None,
    force: Annotated[bool, Option("--force", help="Replace an existing file.")] = False,
    style: Annotated[str | None, Option(help=_STYLES, show_default="threads", rich_help_panel=_POSTER)] = None,
    length: Annotated[int | None, Option(min=1, help="Characters to draw.", rich_help_panel=_POSTER)] = None,
    caption: Annotated[str | None, Option(help='A title; "" leaves out all type.', rich_help_panel=_POSTER)] = None,
    with_words: Annotated[
        bool,
        Option("--with-words", help="Let the file carry your prompt, text and model's name.", rich_help_panel=_POSTER),
    ] = False,
    source: Annotated[Path | None, Option("--from", help="Draw this poster again.", rich_help_panel=_POSTER)] = None,
    seconds: Annotated[float | None, Option(help="How long.", show_default="12", rich_help_panel=_FILM)] = None,
    pace: shared.Pace = None,
    beads: shared.Beads = None,
    opening: Annotated[bool, Option("--opening", help="Go from gibberish to language.", rich_help_panel=_FILM)] = False,
    sound: Annotated[bool, Option("--sound", help="Add the board's sound to an MP4.", rich_help_panel=_FILM)] = False,
    model: shared.Model = None,
    mode: shared.Mode = None,
    bins: shared.Bins = None,
    prompt: shared.Prompt = None,
    seed: shared.Seed = None,
    temperature: shared.Temperature = None,
    top_k: shared.TopK = None,
    top_p: shared.TopP = None,
    bias: shared.Bias = None,
) -> None:
    """Make a poster or a film, without a window."""
    kind = {".png": "poster", ".svg": "poster", ".mp4": "film", ".gif": "film"}.get(out.suffix.lower())
    if kind is None:
        raise Mistake(f"Can't make {out.name}: the name must end in .png, .svg, .mp4 or .gif.")
    given = {name: value for name, value in context.params.items() if value is not None and value is not False}
    _refuse(given, _ONLY["film" if kind == "poster" else "poster"], f"doesn't apply to a {kind}")
    if out.exists() and any(out.samefile(file) for file in (text, source) if file and file.exists()):
        raise Mistake(f"{out} is what the {kind} is drawn from. Choose another name.")
    check_writable(out, replace=force)
    words = read_text([text]).removesuffix("\n") if text else ""
    if text and not words:
        raise Mistake(f"{text} is empty.")
    options = Options(**shared.writing_options(given), words=words)
    (_view if view else _poster if kind == "poster" else _film)(out, options, given)
    output.result(str(out))


def _poster(out: Path, options: Options, given: dict[str, Any]) -> None:
    from galton.draw.theme import USUAL_THEME, find_theme
    from galton.export.artwork import USUAL_SIZE, plan, read_artwork
    from galton.export.poster import Poster

    theme, model = find_theme(given.get("theme", USUAL_THEME)), shelf.find(given.get("model", shelf.DEFAULT))
    if "source" in given:
        _refuse(given, _SETTLED_BY_SOURCE, "would make it another poster, so it can't go with --from")
        artwork = read_artwork(Path(given["source"]))
        if (found := model if "model" in given else artwork.find_model()) is None:
            raise Mistake("The model that drew this poster isn't among yours. Give its file with -m.")
        model = found
        artwork = artwork.supplied(read_card(model).alphabet, options.prompt, options.words)
        if artwork.withheld:
            flags = " and ".join({"prompt": "--prompt", "words": "--text"}[name] for name in artwork.withheld)
            raise Mistake(f"This poster doesn't carry its words. Give them again with {flags}.")
        changes = {name: given[name] for name in ("size", "caption") if name in given}
        artwork = replace(artwork, **changes, with_words=artwork.with_words or "with_words" in given)
        artwork = replace(artwork, theme=theme.entries) if "theme" in given else artwork
    else:
        looks = given.get("style", "threads"), theme, given.get("size", USUAL_SIZE)
        artwork = plan(model, options, *looks, given.get("length"), given.get("caption"), "with_words" in given)
    artwork.check()
    _notices(writer := Writer(read_card(model), options))
    if artwork.length < len(writer.words) and not given.keys() & {"length", "source"}:
        output.notice(f"{artwork.style} holds {artwork.length:,} characters, so it shows the start of the text.")
    with _progress() as report:
        Poster.make(artwork, model, lambda share: report(0.7 * share)).save(out)


def _view(out: Path, options: Options, given: dict[str, Any]) -> None:
    from galton.app.inside.picture import USUAL_SIZE, picture_of
    from galton.app.inside.views import VIEWS
    from galton.draw.theme import USUAL_THEME, find_theme
    from galton.export.sizes import parse_size

    require_choice("--view", given["view"], VIEWS)
    _refuse(given, ("style", "caption", "with_words", "source"), "doesn't apply to a view")
    if out.suffix.lower() != ".png":
        raise Mistake("A view is saved as a .png.")
    require_range("--length", given.get("length", 1), 1, 10_000)
    theme, size = find_theme(given.get("theme", USUAL_THEME)), parse_size(given.get("size", USUAL_SIZE), "poster")
    model = shelf.find(given.get("model", shelf.DEFAULT))
    write_atomically(out, picture_of(given["view"], model, options, given.get("length"), theme, size.pixels))


def _film(out: Path, options: Options, given: dict[str, Any]) -> None:
    from galton.draw.theme import USUAL_THEME, find_theme
    from galton.export.film import LONGEST_SECONDS, USUAL_SECONDS, USUAL_SIZES, Film
    from galton.export.sizes import parse_size
    from galton.scene.paces import pace_of

    if "sound" in given and out.suffix.lower() == ".gif":
        raise Mistake("A GIF has no sound. Make an .mp4, or leave out --sound.")
    if "opening" in given:
        _refuse(given, ("mode", "text"), "can't go with --opening, which runs from random to the GPT")
    require_range("--seconds", seconds := given.get("seconds", USUAL_SECONDS), 0.1, LONGEST_SECONDS)
    pixels = parse_size(given.get("size", USUAL_SIZES[out.suffix.lower()]), "film").pixels
    film = Film(pixels, find_theme(given.get("theme", USUAL_THEME)), seconds, "sound" in given)
    model, pace = shelf.find(given.get("model", shelf.DEFAULT)), pace_of(given.get("pace", "flow"), given.get("beads"))
    _notices(Writer(read_card(model), options))
    with _progress() as report:
        film.of_new_text(out, model, options, pace, report, opening="opening" in given)


def _refuse(given: dict[str, Any], names: tuple[str, ...], why: str) -> None:
    for name in given.keys() & names:
        raise Mistake(f"--{'from' if name == 'source' else name.replace('_', '-')} {why}.")


def _notices(writer: Writer) -> None:
    if writer.notice:
        output.notice(writer.notice)


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A bar in a terminal, and in a log a line every few seconds."""
    from rich.console import Console
    from rich.progress import Progress

    console, logged = Console(stderr=True), time.monotonic()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Drawing", total=1)

        def report(share: float) -> None:
            nonlocal logged
            bar.update(task, completed=share)
            if not console.is_terminal and time.monotonic() - logged > 5:
                logged = time.monotonic()
                output.notice(f"Drawing: {share:.0%}")

        yield report
