"""Jobs that run on a thread of the test's own process, where torch is imported already."""

import multiprocessing
import threading
from contextlib import suppress

from galton.jobs import child, queue
from galton_model.checkpoint import Checkpoint
from galton_model.tokens.tuned import Tuned


class GatedContext(child.Context):
    """Once it has sent weights, a job waits for the gate to open, so that a test can act in the middle of a run."""

    gate = threading.Event()

    def update(self, value):
        super().update(value)
        while isinstance(value, Checkpoint | Tuned) and not self.cancelled() and not self.gate.wait(0.01):
            pass


class JobThread:
    """Stands in for a `Subprocess`. Jobs and replies are pickled and sent through a pipe as usual."""

    def __init__(self):
        self.pipe, theirs = multiprocessing.Pipe()
        self.ready = True
        self._thread = threading.Thread(target=self._serve, args=(theirs,), daemon=True)
        self._thread.start()

    def receive(self, seconds):
        return self.pipe.recv() if self.pipe.poll(seconds) else None

    def kill(self):
        self.pipe.close()
        self._thread.join()

    def _serve(self, pipe):
        with pipe, suppress(EOFError, OSError):
            while True:
                if request := pipe.recv():
                    job, pickled = request
                    child._run(GatedContext(job, pipe), pickled)


class ThreadedQueue(queue.JobQueue):
    def _converse(self, job, pickled):
        self._process = self._process or JobThread()
        return super()._converse(job, pickled)
