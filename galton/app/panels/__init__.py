"""What opens beside the board: one file for each panel."""
