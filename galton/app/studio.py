"""Another process, in which pictures and films are made while the board goes on."""

from collections.abc import Callable
from typing import Generic, TypeVar

from galton.app.link import Line, Link, tell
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

    def close(self, *, finish: bool) -> Mistake | None:
        """With `finish`, wait for what was commissioned, and tell if any of it failed."""
        link, patience = self._link, None if finish and self.waiting else 0
        self._link, self.waiting = None, 0
        if link is None:
            return None
        link.send(None)
        link.close(patience)
        return next((news for news in link.received() if isinstance(news, Mistake)), None)


def _serve(line: Line) -> None:
    told = 0.0

    def report(share: float) -> None:
        nonlocal told
        if abs(share - told) > 0.02:
            tell(line, told := float(share))

    while work := line.recv():
        try:
            tell(line, work(report))
        except Mistake as mistake:
            tell(line, mistake)
