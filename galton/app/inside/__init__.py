"""Looking inside the model: one file for each view, named as in the transformer."""
