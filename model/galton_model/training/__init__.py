"""Learning a text. Start with loop.py. The options, the dataset and the hyperparameters load without torch."""
