"""Another process, in which pictures and films are made while the board goes on."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from galton.app.link import Line, Link
from galton.export import Report
from galton_model.mistakes import Mistake

Result = TypeVar("Result")


class Studio(Generic[Result]):
    """The window's end. Commissions are carried out in the order given."""

    def __init__(self) -> None:
        self.waiting = 0
        self.share = 0.0  # of the first of them
        self._link: Link | None = None

    def commission(self, work: Callable[[Report], Result]) -> None:
        if self._link and self._link.over and not self.waiting:
            self.close(finish=False)
        self._link = self._link or Link(_serve)
        self._link.send(work)
        self.waiting += 1

    def poll(self) -> Result | Mistake | None:
        """The result of one commission, if there is one."""
        for news in self._link.received() if self._link else ():
            if isinstance(news, float):
                self.share = news
            else:
                result: Result | Mistake = news
                self.waiting, self.share = self.waiting - 1, 0.0
                return result
        if self._link and self._link.over and self.waiting:
            self.close(finish=False)
            return Mistake("The picture wasn't made: its process ended without a word. Is memory short?")
        return None

    def close(self, *, finish: bool) -> None:
        if self._link:
            self._link.send(None)
            self._link.close(None if finish and self.waiting else 0)
        self._link, self.waiting = None, 0


def _serve(line: Line) -> None:
    told = 0.0

    def tell(news: object) -> None:
        with suppress(OSError):  # what was asked for is saved even if the window is gone
            line.send(news)

    def report(share: float) -> None:
        nonlocal told
        if abs(share - told) > 0.02:
            tell(told := float(share))

    while work := line.recv():
        try:
            tell(work(report))
        except Mistake as mistake:
            tell(mistake)
