"""galton render, for a new poster or one that is drawn again."""

from dataclasses import replace
from pathlib import Path

from galton.cli import output
from galton.cli.rendering import Rendering, refuse
from galton.export import part_of
from galton.export.poster.artwork import Artwork, plan, read_artwork
from galton.export.poster.design import Design
from galton.export.poster.poster import Poster
from galton.export.poster.private_words import with_kept_words
from galton_model import files
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.cleaning import tidy

GATHERING_SHARE = 0.7  # of the progress bar. The rest is for drawing and writing the file
_SETTLED_BY_SOURCE = ("style", "length", "mode", "bins", "seed", "temperature", "top_k", "top_p", "bias", "ban")


def render_poster(rendering: Rendering) -> files.Content:
    given = rendering.given
    if "source" in given:
        artwork, model = _reopen(rendering, Path(given["source"]))
    else:
        model = rendering.model
        design = Design(**rendering.design_choices)
        artwork = plan(model, rendering.options, design, given.get("length"), with_words="with_words" in given)
    artwork.check()
    output.notice(artwork.warning)
    output.notice(artwork.notice(model))
    length_was_chosen = "length" in given or "source" in given
    if artwork.length < len(rendering.options.words) and not length_was_chosen:
        output.notice(f"{artwork.design.style} shows the start of the text: {artwork.length:,} of its characters.")
    with output.progress("Drawing") as report:
        poster = Poster.make(artwork, model, part_of(report, 0, GATHERING_SHARE))
        return poster.file(rendering.out.suffix)


def _reopen(rendering: Rendering, source: Path) -> tuple[Artwork, Model]:
    """Read an earlier poster, find its model and its words, and give it the looks that were typed."""
    given = rendering.given
    refuse(given, _SETTLED_BY_SOURCE, "would make it another poster, so it can't go with --from")
    artwork = read_artwork(source)
    model = rendering.model if "model" in given else artwork.find_model()
    if model is None:
        raise Mistake("The model that drew this poster isn't among yours. Give its file with -m.")
    alphabet = model.card.alphabet
    file = Path(given["text"]) if "text" in given else None
    artwork = artwork.supplied(alphabet, rendering.options.prompt, rendering.options.words, file)
    artwork = with_kept_words(artwork, source, alphabet)
    if artwork.withheld:
        flags = " and ".join(map(output.flag, artwork.withheld))
        raise Mistake(f"This poster doesn't carry its words. Give them again with {flags}.")
    if "with_words" in given:
        artwork = replace(artwork, with_words=True, model_name=artwork.model_name or tidy(model.name))
    return artwork.redesigned(replace(artwork.design, **rendering.design_choices)), model
