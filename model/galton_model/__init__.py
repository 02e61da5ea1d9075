"""A character-level transformer, with no board and no window.

text/            files to clean text, and text to tokens. A token is one character
network/         the transformer, and predicting and scoring with it
tasks/           the three jobs that it can learn, one module each
training/        learning a text. It imports torch, which nothing above does
tokens/          other people's token models, through transformers
model.py         what the board needs of any kind of model
checkpoint.py    Galton's own kind: the weights, and the card (card.py) that describes them
traits.py        what is declared of the bundled models, beside their files
activations.py   what the views show of a forward pass
"""
