"""Learning a text. Start with loop.py.

options.py           what a person asks for
plan.py              what is settled before the first step
budget.py            how much a run can do
hyperparameters.py   its settings
recipes.py           the tables that choose them
dataset.py           the text in batches, with holdout.py and remix.py
finetune.py          carrying a trained model over to a new text

Only these import torch:

loop.py              the run: steps, validation, and when to stop
step.py              the loss and its gradients
optimiser.py         from gradients to new weights
device.py            the CPU or a GPU, and its speed
torch_ops.py         the transformer's operations
"""
