"""The window's link to the GPT, which sends drops a little ahead, and its insides on request."""

from collections import deque
from concurrent.futures import Future
from typing import Any

from galton.app.link import Line, Link
from galton.app.seat import Request, Seat
from galton.writing.drop import Drop, Place
from galton.writing.options import Options
from galton_model.insight import Insight, Question
from galton_model.mistakes import Mistake


class Worker:
    """A process that dies is replaced at the next request."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.waking = False  # the process has begun, but is still importing torch
        self._sent: Seat | None = None
        self._link: Link | None = None
        self._promised: deque[Future[Any]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._promised)

    def start(self) -> Link:
        if self._link is None:
            self._link, self._sent, self.waking = Link(_serve), None, True
        return self._link

    def supply(self, options: Options, place: Place, count: int) -> Future[list[Drop]]:
        return self._ask(Request(options, place, count))

    def look(self, question: Question) -> Future[Insight]:
        return self._ask(question)

    def poll(self) -> None:
        if self._link is None:
            return
        for reply in self._link.received():
            match reply:
                case "awake":
                    self.waking = False
                case Mistake():
                    self._promised.popleft().set_exception(reply)
                case _:
                    self._promised.popleft().set_result(reply)
        if self._link.over:
            self.close()

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link, self.waking = None, False
        while self._promised:
            self._promised.popleft().set_exception(Mistake("The GPT's process stopped. Choose GPT to start it again."))

    def _ask(self, request: Request | Question) -> Future[Any]:
        link = self.start()
        if self._sent is not self.seat:
            link.send(self.seat)
            self._sent = self.seat
        link.send(request)
        self._promised.append(Future())
        return self._promised[-1]


def _serve(line: Line) -> None:
    from galton.app.oracle import serve  # and with it torch, in the new process alone

    serve(line)
