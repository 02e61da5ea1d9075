"""Following a text as it is typed, and deciding when it has become another page."""

from dataclasses import replace

from galton.app.saved_pages import SCRAP_LENGTH, SavedPage, SavedPages, Source, new_name
from galton.scene.page import TYPED, Page
from galton_model.prefix import shared_length


class Autosave:
    """Saves one place's text whenever its typed words change.

    Once many of them have been deleted, by whatever means, the page stays saved as it was before, and a new one begins.
    """

    def __init__(self, pages: SavedPages, source: Source) -> None:
        self._pages = pages
        self._page = SavedPage(new_name(), source, "", "")  # as it was last seen
        self._typed = ""  # its typed characters
        self._before_deleting: SavedPage | None = None  # as it was when something was last added
        self._deleted = 0  # characters since then

    @property
    def name(self) -> str:
        """The name of the page that is being typed."""
        return self._page.name

    def follow_page(self, page: Page) -> None:
        self.follow(page.text, page.authors, page.own_words)

    def follow_text(self, text: str) -> None:
        """Follow a text that is all the user's."""
        if text != self._typed:
            self.follow(text, TYPED * len(text), text)

    def flush(self) -> None:
        """Save the page as it is now, with what the board has written since the last key."""
        if self._typed.strip():
            self._pages.save(self._page)
        else:
            self._pages.remove(self.name)

    def follow(self, text: str, authors: str, typed: str) -> None:
        """Follow a text, of which `typed` are the user's own words."""
        if typed == self._typed:
            self._page = replace(self._page, text=text, authors=authors)
            if self._before_deleting and not self._deleted:
                self._before_deleting = self._page
            return
        shared = _shared_ends(self._typed, typed)
        deleted = len(self._typed) - shared
        self._deleted += deleted
        name = self.name
        mostly_gone = deleted > max(1, shared)  # which is how a scrap is cleared or replaced
        if self._before_deleting and (self._deleted >= SCRAP_LENGTH or mostly_gone):
            self._pages.save(self._before_deleting)
            self._before_deleting = None
            name = new_name()
        self._page = SavedPage(name, self._page.source, text, authors)
        self._typed = typed
        if len(typed) > shared and typed.strip():
            self._before_deleting = self._page
            self._deleted = 0
        self.flush()


def _shared_ends(before: str, after: str) -> int:
    """How many characters two texts have in common at their start and at their end."""
    start = shared_length([before, after])
    return start + shared_length([before[start:][::-1], after[start:][::-1]])
