"""The board's screen: the bar at the top, the page's column, the board itself, and the tour's card."""
