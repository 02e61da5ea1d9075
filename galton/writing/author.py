"""From a model to the kind of writer that suits it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from galton.writing.filler import Filler
from galton.writing.options import Options
from galton.writing.translator import Translator
from galton.writing.writer import Writer
from galton_model.card import fingerprint, read_card

if TYPE_CHECKING:
    from galton_model.model import Model

WRITERS: dict[str, type[Writer]] = {"next": Writer, "blank": Filler, "translate": Translator}


class Author:
    """A model or its file. The card is read at once; the weights, and so torch, only when they are needed."""

    def __init__(self, source: "Path | Model", *, one_thread: bool = False) -> None:
        """`one_thread` suits writing a character at a time, which is too little work to share out."""
        self._source, self._one_thread = source, one_thread
        self.name, self.card = (source.stem, read_card(source)) if isinstance(source, Path) else ("", source.card)

    @cached_property
    def model(self) -> "Model":
        import torch

        from galton_model.model import Model

        if self._one_thread:
            torch.set_num_threads(1)
        return Model.load(self._source) if isinstance(self._source, Path) else self._source

    @cached_property
    def fingerprint(self) -> str:
        if isinstance(self._source, Path):
            return fingerprint(self._source.read_bytes())
        return self._source.loaded_as or fingerprint(bytes(self._source))

    def require_task(self, task: str) -> None:
        self.card.require_task(task, self.name or "This")

    def writer(self, options: Options) -> Writer:
        reader = self.model.reader() if options.mode == "gpt" else None
        return WRITERS[self.card.config.task](self.card, options, reader)
