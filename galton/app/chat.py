"""The conversation with a model of a chat: what has been said, and the answer that is on its way."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from galton import model_store
from galton.app.latest import Latest
from galton.app.sessions import Sessions
from galton.app.transcript import card_text, messages_in
from galton.writing.chat import Message, replies, speakers
from galton.writing.writer import Writer
from galton_model.errors import Mistake

TYPING_SECONDS = 0.7  # that someone is seen to type, at the least
TRIES = 3  # at an answer that differs from the one that it replaces
MOST_MESSAGES = 500  # past that, the oldest that weren't typed give way
LONGEST_EXCHANGE = 4  # messages


class Chat:
    """While it is on show, the page waits, and the only balls that fall are those of the answers."""

    def __init__(self, sessions: Sessions, *, plain: bool) -> None:
        self._sessions = sessions
        self.speakers: tuple[str, ...] = ()  # of the model on show, if that is of a chat and has finished training
        self.plain = plain  # the user has the plain page instead
        self.shown = False
        self.messages: tuple[Message, ...] = ()
        self.members: tuple[str, ...] = ()  # the speakers that those messages were exchanged with
        self.picked: set[int] = set()  # among the messages
        self.draft = ""  # what the user has typed, and not yet sent
        self.answerer: str | None = None  # None is anyone
        self.talking = False  # among themselves
        self.typist: str | None = None  # whose answer is being worked out. None is anyone's
        self.typing_seconds = 0.0
        self._answer: Future[Message] | None = None
        self._unwanted = ""  # the text that the next answer replaces
        self._round = 0
        self._player = sessions.player  # whose bins the answer has
        self._model_id = sessions.own.active.id
        self._searching = False  # for the speakers of a model from an earlier release
        self._search = Latest[tuple[str, ...]](sessions.background)

    @property
    def offered(self) -> bool:
        """Whether there is anyone to chat with. The other modes can't answer, so they have the page."""
        return bool(self.speakers) and self._sessions.player.mode == "gpt" and not self._sessions.touring

    @property
    def typing(self) -> bool:
        return self._answer is not None

    @property
    def answering(self) -> bool:
        """Whether an answer is being worked out, or its balls are falling."""
        return self.typing or self.landed is not None

    @property
    def busy(self) -> bool:
        """Whether anything will change without the user's doing."""
        return self.answering or self.talking or self._searching

    @property
    def landed(self) -> int | None:
        """How many characters of the last message have landed, if its balls are still falling."""
        return self._player.replayed if self.messages and self.messages[-1].drops else None

    @property
    def exchange(self) -> list[int]:
        """The numbers of the messages that are picked, or else of the latest question and what followed it."""
        if self.picked:
            return sorted(self.picked)
        latest = list(range(len(self.messages))[-LONGEST_EXCHANGE:])
        questions = [number for number in latest[:-1] if not self.messages[number].speaker]
        return latest[latest.index(questions[-1]) :] if questions else latest

    @property
    def exchange_text(self) -> str:
        """The `exchange`, as it is kept and printed."""
        return card_text([self.messages[number] for number in self.exchange], self.members)

    # What the user does

    def send(self) -> None:
        """Say what is in the draft. With none, show the rest of an answer, or let someone say the next thing."""
        text = " ".join(self.draft.split())
        self.draft = ""
        if text:
            self.stop()
            self.picked.clear()
            self._add(Message("", text))
            self._ask(self.answerer)
        elif self.landed is not None:
            self._end_replay()
        elif not self.typing:
            self._ask(self.answerer)

    def again(self) -> None:
        """Ask for another answer in the place of the last."""
        if self.typing or not self.messages:
            return
        self.stop()
        last = self.messages[-1]
        if last.speaker:
            self.messages = self.messages[:-1]
            self.picked.discard(len(self.messages))
        self._ask(self.answerer, unwanted=last.text)

    def toggle_talk(self) -> None:
        if self.talking:
            self.stop()
        else:
            self.talking = True

    def stop(self) -> None:
        """End the talk. A message that has begun is shown whole, and one that hasn't is given up."""
        self.talking = False
        if self._answer:
            self._answer.cancel()
        self._answer = None
        self._end_replay()

    def clear(self) -> None:
        self.stop()
        self.messages = ()
        self.picked.clear()

    def pick(self, number: int) -> None:
        self.picked ^= {number}

    def set_plain(self, plain: bool) -> None:
        """Show the plain page, or the conversation."""
        self.plain = plain
        if not plain:
            self._sessions.player.go_on()

    def restore(self, text: str, authors: str) -> bool:
        """Go on with a saved page, if it is a conversation with these speakers, and say whether it is."""
        messages = messages_in(text, authors, self.speakers) if self.offered else []
        if messages:
            self.clear()
            self.messages = tuple(messages)
            self.set_plain(False)
        return bool(messages)

    # Each frame

    def update(self, dt: float, *, has_room: bool) -> None:
        """Follow the model, and take in its answer. It must come before the player advances."""
        self._follow_model()
        session = self._sessions.shown
        player = session.player
        if session.opening and self.speakers and not self.plain:  # a chat opens as bubbles, not as gibberish
            session.opening = None
            player.begin(mode="gpt")
        if self.offered and player.just_edited:  # by a click on a bin, say, which must not go unseen
            self.plain = True
        self.shown = self.offered and has_room and not self.plain
        if not self.shown:
            self.stop()
            return
        player.hold()
        self.typing_seconds += dt
        if self.landed is not None and self.landed >= len(self.messages[-1].drops):
            self._end_replay()
        if self._answer and self._answer.done() and self.typing_seconds >= TYPING_SECONDS:
            self._take(self._answer)
        elif self.talking and not self.answering:
            self._ask(None)

    def _follow_model(self) -> None:
        if self._model_id != self._sessions.own.active.id:
            self._model_id = self._sessions.own.active.id
            self.plain = False
        self.speakers = self._speakers_on_show()
        if self.speakers and not self._sessions.touring:
            if set(self.speakers) != set(self.members):
                self.clear()
                self.answerer = None
            self.members = self.speakers
        if self._player is not self._sessions.player:
            self._end_replay()
            self._player = self._sessions.player
            if self.typing and self.offered:
                self._ask(self.typist if self.typist in self.speakers else None, self._unwanted)

    def _speakers_on_show(self) -> tuple[str, ...]:
        active = self._sessions.active
        if active.path is None or active.path.parent == model_store.ASSETS / "models":  # no bundled model is a chat
            known: tuple[str, ...] | None = ()
        else:
            known = active.card.speakers
        if known is None:
            known = self._search.get((active.id, active.path), partial(_speakers_of, self._sessions.player.writer))
        self._searching = known is None
        return known or ()

    def _ask(self, speaker: str | None, unwanted: str = "") -> None:
        if self._answer:
            self._answer.cancel()
        writer = self._player.writer.with_options(mode="gpt", prompt="", words="")
        self._answer = self._sessions.background.submit(_reply, writer, self.messages, speaker, self._round, unwanted)
        self._round += TRIES
        self._unwanted = unwanted
        self.typist = speaker
        self.typing_seconds = 0.0

    def _take(self, answer: Future[Message]) -> None:
        self._answer = None
        try:
            message = answer.result()
        except Mistake:
            self.talking = False
            raise
        self._add(message)
        self._player.replay(message.drops)

    def _add(self, message: Message) -> None:
        messages = [*self.messages, message]
        oldest = next((number for number, each in enumerate(messages[:-1]) if each.speaker), None)
        if len(messages) > MOST_MESSAGES and oldest is not None:
            del messages[oldest]
            self.picked = {number - (number > oldest) for number in self.picked - {oldest}}
        self.messages = tuple(messages)

    def _end_replay(self) -> None:
        """Show the last message whole, and let go of its drops."""
        if self.landed is None:
            return
        *earlier, last = self.messages
        if self.landed < len(last.drops):
            self._player.replay(())
        self.messages = (*earlier, replace(last, drops=()))


def _speakers_of(writer: Writer) -> tuple[str, ...]:
    """Search for the speakers. If a token model's process has failed, it is the player that says so."""
    try:
        return speakers(writer.with_options())
    except Mistake:
        return ()


def _reply(writer: Writer, history: tuple[Message, ...], speaker: str | None, round: int, unwanted: str) -> Message:
    for attempt in range(TRIES):
        (message,) = replies(writer, history, speaker, round=round + attempt)
        if message.text != unwanted:
            break
    return message
