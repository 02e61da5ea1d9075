"""How the board's screen is shared out between the page, the board and a panel."""

from pygame import FRect

from galton.app import status_line
from galton.app.navigation import Panel, Regions
from galton.draw.theme import Theme

TOP, EDGE = 58.0, 24.0  # the bar's height, and the margin at the sides
ROOMY_BOARD = 736.0  # the page's column grows beyond its least share only once the board has this width
NARROWEST_BOARD = 480.0  # the page folds away, rather than leave the board less
LEAST_SHARE, MOST_SHARE = 0.3, 0.35  # of the window's width, for the page's column
WIDEST_COLUMN = 600.0
PANEL_MARGIN = 14.0  # between a panel and the right of the window


def column_width(area: FRect) -> float:
    wanted = max(area.width - ROOMY_BOARD, LEAST_SHARE * area.width)
    return min(wanted, MOST_SHARE * area.width, WIDEST_COLUMN)


def right_panel_width(area: FRect, panel: Panel | None) -> float:
    return panel.width(area.width) if panel and panel.side == "right" else 0


def page_column(area: FRect, panel: Panel | None, *, folded: bool) -> FRect | None:
    """The page's column, unless it is folded away or a panel has crowded it out."""
    width = column_width(area)
    if panel and panel.side == "left":
        return FRect(0, 0, panel.width(area.width) or width, area.height)
    if folded or (panel and panel.side == "whole"):
        return None
    if area.width - width - right_panel_width(area, panel) < NARROWEST_BOARD:
        return None
    return FRect(0, 0, width, area.height)


def page_theme(regions: Regions, theme: Theme) -> Theme:
    """The colours of the page's column. It is of paper, unless it is folded away or a wide panel has taken it."""
    is_paper = regions.column is not None and regions.column.width <= column_width(regions.area) + 0.01
    return theme.on_page if is_paper else theme


def board_room(area: FRect, column: FRect | None, panel: Panel | None) -> FRect:
    left = column.right if column else 0
    panel_width = right_panel_width(area, panel)
    width = area.width - left - (panel_width + PANEL_MARGIN if panel_width else 0)
    return FRect(left, TOP, width, area.height - TOP - status_line.HEIGHT)
