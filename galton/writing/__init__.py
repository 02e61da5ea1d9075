"""From a model and a few options to drops: one ball, one character."""
