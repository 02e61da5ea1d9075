"""The board itself: bins, the odds of the pegs, and the flight of a ball. It knows nothing of models or pixels."""
