"""Where the parts of a film stand in a wide, square or tall frame, in points."""

from dataclasses import dataclass

from pygame import FRect

SHORT_SIDE = 680.0  # points, however many pixels it has
TITLE_SIZE = 34.0
TITLE_ROOM = 66.0
CAPTION_SIZE = 28.0
CAPTION_ROOM = 96.0
ODDS_SIZE = 165.0, 170.0
ODDS_INSET = 52.0  # from the board's edge, where they stand on its plate
WIDE = 1.25  # a frame is wide from so many times its height
TALL = 1.4  # and tall from so many times its width
# Shares of a tall frame that a phone's apps cover with their own names and buttons. Only the board reaches into them.
PHONE_TOP = 0.13
PHONE_BOTTOM = 0.18
PHONE_SIDE = 0.09
PRINT_CLEARANCE = 0.75  # of those, since a print has margins of its own


@dataclass(frozen=True)
class FilmLayout:
    words: FRect  # for the title and the text
    board: FRect
    odds: FRect  # at the top of the board: beside it if there is room, and otherwise on its plate
    caption: FRect
    print: FRect
    centred: bool  # the words are above the board, not beside it

    @classmethod
    def of(cls, frame: FRect, *, captioned: bool = False, odds: bool = False, wordless: bool = False) -> FilmLayout:
        width, height = frame.size
        is_wide = width >= WIDE * height
        printed = frame
        if is_wide:
            words, board = _side_by_side(width, height)
        elif height > TALL * width:
            words, board = _stack_for_phone(width, height)
            printed = _print_for_phone(width, height)
        else:
            words, board = _stack_in_square(width, height, odds=odds)
        if wordless:
            board = FRect(0, 0, min(width, 1.4 * height), min(0.92 * height, width)).move_to(center=frame.center)
        caption_room = CAPTION_ROOM if captioned else 0
        words.height -= caption_room
        caption = FRect(words.left, words.bottom, words.width, caption_room)
        corner = FRect((board.right, board.top + 14), ODDS_SIZE)
        if corner.right > width:
            corner.topright = board.right - ODDS_INSET, board.top + ODDS_INSET - 8
        return cls(words=words, board=board, odds=corner, caption=caption, print=printed, centred=not is_wide)


def _side_by_side(width: float, height: float) -> tuple[FRect, FRect]:
    """The words on the left, and the board on the right."""
    board = FRect(0, 22, min(0.54 * width, 1.1 * height), height - 50).move_to(right=0.98 * width)
    margin = 0.06 * width
    return FRect(margin, 0.1 * height, board.left - margin, 0.8 * height), board


def _stack_for_phone(width: float, height: float) -> tuple[FRect, FRect]:
    """The words where a phone leaves them clear, and the board below."""
    side = PHONE_SIDE * width
    top = PHONE_TOP * height
    board = FRect(0, 0, width, min(0.44 * height, 0.85 * width)).move_to(bottom=0.92 * height)
    return FRect(side, top, width - 2 * side, board.top - top), board


def _print_for_phone(width: float, height: float) -> FRect:
    top = PRINT_CLEARANCE * (PHONE_TOP * height)
    return FRect(0, top, width, height * (1 - PRINT_CLEARANCE * (PHONE_TOP + PHONE_BOTTOM)))


def _stack_in_square(width: float, height: float, *, odds: bool) -> tuple[FRect, FRect]:
    """The words above, and the board below, which makes way for the odds on its right."""
    board = FRect(0, 0, min(width, 0.9 * height), 0.58 * height).move_to(midbottom=(width / 2, height - 20))
    top = 0.07 * height
    words = FRect(0.08 * width, top, 0.84 * width, board.top - top)
    if odds:
        board = FRect(0.01 * width, board.top, 0.71 * width, board.height)
    return words, board
