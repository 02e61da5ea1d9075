"""The presenter of each task: the kind of writer that puts its model on the board."""

from galton.writing.filler import Filler
from galton.writing.options import Options
from galton.writing.translator import Translator
from galton.writing.writer import Writer
from galton_model.model import Model

PRESENTERS: dict[str, type[Writer]] = {"next": Writer, "blank": Filler, "translate": Translator}


def presenter_of(model: Model) -> type[Writer]:
    return PRESENTERS[model.card.task.name]


def writer_for(model: Model, options: Options) -> Writer:
    return presenter_of(model)(model, options)
