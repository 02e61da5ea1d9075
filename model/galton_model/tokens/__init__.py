"""Other people's language models, whose tokens are pieces of words, made to predict one character at a time.

hub.py          finds or downloads a model's folder
progress.py     counts the bytes of a download
model.py        the model as the rest of Galton sees it. It imports neither torch nor transformers
tuned.py        the same for one that was fine-tuned, and its file
loaded.py       the one model that a process holds in memory
context.py      the values that pass between a writer and the model
config.py       whether it can run, and its special tokens
vocabulary.py   the bytes of each token
network.py      transformers' forward pass, over a tree of token sequences
linear.py       quicker linear layers for it
adapters.py     the low-rank matrices that fine-tuning trains
steering.py     how a fine-tuned model is kept from reciting, looping and drifting
odds.py         from the probabilities of tokens to those of the next character
"""
