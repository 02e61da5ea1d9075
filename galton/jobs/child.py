"""The other process's side of a job queue, and the replies that it sends."""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from galton.jobs.signals import stop_signals_ignored
from galton_model.errors import OUT_OF_MEMORY, Mistake, is_out_of_memory

PROGRESS_STEP = 0.02  # of the work. Smaller steps are not worth a message
THIS_PROCESS = -1  # its handle, on Windows


class Reply(NamedTuple):
    job: int
    kind: Literal["ready", "progress", "update", "result", "mistake", "traceback"]
    value: Any


@dataclass
class Context:
    """What a job's function is given, to talk to the parent. Its work goes on even if the parent is gone."""

    job: int
    pipe: Any
    share: float = 0.0

    def progress(self, share: float) -> None:
        if abs(share - self.share) > PROGRESS_STEP:
            self.share = float(share)
            self.reply("progress", self.share)

    def update(self, value: object) -> None:
        """Send something ahead of the result."""
        self.reply("update", value)

    def cancelled(self) -> bool:
        """Whether the parent has asked the job to stop, or has died. It sends nothing else during a job."""
        try:
            return bool(self.pipe.poll())
        except OSError:  # how Windows reports a closed pipe
            return True

    def reply(self, kind: Any, value: object) -> None:
        with suppress(OSError):
            self.pipe.send(Reply(self.job, kind, value))


def serve(pipe: Any) -> None:
    """Run jobs until the pipe closes. A request is a job's id and its pickled function, or None to cancel."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then closes in good order
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(THIS_PROCESS), subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(4)  # the animation comes first; at 10, a busy machine would leave a job almost no time
    Context(0, pipe).reply("ready", None)
    with suppress(EOFError, OSError):
        while True:
            if request := pipe.recv():
                job, pickled = request
                with stop_signals_ignored():
                    _run(Context(job, pipe), pickled)


def _run(context: Context, pickled: bytes) -> None:
    try:
        work: Callable[[Context], object] = pickle.loads(pickled)
        context.reply("result", work(context))
    except (Mistake, OSError) as error:
        context.reply("mistake", str(error))
    except Exception as error:
        if is_out_of_memory(error):
            context.reply("mistake", OUT_OF_MEMORY)
        else:
            context.reply("traceback", traceback.format_exc())
