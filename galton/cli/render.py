"""galton render: its flags, and which of a poster, a film and a view they ask for."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from galton.cli import output, shared
from galton.cli.flags import Flags
from galton.export.poster.design import CHOICES, Design
from galton.keywords import DesignKeywords
from galton.writing.options import Options
from galton_model import files
from galton_model.errors import Mistake
from galton_model.text.reading import ReadOptions, read_files
lazy from galton.cli.render_film import render_film
lazy from galton.cli.render_poster import render_poster
lazy from galton.cli.render_view import render_view
lazy from galton.cli.rendering import Rendering, refuse
lazy from galton.draw.theme import DEFAULT_THEME, find_theme
lazy from galton.export.poster.language import model_for

_POSTER = "Posters"  # headings in the help
_FILM = "Films"
_KINDS = frozendict({".png": "poster", ".svg": "poster", ".pdf": "poster", ".mp4": "film", ".gif": "film"})
_PRINTING = tuple(name for name, choice in CHOICES.items() if choice.group == "Printing")
_POSTER_ONLY = (*_PRINTING, "length", "with_words", "source", "view")
_FILM_ONLY = ("seconds", "pace", "beads", "sound", "opening", "statistics")


def render(
    *,
    context: Context,
    out: Annotated[Path, Option("--output", "-o", help="A .png, .svg or .pdf poster, or an .mp4 or .gif film.")],
    text: Annotated[Path | None, Option(help="Draw the words of this file, instead of writing new ones.")] = None,
    reading_flags: shared.Reading,
    view: shared.View = None,
    force: Annotated[bool, Option("--force", help="Replace an existing file.")] = False,
    length: Annotated[int | None, Option(min=1, help="Characters to draw.", rich_help_panel=_POSTER)] = None,
    with_words: Annotated[
        bool,
        Option("--with-words", help="Let the file carry your prompt, text and model's name.", rich_help_panel=_POSTER),
    ] = False,
    source: Annotated[Path | None, Option("--from", help="Draw this poster again.", rich_help_panel=_POSTER)] = None,
    seconds: Annotated[float | None, Option(help="How long.", show_default="12", rich_help_panel=_FILM)] = None,
    pace: Annotated[
        str | None,
        Option(help="single, step, flow, torrent or pour.", show_default="to suit the text", rich_help_panel=_FILM),
    ] = None,
    beads: shared.Beads = None,
    opening: Annotated[bool, Option("--opening", help="Go from gibberish to language.", rich_help_panel=_FILM)] = False,
    sound: Annotated[bool, Option("--sound", help="Add the board's sound to an MP4.", rich_help_panel=_FILM)] = False,
    statistics: Annotated[
        bool, Option("--statistics", help="Show the odds beside the board.", rich_help_panel=_FILM)
    ] = False,
    model: shared.ModelName = None,
    writing: shared.Writing,
    design: Annotated[DesignKeywords, Flags(Design)],
) -> None:
    """Make a poster or a film, without a window."""
    kind = _KINDS.get(out.suffix.lower())
    if kind is None:
        raise Mistake(f"Can't make {out.name}: the name must end in .png, .svg, .pdf, .mp4 or .gif.")
    # A flag that wasn't typed is None or False, but a design's switch is False only after --no-NAME.
    typed = {name: value for name, value in context.params.items() if value is not None and value is not False}
    given: dict[str, Any] = typed | dict(design)
    refuse(given, _FILM_ONLY if kind == "poster" else _POSTER_ONLY, f"doesn't apply to a {kind}")
    if out.exists() and any(out.samefile(file) for file in (text, source) if file and file.exists()):
        raise Mistake(f"{out} is what the {kind} is drawn from. Choose another name.")
    files.check_writable(out, replace=force)
    if text:
        words = _read_words(text, ReadOptions(**reading_flags))
    else:
        refuse(given, ("column", "speaker", "raw"), "applies only to --text")
        words = ""

    options = replace(Options(**writing), words=words)
    suits_words = words and not (model or view or source)
    loaded = model_for(words) if suits_words else shared.load_model(model)
    theme = find_theme(given.get("theme") or DEFAULT_THEME)
    rendering = Rendering(out, options, loaded, theme, given)
    if view:
        content = render_view(rendering)
    elif kind == "poster":
        content = render_poster(rendering)
    else:
        content = render_film(rendering)
    output.result(str(files.save(out, content, replace=force)))


def _read_words(path: Path, options: ReadOptions) -> str:
    reading = read_files([path], options)
    words = reading.text.removesuffix("\n")
    if not words:
        raise Mistake(f"{path} is empty.")
    output.notice(reading.notice)
    return words
