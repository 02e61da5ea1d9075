"""galton render --view"""

from galton.cli.rendering import Rendering, refuse
from galton.draw.views import VIEWS
from galton.export.poster.design import CHOICES
from galton.export.vector.sizes import parse_size
from galton.export.view_picture import DEFAULT_SIZE, picture_of
from galton_model import files
from galton_model.errors import Mistake, require_choice, require_range

LONGEST = 10_000  # characters
_POSTER_DESIGN = tuple(name for name in CHOICES if name not in ("size", "theme"))


def render_view(rendering: Rendering) -> files.Content:
    given = rendering.given
    require_choice("--view", given["view"], VIEWS)
    rendering.model.checkpoint()  # refuses a model that has no insides to show
    refuse(given, (*_POSTER_DESIGN, "with_words", "source"), "doesn't apply to a view")
    if rendering.out.suffix.lower() != ".png":
        raise Mistake("A view is saved as a .png.")
    require_range("--length", given.get("length", 1), 1, LONGEST)
    pixels = parse_size(given.get("size", DEFAULT_SIZE), "poster").pixels
    rendering.warn_of_words("view")
    return picture_of(given["view"], rendering.model, rendering.options, given.get("length"), rendering.theme, pixels)
