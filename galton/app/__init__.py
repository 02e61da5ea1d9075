"""The window. `state.py` is what is on the board, `ui.py` builds the screens and panels, and `window.py` runs them."""
