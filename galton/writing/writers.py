"""Which writer puts each kind of model on the board."""

from collections.abc import Mapping

from galton.writing.counted import CountedPairs, CountedWriter
from galton.writing.filler import Filler
from galton.writing.options import Options
from galton.writing.recording import Recording, Replayer
from galton.writing.token_writer import TokenWriter, TunedWriter
from galton.writing.translator import Translator
from galton.writing.writer import Writer
from galton_model.model import Model
from galton_model.tokens.model import Pretrained
from galton_model.tokens.tuned import Tuned

_BY_TASK = frozendict({"next": Writer, "blank": Filler, "translate": Translator})  # for a checkpoint
_BY_KIND: Mapping[type, type[Writer]] = frozendict(
    {Pretrained: TokenWriter, Tuned: TunedWriter, Recording: Replayer, CountedPairs: CountedWriter}
)


def writer_class_for(model: Model) -> type[Writer]:
    return _BY_KIND.get(type(model)) or _BY_TASK[model.card.task.name]


def writer_for(model: Model, options: Options) -> Writer:
    return writer_class_for(model)(model, options)
