"""Films: their layout, their words and their encoders."""
