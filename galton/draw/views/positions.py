"""How the model knows where a character stands, and that it matters."""

from pygame import FRect

from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT
from galton.draw.views.painter import ViewPainter

ABOUT = {
    "learned": "Learned: each place has a vector of its own, added to the character's.",
    "sinusoidal": "Sines and cosines of many wavelengths, added to the character's vector.",
    "rotary": "Rotary: queries and keys are turned by an angle for each place. These are its cosines.",
}
QUOTED = 14  # characters of each order


def draw(painter: ViewPainter, box: FRect) -> None:
    selection = painter.selection
    places = painter.activations.positions
    place = selection.place % len(places)
    channel = selection.channel % places.shape[1]
    painter.note(box, ABOUT[painter.config.positions], strong=True)
    picked = f"place {place} [{channel}] {places[place, channel]:+.2f}"
    painter.note(box, f"Places 0 to {len(places) - 1} across, channels down", picked)
    table = take(box, box.height - 200, 18)
    painter.heat(table, places.T, limit=None if painter.config.positions == "learned" else 1.35)

    def choose(channel: int, place: int) -> None:
        selection.channel = channel
        selection.place = place

    painter.inputs.grid(table, "places", places.T.shape, (channel, place), choose)
    _draw_swap(painter, box)


def _draw_swap(painter: ViewPainter, box: FRect) -> None:
    """Draw the prediction for the text, beside that for the text in another order."""
    activations = painter.activations
    swapped, swapped_probs = activations.swapped
    painter.note(box, "The same characters in another order give another prediction.", strong=True)
    left, right = split(box, 2, gap=40)
    for half, text, probs in ((left, activations.text, activations.probs), (right, swapped, swapped_probs)):
        row = take(half, 32, 2)
        for column, place in enumerate(range(activations.slot + 1)[-QUOTED:]):
            ink = painter.theme.ink if activations.text[place] == swapped[place] else painter.theme.surprise
            painter.letter(text[place], row.left + 7 + 15 * column, row.centery, ink, 18)
        if half is right and swapped == activations.text:
            painter.canvas.text("too short to swap", row.right, row.centery, painter.theme.muted, at=RIGHT)
        painter.bars(half, probs)
