"""The window's side of training. The board takes up the new weights as they come, unless another model is chosen."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from galton import model_store, sense
from galton.app.messages import Messages
from galton.app.session import ActiveModel, Session
from galton.app.sessions import Sessions
from galton.app.token_models import STOP_SECONDS
from galton.app.training_job import BasesHere, Point, Saved, Snapshot, TrainingRequest, train
from galton.jobs.queue import Job, JobQueue
from galton.writing.flaws import invents_words
from galton_model.card import Card
from galton_model.checkpoint import Checkpoint
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.reading import DEFAULT_READING, Reading, ReadOptions
from galton_model.tokens import hub
from galton_model.tokens.tuned import Tuned
from galton_model.training.options import TrainOptions

MAKE_SENSE = "Make it make sense"
LONGEST_SECONDS = 3600.0
FEWEST_MORE_STEPS = 14  # for a fine-tune that is trained for longer
SAVE_TIMEOUT = 30.0  # seconds that a closing window waits for the model to be saved


@dataclass
class Run:
    """What is known of a run so far."""

    request: TrainingRequest
    job: Job[Saved]
    before: ActiveModel  # on the board as it began
    earlier: Run | None = None  # which comes back if this one, a fine-tune, comes to nothing
    downloading: bool = False
    waiting: Tuned | None = None  # adapters that go on the board once their base is loaded there
    active: ActiveModel | None = None  # with its latest weights
    preview: Reading | None = None  # with only the start of its text
    card: Card | None = None  # as it began
    points: list[Point] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)
    outcome: Saved | Mistake | None = None

    @property
    def share(self) -> float:
        return self.points[-1].share if self.points else 0.0

    @property
    def saved(self) -> Saved | None:
        return self.outcome if isinstance(self.outcome, Saved) else None

    @property
    def has_sentences(self) -> bool:
        """Whether it saved a model of a text with a meaning: not the lesson, nor a list of names."""
        card = self.saved.model.card if self.saved else None
        return card is not None and not (card.config.plain or invents_words(card))

    @property
    def offers_sense(self) -> bool:
        """Whether the next step is to fine-tune a token model on its text."""
        suits = self.saved and self.saved.suits_bases and self.has_sentences
        return bool(suits and not self.request.is_tuning and hub.can_run())

    @property
    def worth_keeping(self) -> bool:
        """Whether stopping it leaves a model. A fine-tune has nothing to show for its first steps."""
        return bool(self.snapshots) or not self.request.is_tuning

    def stop(self) -> None:
        self.job.cancelled = True


class TrainingController:
    def __init__(self, sessions: Sessions, messages: Messages) -> None:
        self._sessions = sessions
        self._messages = messages
        self._queue = JobQueue()
        self.run: Run | None = None  # the latest, which may be over
        self.device = "auto"
        self._abandoned: list[Job[Saved]] = []  # runs that were stopped, and are to leave no model

    @property
    def busy(self) -> bool:
        return self.run is not None and self.run.outcome is None

    @property
    def offers_sense(self) -> bool:
        """Whether the model on show is the one that has just learned a text, and could be made to make sense."""
        run = self.run
        return bool(run and run.offers_sense and run.active and run.active.id == self._sessions.active.id)

    @property
    def bases_here(self) -> set[str]:
        """The addresses of the token models that need no download."""
        return self._sessions.token_models.here

    def train(
        self,
        title: str,
        text: str | tuple[Path, ...],
        preset: str | None = None,
        reading: ReadOptions = DEFAULT_READING,
        *,
        start: str | None = None,
        lines: bool | None = None,
    ) -> None:
        """Learn a text. Its start, and whether it is a list, are chosen to suit it unless they are given."""
        options = TrainOptions(lines=lines, preset=preset, device=self.device)
        self._begin(TrainingRequest(title, text, options, start, reading))

    def read_again(self, reading: ReadOptions) -> None:
        """Start over with another speaker or column. A run that is still going leaves no model."""
        run = self.run
        if run is None or isinstance(run.request.text, str):
            return
        files = run.request.text
        if self.busy:
            self._abandon(run)
            self._take_off_board(run)
        self.run = None
        self.train(reading.speaker or files[0].absolute().stem, files, reading=reading)
        if self.run:
            self.run.preview = run.preview

    def train_lesson(self) -> None:
        """Train the textbook GPT, for the session on show alone."""
        options = TrainOptions(preset="lesson", device=self.device)
        shown = self._sessions.active
        stand_in = ActiveModel(shown.model, shown.name)  # its new id keeps the lesson from the user's session
        self._begin(TrainingRequest("lesson", (model_store.SAMPLE,), options), stand_in)

    def train_from_nothing(self) -> None:
        """Learn the latest text again with a new model, slowly enough to watch. Failing that, learn the sample."""
        run = self.run
        if run is None or run.saved is None:
            self.train(model_store.SAMPLE.stem, (model_store.SAMPLE,), start=model_store.SCRATCH)
            return
        request = run.request
        card = run.saved.model.card
        preset = "lesson" if card.config.plain else None
        self.train(request.title, request.text, preset, request.reading, start=model_store.SCRATCH, lines=card.lines)

    def train_again(self, earlier: TrainingRequest, *, lines: bool) -> None:
        """Learn a text again, as a list or not, after a wrong guess."""
        self.train(earlier.title, earlier.text, reading=earlier.reading, lines=lines)

    def train_longer(self, saved: Saved, earlier: TrainingRequest) -> None:
        """Go on from a saved model for twice as long. The result is a new model, beside that one."""
        if isinstance(saved.model, Tuned):  # more time would be only a limit, which a short text never reaches
            options = replace(earlier.options, seconds=None, steps=max(FEWEST_MORE_STEPS, saved.model.card.steps))
        else:
            seconds = min(2 * earlier.options.time_allowed, LONGEST_SECONDS)
            options = replace(earlier.options, preset=None, seconds=seconds)
        self._begin(replace(earlier, start=saved.model, options=options, may_download=False))

    def make_sense(self, saved: Saved, earlier: TrainingRequest, base: sense.Offered) -> None:
        """Fine-tune a token model on the text that was learned. Its files are read again only if it was very long."""
        options = TrainOptions(lines=saved.model.card.lines, seconds=60.0 * base.most_minutes, device=self.device)
        request = replace(earlier, text=saved.text or earlier.text, options=options, start=base.address)
        self._begin(replace(request, may_download=base.address not in self.bases_here))

    def stop(self) -> None:
        """Stop the run. If it has nothing to keep, all is as it was before."""
        run = self.run
        if run is None or not self.busy:
            return
        if run.worth_keeping:
            run.stop()
        else:
            self._abandon(run)
            self.run = run.earlier

    def update(self) -> None:
        self._discard_abandoned()
        self._forget_lesson()
        run = self.run
        if run is None or run.outcome:
            return
        done = run.job.done  # before its updates are taken, so that none comes later
        for update in run.job.updates():
            match update:
                case Point():
                    run.points.append(update)
                case Snapshot():
                    run.snapshots.append(update)
                case Reading():
                    run.preview = update
                case Card():
                    run.card = update
                case BasesHere():
                    run.downloading = False
                    self.bases_here.clear()
                    self.bases_here.update(update.addresses)
                case Checkpoint():
                    self._show(run, update)
                case Tuned():
                    run.waiting = update
        if done:
            self._conclude(run)
            self._sessions.token_models.stop_preparing()
        elif run.waiting:
            self._show_when_loaded(run, run.waiting)

    def close(self) -> Mistake | None:
        """Wait for what was learned to be saved, and tell if it couldn't be."""
        self.update()
        learning = self.run if self.run and self.busy and self.run.snapshots else None
        timeout = SAVE_TIMEOUT if learning else 0.0
        if self.run and self.busy:
            self.run.stop()
            if self.run.downloading:
                timeout = STOP_SECONDS  # for it to delete its partial file
        self._queue.finish(timeout)
        self._discard_abandoned()
        outcome = learning.job.outcome() if learning else None
        return outcome if isinstance(outcome, Mistake) else None

    def _begin(self, request: TrainingRequest, before: ActiveModel | None = None) -> None:
        if self.run and self.busy:
            raise Mistake(f"Still learning {self.run.request.title}. Stop that first.")
        before = before or self._sessions.own.active
        if before is not self._sessions.active:  # the tour is on show
            self._sessions.shown.set_model(before)
        job = self._queue.submit("Training", partial(train, request))
        earlier = self.run if request.is_tuning else None
        self.run = Run(request, job, before, earlier, downloading=request.may_download)

    def _forget_lesson(self) -> None:
        """Give up a lesson once its model has left the board, or its figures would pass for the user's own."""
        run = self.run
        if not run or run.request.options.preset != "lesson":
            return
        lesson = run.active or run.before
        if not self._sessions_with(lesson):
            if self.busy:
                self._abandon(run)
            self.run = None

    def _abandon(self, run: Run) -> None:
        run.stop()
        self._abandoned.append(run.job)

    def _take_off_board(self, run: Run) -> None:
        """Bring back the model that was there before a run."""
        if run.active:
            self._replace(run.active, run.before)

    def _sessions_with(self, active: ActiveModel) -> list[Session]:
        return [session for session in self._sessions.all if session.active.id == active.id]

    def _replace(self, old: ActiveModel, new: ActiveModel) -> None:
        """Change a model wherever it still is. If that is nowhere, a token model mustn't take another's process."""
        if self._sessions_with(old):
            self._sessions.set_model(new, in_place_of=old)

    def _discard_abandoned(self) -> None:
        """Delete what abandoned jobs have saved. Killing one would hold up a frame, and could leave its draft."""
        while self._abandoned and self._abandoned[0].done:
            outcome = self._abandoned.pop(0).outcome()
            if isinstance(outcome, Saved) and outcome.model.path:
                with suppress(OSError):
                    outcome.model.path.unlink()

    def _show_when_loaded(self, run: Run, adapters: Tuned) -> None:
        """Let the model before go on writing for the seconds that it takes to load the base."""
        token_models = self._sessions.token_models
        if not self._sessions_with(run.active or run.before):
            token_models.stop_preparing()
        elif token_models.prepare(adapters):
            run.waiting = None
            self._show(run, adapters)

    def _show(self, run: Run, model: Model, text: str = "") -> None:
        """Give new weights to the sessions that still have this run's model."""
        name = model.name or run.request.name
        if run.active:
            run.active = replace(run.active, model=model, name=name, text=text)
            self._replace(run.active, run.active)
            return
        run.active = ActiveModel(model, name, text)
        self._replace(run.before, run.active)
        warm_start = run.request.start is None and model.card.steps > 0
        if warm_start and self._sessions.active is run.active:
            self._messages.say("It starts from old novels, and takes on your voice.")

    def _conclude(self, run: Run) -> None:
        outcome = run.outcome = run.job.outcome()
        if isinstance(outcome, Mistake):
            self._take_off_board(run)
            self._messages.complain(outcome)
            self.run = run.earlier or run
            return
        run.earlier = None
        self._show(run, outcome.model, outcome.text)
        for session in self._sessions_with(run.active or run.before):
            if not session.player.scene.paused:
                session.player.begin()  # a new passage, free of what the half-trained model wrote
        advice = outcome.notice or "Type a few words, and it carries on."
        self._messages.say(f"Saved as {outcome.model.name}. {advice}")
