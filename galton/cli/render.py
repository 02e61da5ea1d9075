"""galton render"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

from typer import Context, Option

from galton.cli import output, shared
from galton.cli.flags import Flags
from galton.export.poster.design import CHOICES, Design
from galton.keywords import DesignKeywords
from galton.writing.options import Options
from galton_model import files
from galton_model.errors import Mistake, require_choice, require_range
from galton_model.model import Model
from galton_model.text.cleaning import tidy
from galton_model.text.reading import ReadOptions, read_files

if TYPE_CHECKING:
    from galton.draw.theme import Theme
    from galton.export.poster.artwork import Artwork

_POSTER, _FILM = "Posters", "Films"
_POSTER_DESIGN = tuple(name for name in CHOICES if name not in ("size", "theme"))
_ONLY = {
    "poster": (
        *(name for name in CHOICES if CHOICES[name].group == "Printing"),
        "length",
        "with_words",
        "source",
        "view",
    ),
    "film": ("seconds", "pace", "beads", "sound", "opening", "statistics"),
}
_SETTLED_BY_SOURCE = ("style", "length", "mode", "bins", "seed", "temperature", "top_k", "top_p", "bias", "ban")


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
    kind = {".png": "poster", ".svg": "poster", ".pdf": "poster", ".mp4": "film", ".gif": "film"}.get(
        out.suffix.lower()
    )
    if kind is None:
        raise Mistake(f"Can't make {out.name}: the name must end in .png, .svg, .pdf, .mp4 or .gif.")
    given = {
        name: value
        for name, value in context.params.items()
        if value is not None and (value is not False or name in design)
    }
    _refuse(given, _ONLY["film" if kind == "poster" else "poster"], f"doesn't apply to a {kind}")
    if out.exists() and any(out.samefile(file) for file in (text, source) if file and file.exists()):
        raise Mistake(f"{out} is what the {kind} is drawn from. Choose another name.")
    files.check_writable(out, replace=force)
    words = ""
    if text:
        reading = read_files([text], ReadOptions(**reading_flags))
        if not (words := reading.text.removesuffix("\n")):
            raise Mistake(f"{text} is empty.")
        output.notice(reading.notice)
    else:
        _refuse(given, ("column", "speaker", "raw"), "applies only to --text")

    from galton.draw.theme import DEFAULT_THEME, find_theme

    options = replace(Options(**writing), words=words)
    if words and not (model or view or source):
        from galton.export.poster.language import model_for

        loaded = model_for(words)
    else:
        loaded = shared.load_model(model)
    rendering = Rendering(out, options, loaded, find_theme(str(design.get("theme", "")) or DEFAULT_THEME), given)
    content = (_view if view else _poster if kind == "poster" else _film)(rendering)
    output.result(str(files.save(out, content, replace=force)))


@dataclass(frozen=True)
class Rendering:
    out: Path
    options: Options
    model: Model
    theme: Theme
    given: dict[str, Any]  # the options that were typed, by their names above


def _poster(rendering: Rendering) -> files.Content:
    from galton.export.poster.artwork import plan
    from galton.export.poster.poster import Poster

    model, options, given = rendering.model, rendering.options, rendering.given
    if "source" in given:
        artwork, model = _earlier_poster(rendering)
    else:
        artwork = plan(model, options, Design(**_design_of(given)), given.get("length"), "with_words" in given)
    artwork.check()
    output.notice(artwork.warning)
    output.notice(artwork.notice(model))
    if artwork.length < len(options.words) and not given.keys() & {"length", "source"}:
        output.notice(f"{artwork.design.style} shows the start of the text: {artwork.length:,} of its characters.")
    with output.progress("Drawing") as report:
        return Poster.make(artwork, model, lambda share: report(0.7 * share)).file(rendering.out.suffix)


def _earlier_poster(rendering: Rendering) -> tuple[Artwork, Model]:
    from galton.export.poster.artwork import read_artwork
    from galton.export.poster.private_words import with_kept_words

    model, options, given = rendering.model, rendering.options, rendering.given
    _refuse(given, _SETTLED_BY_SOURCE, "would make it another poster, so it can't go with --from")
    artwork = read_artwork(Path(given["source"]))
    if "model" not in given:
        if (found := artwork.find_model()) is None:
            raise Mistake("The model that drew this poster isn't among yours. Give its file with -m.")
        model = found
    file = Path(given["text"]) if "text" in given else None
    artwork = artwork.supplied(model.card.alphabet, options.prompt, options.words, file)
    artwork = with_kept_words(artwork, Path(given["source"]), model.card.alphabet)
    if artwork.withheld:
        flags = " and ".join(map(output.flag, artwork.withheld))
        raise Mistake(f"This poster doesn't carry its words. Give them again with {flags}.")
    if "with_words" in given:
        artwork = replace(artwork, with_words=True, model_name=artwork.model_name or tidy(model.name))
    return artwork.redesigned(replace(artwork.design, **_design_of(given))), model


def _design_of(given: dict[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in CHOICES if name in given}


def _view(rendering: Rendering) -> files.Content:
    from galton.draw.views import VIEWS
    from galton.export.vector.sizes import parse_size
    from galton.export.view_picture import DEFAULT_SIZE, picture_of

    given = rendering.given
    require_choice("--view", given["view"], VIEWS)
    rendering.model.checkpoint()
    _refuse(given, (*_POSTER_DESIGN, "with_words", "source"), "doesn't apply to a view")
    if rendering.out.suffix.lower() != ".png":
        raise Mistake("A view is saved as a .png.")
    require_range("--length", given.get("length", 1), 1, 10_000)
    pixels = parse_size(given.get("size", DEFAULT_SIZE), "poster").pixels
    _warn_of_words(rendering, "view")
    return picture_of(given["view"], rendering.model, rendering.options, given.get("length"), rendering.theme, pixels)


def _film(rendering: Rendering) -> files.Content:
    from galton.export.film.film import (
        DEFAULT_SECONDS,
        DEFAULT_SIZES,
        LONGEST_SECONDS,
        Film,
        film_writer,
        style_for,
        writing_seconds,
    )
    from galton.export.poster.colours import base_entries
    from galton.export.vector.sizes import parse_size
    from galton.scene.film_scripts import FilmScript

    given, suffix = rendering.given, rendering.out.suffix.lower()
    if "sound" in given and suffix == ".gif":
        raise Mistake("A GIF has no sound. Make an .mp4, or leave out --sound.")
    if "opening" in given:
        _refuse(given, ("mode", "text"), "can't go with --opening, which runs from random to the GPT")
    require_range("--seconds", seconds := given.get("seconds", DEFAULT_SECONDS), 0.1, LONGEST_SECONDS)
    design = replace(Design(size=DEFAULT_SIZES[suffix], theme="night", small_print=False), **_design_of(given))
    parse_size(design.size, "film")
    writer = film_writer(rendering.model, rendering.options)
    colours, balls = base_entries(design), (given.get("pace"), given.get("beads"))
    script = FilmScript.write(writer, writing_seconds(seconds), *balls, opening="opening" in given)
    design = replace(design, style=given.get("style") or style_for(writer.options.prompt + script.words))
    film = Film(script, seconds, design, colours, "statistics" in given, "sound" in given)
    output.notice(film.notice)
    _warn_of_words(rendering, "film")

    def record(file: BinaryIO) -> None:
        with output.progress("Drawing") as report:
            film.record(file, suffix, report)

    return record


def _warn_of_words(rendering: Rendering, kind: str) -> None:
    from galton.export.poster.artwork import is_public

    if not is_public(rendering.model, rendering.options):
        output.notice(f"Anyone who sees a {kind} can read its words.")


def _refuse(given: dict[str, Any], names: tuple[str, ...], why: str) -> None:
    if name := next(filter(given.__contains__, names), None):
        raise Mistake(f"{output.flag(name)} {why}.")
