"""The passage and the scores of a game of Guess."""

from pygame import FRect

from galton.draw.boxes import take
from galton.draw.canvas import CENTRE, RIGHT, SMALL, Canvas
from galton.draw.text_layout import TextLayout
from galton.writing.guessing import Game
from galton.writing.word_bins import LISTED
from galton_model.text.cleaning import sign

ROW = 30.0  # the height of a player's score
LARGEST_TYPE = 25
SMALLEST_TYPE = 17
WORD_PITCH = 15.0  # between the marks of two rounds


def draw_passage(canvas: Canvas, box: FRect, game: Game, text: str, *, blank: str) -> None:
    """Draw the passage so far, at a size that lets all of it fit, so that nothing moves as it grows.

    If no size does, its first lines give way.
    """
    theme = canvas.theme
    sizes = range(LARGEST_TYPE, SMALLEST_TYPE, -2)
    size = next((size for size in sizes if TextLayout(game.passage, box, size).holds_all), SMALLEST_TYPE)
    colours = [theme.ink] * len(text)
    hits = game.hits()
    for number, played in enumerate(game.rounds[: game.played]):
        colour = theme.surprise if any(hits[player][number] for player in game.guesses) else theme.muted
        colours[played.start : played.end] = [colour] * (played.end - played.start)
    padded = f"\u00a0{blank}\u00a0" if blank else ""
    colours += [theme.background] * len(padded)
    endless = FRect(box.left, box.top, box.width, 100 * box.height)
    rows = list(TextLayout(text + padded, endless, size).rows())
    first = next(row for row in rows if rows[-1].box.bottom - row.box.top <= box.height or row is rows[-1])
    up = box.top - first.box.top
    for row in rows[rows.index(first) :]:
        if cells := [row.box_of(offset) for offset in row.overlap(len(text), len(text) + len(padded))]:
            canvas.box(cells[0].unionall(cells).inflate(-2, -2).move(1, up), theme.surprise, 4)
        canvas.line(row.line, row.box.left, row.baseline + up, tuple(colours[row.start : row.end]), row.size)


def draw_scores(canvas: Canvas, box: FRect, game: Game, words: tuple[str, ...]) -> None:
    """Draw each player's name, rounds and score, cut from the top of `box`. With `words`, their last guess too."""
    theme = canvas.theme
    all_hits = game.hits()
    for name, bins in game.all_guesses().items():
        row = take(box, ROW, 0)
        hits = all_hits[name]
        canvas.text(name, row.left, row.centery, theme.ink if name in game.guesses else theme.muted)
        canvas.text(str(sum(hits)), row.right, row.centery, theme.ink, 16, at=RIGHT)
        inks = [theme.surprise if hit else theme.faded(theme.muted, 0.7) for hit in hits]
        pitch = WORD_PITCH if game.by_words else (row.width - 92) / game.length
        for number in range(game.length):
            x = row.left + 62 + (number + 0.5) * pitch
            if number >= len(bins):
                canvas.disc(x, row.centery, 1.5, theme.line)
            elif not game.by_words:
                label = sign(game.writer.bins.labels[bins[number]])[0]
                canvas.text(label, x, row.centery, inks[number], SMALL, "mono", CENTRE)
            elif hits[number]:
                canvas.disc(x, row.centery, 4.5, inks[number])
            else:
                canvas.text("×", x, row.centery, inks[number], at=CENTRE)
        if words:
            left = row.left + 70 + game.length * pitch
            word = "another" if bins[-1] == LISTED else sign(words[bins[-1]])
            ink = theme.surprise if hits[-1] else theme.muted
            canvas.text(canvas.shorten(word, row.right - 24 - left), left, row.centery, ink)
