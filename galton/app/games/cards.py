"""What lies on the table: a line's card, its stamp, the text around a real line, and the players' scores."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import pygame
from pygame import FRect

from galton.draw.boxes import split
from galton.draw.canvas import CENTRE, RIGHT, Canvas
from galton.draw.shaping import shape
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Colour, Theme, mix
from galton.writing.quiz import Quiz
from galton.writing.real_lines import RealLine

NAMES = frozendict({True: "Real", False: "Made up"})
RADIUS = 16
LINE_SIZES = (84, 72, 62, 54, 48, 42, 36, 30, 24, 18)
FEW_WORDS = 16  # characters, up to which a line may have the largest of those
NARROWER = (0.55, 0.62, 0.7, 0.8, 0.9)  # shares of the card's width, that a line is tried in
CONTEXT_SIZES = (26, 23, 20, 17, 14)
STAMP_SECONDS = 0.22  # that it takes to come down
STAMP_TYPE = 46
STAMP_ANGLE = 7  # degrees
STAMP_HEIGHT = 2.2  # its size as it sets off, against its size on the card


def colour_of(theme: Theme, *, real: bool) -> Colour:
    return theme.focus if real else theme.surprise


def draw_line(canvas: Canvas, box: FRect, text: str, *, dimmed: range = range(0)) -> None:
    """Draw a line as large as fits, in the middle of a box."""
    theme = canvas.theme
    sizes = LINE_SIZES if len(text) <= FEW_WORDS else LINE_SIZES[2:]
    longest_word = max(text.split(), key=len)
    unbroken = [size for size in sizes if canvas.measure(longest_word, size, "serif") < box.width]
    rows = list(_evened(_fitted(text, box, unbroken or sizes), longest_word).rows())
    down = (box.bottom - rows[-1].box.bottom) / 2
    faint = mix(theme.panel, theme.ink, 0.5)
    for row in rows:
        width = canvas.measure(text[row.start : row.end].rstrip(), row.size, "serif")
        colours = tuple(faint if offset in dimmed else theme.ink for offset in range(row.start, row.end))
        canvas.line(row.line, box.centerx - width / 2, row.baseline + down, colours, row.size)


def draw_context(canvas: Canvas, box: FRect, line: RealLine) -> None:
    """Draw a real line among its neighbours."""
    theme = canvas.theme
    text = line.before + line.text + line.after
    lit = range(len(line.before), len(line.before) + len(line.text))
    rows = list(_fitted(text, box, CONTEXT_SIZES).rows())
    down = max(0, box.bottom - rows[-1].box.bottom) / 2
    across = (box.width - max(row.box.width for row in rows)) / 2 * (-1 if rows[0].line.rtl else 1)
    marker = mix(theme.panel, colour_of(theme, real=True), 0.28)
    for row in rows:
        if marked := [row.box_of(offset) for offset in row.overlap(lit.start, lit.stop)]:
            canvas.box(marked[0].unionall(marked).inflate(8, -2).move(across, down), marker, 5)
        colours = tuple(theme.ink if offset in lit else theme.muted for offset in range(row.start, row.end))
        canvas.line(row.line, row.box.left + across, row.baseline + down, colours, row.size)


def _fitted(text: str, box: FRect, sizes: Iterable[float]) -> TextLayout:
    layouts = [TextLayout(text, box, size) for size in sizes]
    return next((layout for layout in layouts if layout.holds_all), layouts[-1])


def _evened(layout: TextLayout, longest_word: str) -> TextLayout:
    """The same text in as many rows, but narrower, so that its last word doesn't stand alone."""
    count = len(list(layout.rows()))
    least = shape(longest_word, layout.face).width * layout.size + layout.size
    for share in NARROWER:
        narrower = replace(layout, box=layout.box.inflate(-(1 - share) * layout.box.width, 0))
        if narrower.box.width >= least and narrower.holds_all and len(list(narrower.rows())) == count:
            return narrower
    return layout


def draw_stamp(canvas: Canvas, x: float, y: float, seconds: float, *, real: bool) -> None:
    """Draw the answer as a rubber stamp, so long after it began to come down."""
    way = min(1.0, seconds / STAMP_SECONDS) ** 2
    zoom = STAMP_HEIGHT + (1 - STAMP_HEIGHT) * way
    stamp = _stamp(canvas.theme, canvas.scale, real)
    if way < 1:
        stamp = pygame.transform.scale_by(stamp, zoom)
    stamp.set_alpha(round(255 * way))
    canvas.surface.blit(stamp, stamp.get_rect(center=(x * canvas.scale, y * canvas.scale)))


@lru_cache(maxsize=4)
def _stamp(theme: Theme, scale: float, real: bool) -> pygame.Surface:
    """The stamp's print. It is turned at twice its size, for smooth edges."""
    word = NAMES[real].upper()
    colour = colour_of(theme, real=real)
    frame = FRect(4, 4, 0.78 * STAMP_TYPE * len(word) + 40, 1.7 * STAMP_TYPE)
    mask = pygame.Surface((2 * scale * (frame.width + 8), 2 * scale * (frame.height + 8)), pygame.SRCALPHA)
    canvas = Canvas(mask, theme, 2 * scale)
    canvas.box(frame, colour, 14)
    canvas.box(frame.inflate(-9, -9), theme.panel, 10)
    canvas.box(frame.inflate(-13, -13), colour, 8)
    for weight in (-0.8, 0, 0.8):  # the fonts have no bold
        canvas.text(word, frame.centerx + weight, frame.centery, theme.panel, STAMP_TYPE, at=CENTRE)
    turned = pygame.transform.rotozoom(mask, STAMP_ANGLE if real else -STAMP_ANGLE, 1)
    return pygame.transform.smoothscale_by(turned, 0.5)


def draw_scores(canvas: Canvas, row: FRect, quiz: Quiz) -> None:
    """Draw each player's name, call and score, over a mark for each line."""
    theme = canvas.theme
    scores = quiz.scores()
    row = row.inflate(min(0, 420 * len(scores) - row.width), 0)
    for box, (player, score) in zip(split(row, len(scores), 12), scores.items(), strict=True):
        if player == quiz.turn and len(scores) > 1:
            canvas.box(box.inflate(5, 5), theme.ink, 14)
        canvas.box(box, theme.panel, 12)
        inside = box.inflate(-32, 0)
        width = canvas.text(player, inside.left, box.top + 25, theme.ink, 20)
        canvas.text(str(score), inside.right, box.centery, theme.ink, 42, at=RIGHT)
        if quiz.open and player in quiz.open.calls:
            real = quiz.open.calls[player]
            said = f"“{NAMES[real]}”"
            canvas.text(said, inside.left + width + 10, box.top + 25, colour_of(theme, real=real), 18)
        pitch = min(26, (inside.width - 56) / max(1, quiz.length))
        for number in range(quiz.length):
            _draw_mark(canvas, inside.left + 7 + number * pitch, box.bottom - 21, quiz, number, player)


def _draw_mark(canvas: Canvas, x: float, y: float, quiz: Quiz, number: int, player: str) -> None:
    theme = canvas.theme
    question = quiz.questions[number] if number < len(quiz.questions) else None
    if question is None or not question.revealed:
        canvas.disc(x, y, 2.5, theme.line)
    elif question.was_right(player):
        canvas.disc(x, y, 6.5, theme.ink)
    else:
        canvas.text("×", x, y - 1, theme.muted, 20, at=CENTRE)
