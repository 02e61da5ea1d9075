"""A value that is worked out on another thread, of which only the one last asked for matters."""

from collections.abc import Callable
from concurrent.futures import Executor, Future


class Latest[Value]:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._key = object()
        self._future: Future[Value] | None = None
        self.pending = False  # the last call to `get` had to wait

    def get(self, key: object, work: Callable[[], Value]) -> Value | None:
        """The value for `key` if it is ready. Work begins only when that for an earlier key has ended."""
        idle = self._future is None or self._future.done()
        if key != self._key and idle:
            self._key = key
            self._future = self._executor.submit(work)
        if key == self._key and self._future and self._future.done():
            self.pending = False
            return self._future.result()
        self.pending = True
        return None
