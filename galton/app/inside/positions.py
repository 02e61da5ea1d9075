"""How the model knows where a character stands, and that it matters."""

from pygame import FRect

from galton.app.inside.look import Look
from galton.app.widgets import split, take
from galton.draw.canvas import RIGHT

ABOUT = {
    "learned": "Learned: each place has a vector of its own, added to the character's.",
    "sinusoidal": "Sines and cosines of many wavelengths, added to the character's vector.",
    "rotary": "Rotary: queries and keys are turned by an angle for each place. These are its cosines.",
}
QUOTED = 14


def draw(look: Look, box: FRect) -> None:
    insight, picks, places = look.insight, look.picks, look.insight.places
    picks.place %= len(places)
    channel = picks.channel % places.shape[1]
    look.note(box, ABOUT[look.writer.card.config.positions], strong=True)
    look.note(
        box,
        f"Places 0 to {len(places) - 1} across, channels down",
        f"place {picks.place} [{channel}] {places[picks.place, channel]:+.2f}",
    )
    table = take(box, box.height - 200, 18)
    look.heat(table, places.T, None if look.writer.card.config.positions == "learned" else 1.35)

    def choose(channel: int, place: int) -> None:
        picks.channel, picks.place = channel, place

    look.widgets.grid(table, "places", places.T.shape, (channel, picks.place), choose)
    swapped, other = insight.swapped
    look.note(box, "The same characters in another order give another prediction.", strong=True)
    for half, text, chances in zip(
        split(box, 2, gap=40), (insight.text, swapped), (insight.belief, other), strict=True
    ):
        row = take(half, 32, 2)
        shown = range(max(0, insight.slot + 1 - QUOTED), insight.slot + 1)
        for column, place in enumerate(shown):
            moved = insight.text[place] != swapped[place]
            look.letter(
                text[place],
                row.left + 7 + 15 * column,
                row.centery,
                look.theme.surprise if moved else look.theme.ink,
                18,
            )
        if text is swapped and text == insight.text:
            look.canvas.text("too short to swap", row.right, row.centery, look.theme.muted, at=RIGHT)
        look.bars(half, chances)
