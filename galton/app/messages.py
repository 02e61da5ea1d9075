"""What the window has to say, one message at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from galton_model.errors import Mistake

# A message stays for so many seconds, and for as long again as it takes to read at so many characters a second.
NEWS_SECONDS = 1.5
NEWS_READING_RATE = 30
TROUBLE_SECONDS = 5
TROUBLE_READING_RATE = 25


@dataclass
class Message:
    text: str
    trouble: bool
    seconds: float  # left to show it


class Messages:
    def __init__(self) -> None:
        self.current: Message | None = None

    def say(self, text: str) -> None:
        self.current = Message(text, trouble=False, seconds=NEWS_SECONDS + len(text) / NEWS_READING_RATE)

    def complain(self, trouble: Exception | str) -> None:
        text = str(trouble)
        self.current = Message(text, trouble=True, seconds=TROUBLE_SECONDS + len(text) / TROUBLE_READING_RATE)

    def clear(self) -> None:
        self.current = None

    def advance(self, dt: float) -> None:
        if self.current:
            self.current.seconds -= dt
            if self.current.seconds <= 0:
                self.clear()

    @contextmanager
    def reporting_mistakes(self) -> Iterator[None]:
        """Turn what the user can put right into a message, so that the window goes on."""
        try:
            yield
        except (Mistake, OSError) as trouble:
            self.complain(trouble)
