"""The jobs that a transformer can learn. Each is one module, and `task.py` says what it has to provide."""

from galton_model.tasks.blank import FillBlanks
from galton_model.tasks.next_token import NextToken
from galton_model.tasks.task import Task
from galton_model.tasks.translate import Translate

__all__ = ["TASKS", "Task"]

TASKS: frozendict[str, Task] = frozendict({task.name: task for task in (NextToken(), FillBlanks(), Translate())})
