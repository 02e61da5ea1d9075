"""A character-level transformer, with no board and no window.

text/       files to clean text, and text to tokens. A token is one character
network/    the transformer, and predicting and scoring with it
tasks/      the three jobs that it can learn, one module each
training/   imports torch, which nothing above does
tokens/     other people's token models, through transformers
model.py    a checkpoint: the weights, and the card (card.py) that describes them
"""
