"""The text: what has been written, what is in the air, and what is waiting to fall."""

from dataclasses import dataclass, field, replace

from galton.writing.drop import Drop, Place

HISTORY = 3000  # drops are kept whole, since a past board can't be worked out again once the weights have moved on
OLDER_TEXT = 100_000  # characters of the text before them


@dataclass
class Page:
    """One line of drops, and three marks along it. Rewinding moves the marks and leaves the drops.

    Only its own methods change it.
    """

    place: Place  # of the first drop that the page does not have yet
    drops: list[Drop] = field(default_factory=list)
    written: int = 0  # these have landed
    launched: int = 0  # these have landed or are in the air
    reached: int = 0  # these have been on the page, though some may have been rewound since
    forgotten: int = 0  # how many older ones there once were
    older: str = ""  # and what they wrote, after whatever an earlier board had

    @property
    def waiting(self) -> Drop | None:
        """The next drop to fall."""
        return self.drops[self.launched] if self.launched < len(self.drops) else None

    @property
    def text(self) -> str:
        """What is on the page, prompts and all."""
        return self.older + self._text(self.written)

    def place_at(self, index: int) -> Place:
        return self.drops[index].place if index < len(self.drops) else self.place

    def lead(self, index: int) -> str:
        """What stands before a drop without having fallen: a new passage begins on a new line, with its prompt."""
        place = self.drops[index].place
        before = self.drops[index - 1].character if index else self.older[-1:]
        if place.position == 0:
            return place.prompt if before in ("", "\n") else "\n" + place.prompt
        next_item = before == "\n" and place.seen == "\n" + place.prompt
        return place.prompt if next_item else ""

    def extend(self, drops: list[Drop], following: Place) -> None:
        self.drops += drops
        self.place = following

    def begin(self, place: Place) -> None:
        """The drops that are added next start a new passage."""
        self.place = place

    def seek(self, index: int) -> None:
        self.written = self.launched = index

    def forget_older(self) -> None:
        self.older = ""

    def launch(self, count: int) -> list[Drop]:
        drops = self.drops[self.launched : self.launched + count]
        self.launched += len(drops)
        return drops

    def land(self) -> None:
        self.written += 1
        self.reached = max(self.reached, self.written)
        if self.written > HISTORY + HISTORY // 10:
            excess = self.written - HISTORY
            self.older = (self.older + self._text(excess))[-OLDER_TEXT:]
            del self.drops[:excess]
            self.written, self.launched, self.reached = HISTORY, self.launched - excess, self.reached - excess
            self.forgotten += excess

    def cut(self, index: int) -> None:
        """Discard the drops from `index` on, which must not be in the air."""
        self.place = self.place_at(index)
        del self.drops[index:]
        self.reached = min(self.reached, index)

    def copy(self) -> "Page":
        return replace(self, drops=self.drops.copy())

    def as_it_was(self, index: int) -> "Page":
        """A copy in which the drops from `index` on have yet to fall."""
        return replace(self.copy(), written=index, launched=index, reached=index)

    def _text(self, count: int) -> str:
        return "".join(self.lead(index) + self.drops[index].character for index in range(count))
