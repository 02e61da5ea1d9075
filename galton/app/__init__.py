"""The window. `state.py` is what is on the board, `ui_state.py` what is open around it, and `window.py` the frame."""
