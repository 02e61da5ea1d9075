"""Learning a text. Start with run.py, and then loop.py.

run.py               the loop of steps and validations, and the ways in which it ends
options.py           what a person asks for
plan.py              what is settled before the first step
budget.py            how much a run can do
hyperparameters.py   its settings
recipes.py           the tables that choose them
dataset.py           the text in batches, with holdout.py and remix.py
finetune.py          carrying a trained model over to a new text
passages.py          the text in whole sentences, for a token model

Only these import torch:

loop.py              a run of Galton's own transformer
tuning.py            a run of a token model's adapters
step.py              the loss and its gradients
optimiser.py         from gradients to new weights
device.py            the CPU or a GPU, and its speed
torch_ops.py         the transformer's operations
"""
