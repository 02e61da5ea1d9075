"""Vector pictures: a canvas of marks and type, and those as SVG, PDF, pixels or pen strokes."""
