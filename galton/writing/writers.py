"""The writer for each task: the kind of writer that puts its model on the board."""

from galton.writing.counted import CountedPairs, CountedWriter
from galton.writing.filler import Filler
from galton.writing.options import Options
from galton.writing.recording import Recording, Replayer
from galton.writing.token_writer import TokenWriter
from galton.writing.translator import Translator
from galton.writing.writer import Writer
from galton_model.model import Model
from galton_model.tokens.model import TokenModel

WRITERS: dict[str, type[Writer]] = {"next": Writer, "blank": Filler, "translate": Translator}
# Of the models that have no transformer of Galton's:
_BY_CLASS: dict[type[Model], type[Writer]] = {TokenModel: TokenWriter, Recording: Replayer, CountedPairs: CountedWriter}


def writer_class_for(model: Model) -> type[Writer]:
    return _BY_CLASS.get(type(model)) or WRITERS[model.card.task.name]


def writer_for(model: Model, options: Options) -> Writer:
    return writer_class_for(model)(model, options)
