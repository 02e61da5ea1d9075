"""How the model knows where a character stands, and that it matters."""

from pygame import FRect

from galton.app.boxes import split, take
from galton.app.inside.look import Look
from galton.draw.canvas import RIGHT

ABOUT = {
    "learned": "Learned: each place has a vector of its own, added to the character's.",
    "sinusoidal": "Sines and cosines of many wavelengths, added to the character's vector.",
    "rotary": "Rotary: queries and keys are turned by an angle for each place. These are its cosines.",
}
QUOTED = 14


def draw(look: Look, box: FRect) -> None:
    picks, places = look.picks, look.insight.places
    picks.place %= len(places)
    channel = picks.channel % places.shape[1]
    look.note(box, ABOUT[look.config.positions], strong=True)
    picked = f"place {picks.place} [{channel}] {places[picks.place, channel]:+.2f}"
    look.note(box, f"Places 0 to {len(places) - 1} across, channels down", picked)
    table = take(box, box.height - 200, 18)
    look.heat(table, places.T, None if look.config.positions == "learned" else 1.35)

    def choose(channel: int, place: int) -> None:
        picks.channel, picks.place = channel, place

    look.widgets.grid(table, "places", places.T.shape, (channel, picks.place), choose)
    _swap(look, box)


def _swap(look: Look, box: FRect) -> None:
    insight, (swapped, other) = look.insight, look.insight.swapped
    look.note(box, "The same characters in another order give another prediction.", strong=True)
    left, right = split(box, 2, gap=40)
    for half, text, chances in ((left, insight.text, insight.belief), (right, swapped, other)):
        row = take(half, 32, 2)
        for column, place in enumerate(range(insight.slot + 1)[-QUOTED:]):
            ink = look.theme.ink if insight.text[place] == swapped[place] else look.theme.surprise
            look.letter(text[place], row.left + 7 + 15 * column, row.centery, ink, 18)
        if half is right and swapped == insight.text:
            look.canvas.text("too short to swap", row.right, row.centery, look.theme.muted, at=RIGHT)
        look.bars(half, chances)
