"""The suggestions on show for one model: those that stayed from earlier rounds, and then the latest round's."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial

from galton.app.panels.suggest_search import Search
from galton.board.bins import Bins
from galton.writing.drop import Drop
from galton.writing.suggestions import Wish, shortlists
from galton.writing.writer import Writer
from galton_model.errors import Mistake


@dataclass(frozen=True)
class Row:
    text: str
    drops: tuple[Drop, ...] = field(compare=False)  # that wrote all but the beginning
    bins: Bins = field(compare=False)  # that they fell into
    beginning: str = field(compare=False)


class Sheet:
    def __init__(self, executor: Executor, is_starred: Callable[[Row], bool]) -> None:
        self._executor = executor
        self._is_starred = is_starred
        self.earlier: list[Row] = []
        self.latest: list[Row] = []
        self.wish = Wish()
        self.written = 0
        self.in_progress = ""
        self.trouble = ""  # why the latest round failed
        self._seen: set[str] = set()
        self._rounds = 0
        self._search: tuple[Search, Writer] | None = None

    @property
    def rows(self) -> list[Row]:
        return self.earlier + self.latest

    @property
    def starred(self) -> list[Row]:
        return list(filter(self._is_starred, self.rows))

    @property
    def searching(self) -> bool:
        return self._search is not None

    def ask(self, writer: Writer, wish: Wish, avoiding: Sequence[str]) -> None:
        """Begin a round, with new coins. Only the starred rows stay, and none of the others comes again."""
        self.stop()
        self._seen.update(row.text for row in self.latest)
        self.earlier = self.starred
        self.latest = []
        self.wish = wish
        self.written = 0
        self.trouble = ""
        work = partial(shortlists, writer, wish, seen=self._seen.union(avoiding), round=self._rounds)
        self._search = Search(self._executor, work), writer
        self._rounds += 1

    def stop(self) -> None:
        if self._search:
            search, _ = self._search
            search.stop()
        self._search = None
        self.in_progress = ""

    def update(self, in_use: int) -> None:
        """Take in what has been found. The first `in_use` rows stay as they are."""
        if self._search is None:
            return
        search, writer = self._search
        done = search.future.done()  # first, so that the last shortlist isn't missed
        shortlist = search.latest
        best = [Row(each.text, each.drops, writer.bins, writer.options.prompt) for each in shortlist.best]
        self._merge(best, max(0, in_use - len(self.earlier)), final=done)
        self.written = shortlist.written
        self.in_progress = shortlist.in_progress
        if done:
            self.stop()
            try:
                search.future.result()
            except Mistake as mistake:
                self.trouble = str(mistake)

    def _merge(self, best: list[Row], in_use: int, *, final: bool) -> None:
        """Let new rows take the places of those that are no longer among the best. They are ranked only at the end."""
        fixed = {*self.latest[:in_use], *filter(self._is_starred, self.latest)}
        staying = fixed if final else fixed.union(best).intersection(self.latest)
        coming = iter([row for row in best if row not in staying])
        in_place = [row if row in staying else next(coming, None) for row in self.latest]
        self.latest = [*filter(None, in_place), *coming][: self.wish.count]
