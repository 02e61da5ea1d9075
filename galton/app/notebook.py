"""The user's words that outlast the window: the lines that they kept, and the pages that they typed on."""

import textwrap

from galton.app.autosave import Autosave
from galton.app.kept import Kept
from galton.app.messages import Messages
from galton.app.saved_pages import SavedPage, SavedPages
from galton.app.sessions import Sessions
from galton.app.settings import Settings
from galton.ui import clipboard
from galton_model.errors import Mistake
from galton_model.text.cleaning import tidy

LONGEST_QUOTATION = 70  # characters of a kept line, in the message about it


class Notebook:
    def __init__(self, sessions: Sessions, settings: Settings, messages: Messages) -> None:
        self._sessions = sessions
        self._settings = settings
        self._messages = messages
        self.kept = Kept()
        self.pages = SavedPages()
        self._page_autosave = Autosave(self.pages, "page")
        self._tour_autosave = Autosave(self.pages, "tour")
        self.studio_autosave = Autosave(self.pages, "studio")
        self.chat_autosave = Autosave(self.pages, "page")
        self.offer = self._last_page()  # to be brought back

    # Copying and keeping

    def copy(self) -> None:
        """Copy the selection, or else all of the page."""
        player = self._sessions.player
        self.copy_text(player.page.text[player.page.selection] or player.text)

    def copy_text(self, text: str) -> None:
        clipboard.write(tidy(text))
        self._messages.say(f"Copied {len(text):,} characters.")

    def keep(self) -> None:
        """Keep the selection, or else the sentence at the caret."""
        text = self._sessions.player.sentence.strip()
        if not text:
            raise Mistake("There is nothing on the page to keep yet.")
        self.kept.add(text, self._sessions.active.name)
        self._messages.say(f"Kept “{textwrap.shorten(text, LONGEST_QUOTATION, placeholder='…')}”")

    # Pages

    @property
    def earlier_pages(self) -> list[SavedPage]:
        """The saved pages, newest first, without those that are being typed in this window."""
        current = {autosave.name for autosave in self._autosaves}
        return [page for page in self.pages.newest_first if page.name not in current]

    def autosave(self) -> None:
        """Have the pages saved if their typed words have changed, and tell of a damaged file. Call it in each frame."""
        for session in self._sessions.all:
            autosave = self._page_autosave if session is self._sessions.own else self._tour_autosave
            if session.text_player:
                autosave.follow_page(session.text_player.page)
        if notice := f"{self.kept.notice} {self.pages.notice}".strip():
            self.kept.notice = self.pages.notice = ""
            self._messages.complain(notice)

    def end_tour_page(self) -> None:
        """Save what was typed in a step of the tour, as an earlier page."""
        self.autosave()
        self._tour_autosave.flush()
        self._tour_autosave = Autosave(self.pages, "tour")

    def refresh(self) -> None:
        """Take in the lines and the pages that other windows have saved."""
        self.kept.refresh()
        self.pages.refresh()

    def remove_page(self, page: SavedPage) -> None:
        self.pages.remove(page.name)
        if self.offer and self.offer.name == page.name:
            self.offer = None

    def decline_offer(self) -> None:
        """Offer that page no more, now or at a later start."""
        if self.offer:
            self._settings.remember(declined_page=self.offer.name)
        self.offer = None
        self._messages.say("It stays among your earlier pages, under “kept”.")

    def close(self) -> Mistake | None:
        """Save the pages, and tell if typed words couldn't be saved."""
        self.autosave()
        for autosave in self._autosaves:
            autosave.flush()
        return self.pages.close()

    @property
    def _autosaves(self) -> tuple[Autosave, ...]:
        return self._page_autosave, self._tour_autosave, self.studio_autosave, self.chat_autosave

    def _last_page(self) -> SavedPage | None:
        """The page that was last typed on, unless its offer was declined."""
        pages = self.pages.newest_first
        if pages and pages[0].name != self._settings["declined_page"]:
            return pages[0]
        return None
