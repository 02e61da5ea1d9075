"""A scene in, pixels out. Nothing here reads input or a clock."""
