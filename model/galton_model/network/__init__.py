"""The transformer, written once for numpy and torch. Start with transformer.py.

transformer.py   the forward pass
config.py        its shape
parameters.py    its weights
ops.py           the arithmetic under it, and the softmax
passes.py        the KV cache, and the trace that the views are drawn from
predictor.py     from texts to probabilities
scoring.py       from texts to a loss
tree.py          many continuations of one text at once
"""
