"""Jobs that run one after another in a spawned process, while the caller goes on."""

import logging
import multiprocessing
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent import futures
from itertools import count
from multiprocessing.connection import wait
from typing import Any

from galton.jobs.child import Context, Reply, serve
from galton_model.errors import Mistake

POLL_SECONDS = 0.02  # how soon a request to cancel is passed on

log = logging.getLogger(__name__)
_ids = count(1)


class Job[Result]:
    """The caller's handle. Nothing here waits."""

    def __init__(self, title: str) -> None:
        self.id = next(_ids)
        self.title = title
        self.share = 0.0
        self.cancelled = False  # set it to ask the job to stop early; it still gives its result
        self.future: futures.Future[Result] = futures.Future()
        self.inbox: deque[Any] = deque()

    @property
    def done(self) -> bool:
        return self.future.done()

    def updates(self) -> Iterator[Any]:
        while self.inbox:
            yield self.inbox.popleft()

    def outcome(self) -> Result | Mistake:
        """The result of a job that is done, or the mistake that ended it."""
        try:
            return self.future.result(0)
        except Mistake as mistake:
            return mistake


class JobQueue:
    """Runs jobs in order. One that fails, or whose process dies, takes no other with it.

    The process starts with the first job and ends with the last. With `keep_alive` it stays until `abort`.
    """

    def __init__(self, *, keep_alive: bool = False) -> None:
        self._keep_alive = keep_alive
        self._jobs: list[Job[Any]] = []
        self._thread = futures.ThreadPoolExecutor(1)  # the only one that touches the process
        self._process: Subprocess | None = None
        self._aborting = threading.Event()

    @property
    def pending(self) -> list[Job[Any]]:
        return [job for job in self._jobs if not job.done]

    def submit[Result](self, title: str, work: Callable[[Context], Result]) -> Job[Result]:
        """Queue some work, which is pickled at once, before it can change. `title` begins the message if it fails."""
        job: Job[Result] = Job(title)
        self._jobs = [*self.pending, job]
        job.future = self._thread.submit(self._run, job, pickle.dumps(work, protocol=5))
        return job

    def finish(self, seconds: float | None = None) -> None:
        """Wait for the jobs, for at most so long, and end the process."""
        futures.wait([job.future for job in self._jobs], seconds)
        self.abort()

    def abort(self) -> None:
        """End the process now. Jobs that aren't done fail."""
        if self._jobs:
            self._aborting.set()
            self._thread.submit(self._end_process).result()
            self._aborting.clear()
            self._jobs = []

    def _run[Result](self, job: Job[Result], pickled: bytes) -> Result:
        try:
            reply = self._converse(job, pickled)
        except (EOFError, OSError) as error:
            self._end_process()
            raise Mistake(f"{job.title} failed: its process was ended.") from error
        if not self._keep_alive and self.pending in ([], [job]):
            self._end_process()
        if reply.kind == "traceback":
            log.error("%s failed in its process:\n%s", job.title, reply.value)
            raise Mistake(f"{job.title} failed through a fault in Galton: {reply.value.splitlines()[-1][:200]}")
        if reply.kind == "mistake":
            raise Mistake(reply.value)
        result: Result = reply.value
        return result

    def _converse(self, job: Job[Any], pickled: bytes) -> Reply:
        """Send a job, pass on its progress and updates, and return its last reply."""
        if self._process is None and not self._aborting.is_set():
            self._process = Subprocess()
        sent = cancel_sent = False
        while self._process and not self._aborting.is_set():
            if self._process.ready and not sent:
                self._process.pipe.send((job.id, pickled))
                sent = True
            if sent and job.cancelled and not cancel_sent:
                self._process.pipe.send(None)
                cancel_sent = True
            reply = self._process.receive(POLL_SECONDS)
            if reply is None or reply.job != job.id:
                continue
            if reply.kind == "progress":
                job.share = reply.value
            elif reply.kind == "update":
                job.inbox.append(reply.value)
            else:
                return reply
        raise EOFError

    def _end_process(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None


class Subprocess:
    """A spawned process that serves jobs, and the pipe to it."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        # On Windows, a process that dies as it starts leaves its end of the pipe open, and sending to it would hang.
        self.ready = False

    def receive(self, seconds: float) -> Reply | None:
        """The next reply, if one comes in time. Raises EOFError once the process is dead."""
        if not wait([self.pipe, self._process.sentinel], seconds):
            return None
        if not self.pipe.poll():
            raise EOFError
        reply: Reply = self.pipe.recv()
        self.ready = True
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()
