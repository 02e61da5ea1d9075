"""`galton play --ambient`: the board by itself, for a wall. It has no part that can save or open anything."""
