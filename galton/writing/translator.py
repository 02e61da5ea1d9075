"""The board translating: a place holds the source, a tab, and the translation so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from galton.writing.drop import Drop, Place
from galton.writing.writer import Writer
from galton_model.text import tidy


class Translator(Writer):
    endless = False
    example = "four hundred and twenty-one thousand and nine"

    @classmethod
    def exercise(cls, text: str) -> str:
        return text.partition("\t")[0]

    @property
    def given(self) -> str:
        """Without the differences of case, which need no notice."""
        alphabet, line = self.card.alphabet, " ".join(tidy(self.options.prompt).split())
        return "".join(alphabet.nearest(character, otherwise=character) for character in line)

    def start(self, passage: int = 0) -> Place:
        source = self.card.alphabet.known(self.given)[: self.card.config.context - 1]
        return Place(self.options.mode, self.options.seed, passage, source + "\t", source + "\t")

    def after(self, place: Place, character: str) -> Place:
        return place.onward(place.seen + character)

    def over(self, place: Place) -> bool:
        """A newline ends it, and so does a full context."""
        return place.seen.endswith("\n") or place.position >= self.card.config.context - 1 or place.prompt == "\t"

    def line(self, place: Place) -> str:
        return place.seen.removeprefix(place.prompt).removesuffix("\n")

    def text_of(self, drops: Sequence[Drop]) -> str:
        return super().text_of(drops).removesuffix("\n")

    def drops(self, place: Place) -> Iterator[Drop]:
        while not self.over(place):
            if self.reader and place.mode == "gpt":
                belief, heeded = self.reader.translating(place.seen)
                drop = replace(self._fall([place], belief[None])[0], heeded=heeded)
            else:
                (drop,) = self._fall([place], self._predict([place]))
            yield drop
            place = self.after(place, drop.character)
