"""The writer for a translator: a place holds the source, a tab, and the translation so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from galton import number_words
from galton.writing.drop import Drop, Place
from galton.writing.line_writer import LineWriter, Mark
from galton.writing.writer import BATCH_ROWS
from galton_model.tasks.translate import predict_translation
from galton_model.text.cleaning import tidy

EXAMPLE_BATCHES = 50  # after which the training view's examples repeat


class Translator(LineWriter):
    example = "four hundred and twenty-one thousand and nine"
    hint = "The line lights up where the model looks."
    picture_length = 5

    @classmethod
    def sample_prompt(cls, text: str) -> str:
        return text.partition("\t")[0]

    @staticmethod
    def heading(place: Place) -> str:
        return LineWriter.heading(place._replace(seen="\n" + place.seen.removeprefix(place.prompt)))

    @staticmethod
    def cursor(place: Place) -> int:
        return len(place.seen)

    @staticmethod
    def mark(place: Place, at: int, focus: Drop | None) -> Mark:
        if at >= len(place.prompt):
            return Mark("written")
        attention = focus.source_attention if focus and focus.place.prompt == place.prompt else None
        if attention is None or place.prompt[at] == "\t":
            return Mark("given")
        return Mark("given", glow=attention[at] / attention.max())

    @staticmethod
    def drops_since(place: Place, at: int) -> int | None:
        return len(place.seen) - at if len(place.prompt) <= at < len(place.seen) else None

    def one_line(self, drops: Sequence[Drop]) -> str:
        return f"{self.options.prompt} → {self.text_of(drops)}"

    def example_batch(self, place: Place, number: int) -> tuple[str, ...]:
        """Pairs of number words, as far as the model can read them."""
        so_far = list(number_words.pairs(BATCH_ROWS * (number % EXAMPLE_BATCHES + 1), held_out=False))
        rows = [f"{source}\t{target}" for source, target in so_far[-BATCH_ROWS:]]
        return tuple(row for row in rows if not self.card.alphabet.unknown(row) and len(row) < self.card.config.context)

    @property
    def given(self) -> str:
        """The prompt, without the differences of case, which need no notice."""
        line = " ".join(tidy(self.options.prompt).split())
        return "".join(self.card.alphabet.nearest(character, otherwise=character) for character in line)

    def start(self, passage: int = 0) -> Place:
        source = self.card.alphabet.known(self.given)[: self.card.config.context - 1]
        return Place(self.options.mode, self.options.seed, passage, source + "\t", source + "\t")

    def after(self, place: Place, character: str) -> Place:
        return place.onward(place.seen + character)

    def over(self, place: Place) -> bool:
        """Whether a newline or a full context has ended the translation, or there was no source."""
        return place.seen.endswith("\n") or place.position >= self.card.config.context - 1 or place.prompt == "\t"

    def line(self, place: Place) -> str:
        return place.seen.removeprefix(place.prompt).removesuffix("\n")

    def text_of(self, drops: Sequence[Drop]) -> str:
        return super().text_of(drops).removesuffix("\n")

    def drops(self, place: Place) -> Iterator[Drop]:
        while not self.over(place):
            if place.mode == "gpt":
                probs, attention = predict_translation(self.predictor, place.seen)
                drop = replace(self._fall([place], probs[None])[0], source_attention=attention)
            else:
                (drop,) = self._fall([place], self._predict([place]))
            yield drop
            place = self.after(place, drop.character)
