"""Other people's language models, whose tokens are pieces of words, made to predict one character at a time.

hub.py          finds or downloads a model's folder
progress.py     counts the bytes of a download
model.py        the model as the rest of Galton sees it. It imports no library of the `llm` extra
context.py      the values that pass between a writer and the model
config.py       whether it can run, and its special tokens
vocabulary.py   the bytes of each token
network.py      transformers' forward pass, over a tree of token sequences
odds.py         from the probabilities of tokens to those of the next character
"""
