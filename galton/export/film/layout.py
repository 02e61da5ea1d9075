"""Where the parts of a film stand in a wide, square or tall frame, in points."""

from dataclasses import dataclass

from pygame import FRect

SHORT_SIDE = 680.0  # points, however many pixels it has
TITLE_SIZE, TITLE_ROOM = 34.0, 66.0
CAPTION_SIZE, CAPTION_ROOM = 28.0, 96.0
ODDS_WIDTH = 170.0
# Shares of a tall frame that a phone's apps cover with their own names and buttons. Only the board reaches into them.
PHONE_TOP, PHONE_BOTTOM, PHONE_SIDE = 0.13, 0.18, 0.09


@dataclass(frozen=True)
class FilmLayout:
    words: FRect  # for the title and the text
    board: FRect
    odds: FRect  # beside the top of the board
    caption: FRect
    print: FRect
    centred: bool  # the words are above the board, not beside it

    @classmethod
    def of(cls, frame: FRect, *, captioned: bool = False, odds: bool = False, wordless: bool = False) -> FilmLayout:
        width, height = frame.size
        printed, centred = frame, width < 1.25 * height
        if not centred:
            board = FRect(0, 22, min(0.54 * width, 1.1 * height), height - 50).move_to(right=0.98 * width)
            words = FRect(0.06 * width, 0.1 * height, board.left - 0.06 * width, 0.8 * height)
        elif height > 1.4 * width:
            side, top = PHONE_SIDE * width, PHONE_TOP * height
            board = FRect(0, 0, width, min(0.44 * height, 0.85 * width)).move_to(bottom=0.92 * height)
            words = FRect(side, top, width - 2 * side, board.top - top)
            printed = FRect(0, 0.75 * top, width, height * (1 - 0.75 * (PHONE_TOP + PHONE_BOTTOM)))
        else:
            board = FRect(0, 0, min(width, 0.9 * height), 0.58 * height).move_to(midbottom=(width / 2, height - 20))
            words = FRect(0.08 * width, 0.07 * height, 0.84 * width, board.top - 0.07 * height)
            board.move_ip(-0.13 * width * odds, 0)
            board.inflate_ip(-0.14 * width * odds, 0)
        if wordless:
            board = FRect(0, 0, min(width, 1.4 * height), min(0.92 * height, width)).move_to(center=frame.center)
        words.height -= CAPTION_ROOM * captioned
        caption = FRect(words.left, words.bottom, words.width, CAPTION_ROOM * captioned)
        corner = FRect(0, board.top + 14, ODDS_WIDTH, 170).move_to(right=min(board.right + ODDS_WIDTH, width) - 40)
        return cls(words, board, corner, caption, printed, centred)
