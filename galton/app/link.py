"""Another process, and a line to it on which the window never waits."""

import logging
import multiprocessing
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

LARGE = 2**16  # bytes. Arrays of this size go down the pipe as they lie: copying a model's would cost a frame


class Crash(str):
    """The traceback of an exception in the other process."""


class Line:
    """The other process's end of the pipe. When the window's is closed or its process dies, `recv` raises."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe

    def send(self, message: object) -> None:
        self._pipe.send(message)

    def poll(self) -> bool:
        return bool(self._pipe.poll())

    def recv(self) -> Any:
        packed, count = self._pipe.recv()
        return pickle.loads(packed, buffers=[bytearray(self._pipe.recv_bytes()) for _ in range(count)])


class Link:
    def __init__(self, work: Callable[[Line], None]) -> None:
        """Run `work` in a new process."""
        context = multiprocessing.get_context("spawn")
        self._line, theirs = context.Pipe()
        self._process = context.Process(target=_run, args=(work, theirs), daemon=True)
        self._process.start()
        theirs.close()
        self._inbox: deque[Any] = deque()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        self._sender = ThreadPoolExecutor(1)

    @property
    def over(self) -> bool:
        """The process has ended, and all that it said has been received."""
        return not self._listener.is_alive() and not self._inbox

    def send(self, message: object) -> None:
        """It is packed here and now, before it can change. If the process is dead, it is lost, and `over` tells."""
        large: list[memoryview] = []

        def packed_with_the_rest(array: pickle.PickleBuffer) -> bool:
            if array.raw().nbytes >= LARGE:
                large.append(array.raw())
            return array.raw().nbytes < LARGE

        packed = pickle.dumps(message, protocol=5, buffer_callback=packed_with_the_rest)
        self._sender.submit(self._line.send, (packed, len(large)))
        for array in large:
            self._sender.submit(self._line.send_bytes, array)

    def received(self) -> Iterator[Any]:
        while self._inbox:
            yield self._inbox.popleft()

    def close(self, patience: float | None = 0.0) -> None:
        """Give the process so many seconds to end, or with None all that it needs, and then end it."""
        self._listener.join(patience)
        self._process.kill()
        self._process.join()
        self._listener.join()
        # On Windows, a process that dies as it starts leaves its end of the pipe open. A message may then be stuck
        # until our end is closed, and only the process's sentinel tells that it is gone.
        self._sender.shutdown(wait=sys.platform != "win32", cancel_futures=True)
        self._line.close()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while self._line in wait([self._line, self._process.sentinel]) or self._line.poll():
                if isinstance(message := self._line.recv(), Crash):
                    logging.getLogger(__name__).error("A process failed:\n%s", message)
                else:
                    self._inbox.append(message)


def tell(line: Line, news: object) -> None:
    """For work that must reach the disk even if the window is gone."""
    with suppress(OSError):
        line.send(news)


def _run(work: Callable[[Line], None], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window, which then closes in good order
    try:
        work(Line(pipe))
    except (EOFError, ConnectionError):  # the window is gone
        pass
    except Exception:
        pipe.send(Crash(traceback.format_exc()))
