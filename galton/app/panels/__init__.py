"""What opens over the board's screen: one file for each panel."""
