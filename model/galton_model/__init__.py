"""A character-level GPT: its text, its transformer, its training and its file.

Reading a text or a model's card needs only numpy. The modules that import torch are
`transformer`, `model`, `reader`, `scoring`, `optimiser`, `machine`, `warmth` and `training`.
"""
