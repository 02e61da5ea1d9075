"""In the Train panel, once a text is learned: the offer to fine-tune a token model on it, and what each costs."""

from functools import partial

from pygame import FRect

from galton import model_store, sense
from galton.app.training_controller import MAKE_SENSE, Run, TrainingController
from galton.draw.boxes import split, take
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.theme import mix
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton_model.tokens import hub

ABOUT = f"A larger model, {sense.FAMILY}, knows English already and can learn your voice. Your text stays here."
NO_OFFER = "A larger model can make an English text make sense, but it barely knows other languages."
START_AGAIN = "Start again"
LONG_TEXT = 10_000  # characters, from which a run uses all of its time
MINUTES = frozendict({1: "a minute", 2: "two minutes", 3: "three minutes", 5: "five minutes"})
BUTTON_HEIGHT = 66


def draw_offer(widgets: Widgets, box: FRect, training: TrainingController, run: Run) -> None:
    """Draw the offer, or why there is none, in what it cuts from the top of `box`."""
    saved = run.saved
    if saved is None or not run.has_sentences or not hub.can_run():
        return
    if not saved.suits_bases:
        widgets.words(box, NO_OFFER)
        return
    canvas = widgets.canvas
    take(box, 0, 4)
    if run.offers_sense:
        canvas.text(MAKE_SENSE, box.left, take(box, 22, 2).centery, canvas.theme.surprise, 16)
        widgets.words(box, ABOUT, gap=6)
    else:
        widgets.label(take(box, 18, 4), START_AGAIN)
    is_long = not saved.text or len(saved.text) > LONG_TEXT
    for part, base in zip(split(take(box, BUTTON_HEIGHT, 14), len(sense.OFFERED)), sense.OFFERED, strict=True):
        time = f"about {MINUTES[base.most_minutes if is_long else base.usual_minutes]}"
        is_here = base.address in training.bases_here
        cost = "already downloaded" if is_here else f"downloads {model_store.megabytes_of(base.address)} MB"
        _draw_base(widgets, part, base.title, (time, cost), partial(training.make_sense, saved, run.request, base))


def _draw_base(widgets: Widgets, box: FRect, title: str, notes: tuple[str, str], press: Action) -> None:
    canvas = widgets.canvas
    theme = canvas.theme
    widgets.add(Control(title, box, press), theme.control)
    canvas.text(title, box.centerx, box.top + 16, theme.ink, at=CENTRE)
    for number, note in enumerate(notes):
        canvas.text(note, box.centerx, box.top + 35 + 16 * number, mix(theme.muted, theme.ink, 0.3), SMALL, at=CENTRE)
