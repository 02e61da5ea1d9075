"""Bins of words give a text the same chance as bins of letters."""
# ruff: noqa: F811  (a test names the fixture that is imported for it)

from collections import defaultdict
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import galton
from galton.scene.film_scripts import FilmScript, Playback
from galton.writing import word_bins
from galton.writing.options import Options
from galton.writing.word_bins import BINS, LISTED, balls, scale_key
from galton.writing.writers import writer_for
from tiny_token_model import empty_hub, tiny  # noqa: F401


@pytest.fixture(scope="module")
def babbler():
    """A GPT of five characters, so that all of its short texts can be listed."""
    return galton.train(
        "ab a, ba b. a ab bab aa b, ab.\n".replace(".", "") * 8, steps=20, layers=1, width=16, lines=False
    )


def by_letters(writer, place, length):
    """The chance of each text of `length` characters, on the letter board."""
    if not length:
        return {"": 1.0}
    texts = defaultdict(float)
    (probs,) = writer.probs_at([place])
    for token in np.flatnonzero(probs > 1e-12):
        for share, onward in writer.ways_on(place, token):
            for rest, chance in by_letters(writer, onward, length - 1).items():
                texts[writer.bins.characters[token] + rest] += probs[token] * share * chance
    return texts


def by_words(writer, place, length, monkeypatch):
    """The same from every bin in which each ball of the word board can land, and every side of the other coins."""
    if length <= 0:
        return {"": 1.0}
    texts = defaultdict(float)
    for drop, chance in outcomes(writer, place, monkeypatch):
        for rest, later in by_words(writer, writer.following(drop), length - len(drop.character), monkeypatch).items():
            texts[(drop.character + rest)[:length]] += chance * later
    return texts


def outcomes(writer, place, monkeypatch):
    """Each drop that can come at a place, with its chance. The coins are loaded to give each in turn."""
    first = next(balls(writer, place))
    for token in np.flatnonzero(first.sampling_probs > 1e-12):
        way = 0
        weights = np.ones(1)

        def pick(group, given, coin):
            nonlocal weights
            weights = given / given.sum()
            return way  # noqa: B023

        while way < len(weights):
            with monkeypatch.context() as patch:
                patch.setattr(word_bins, "pick", pick)
                if first.words:
                    patch.setattr(word_bins, "walk_each", lambda *_: [(BINS * (BINS - 1) // 2 + token,)])  # noqa: B023
                    drop = word_bins.again(writer, first, 0)
                else:
                    patch.setattr("galton.writing.writer.pick", lambda *_: token)  # noqa: B023
                    patch.setattr("galton.writing.token_writer.pick", lambda group, given, coin: 0)
                    patch.setattr(word_bins, "_letter_odds", lambda *_: first.sampling_probs)
                    drop = next(balls(writer, place))
            if first.words or not drop.branches or any(key[0] == token for key in place.spelling.onward):
                if weights[way]:
                    yield drop, first.sampling_probs[token] * weights[way]
            else:  # the token writer drew the way itself
                for share, onward in writer.ways_on(place, token):
                    yield (
                        replace(drop, place_after=drop.place_after._replace(context=onward.context)),
                        first.sampling_probs[token] * share,
                    )
            way += 1


@pytest.mark.parametrize("options", [{}, {"prompt": "ab b", "temperature": 1.3}, {"top_k": 2}, {"mode": "pairs"}])
def test_every_short_text_has_the_same_chance_as_with_letters(babbler, monkeypatch, options):
    writer = writer_for(babbler, Options(bins="words", **options))
    expected = by_letters(writer, writer.start(), 4)
    assert len(expected) >= 16
    assert dict(by_words(writer, writer.start(), 4, monkeypatch)) == pytest.approx(dict(expected), abs=1e-6)


def test_so_it_has_with_a_token_model(tiny, monkeypatch):
    writer = writer_for(tiny.model, Options(bins="words", prompt="a", ban="é◌"))
    expected = by_letters(writer, writer.start(), 3)
    assert dict(by_words(writer, writer.start(), 3, monkeypatch)) == pytest.approx(dict(expected), abs=1e-5)


def test_one_ball_writes_one_of_the_likeliest_words_or_else_letters_spell_another():
    drops = list(galton.drops("shakespeare", 60, bins="words", prompt="I would give my", seed=1))
    likeliest = dict(galton.next_words("shakespeare", "I would give my", 5, temperature=0.8))
    odds = dict(zip(drops[0].words.labels, drops[0].odds, strict=True))
    assert {word: odds[word] for word in likeliest} == pytest.approx(likeliest, rel=1e-3)

    chosen = [drop for drop in drops if drop.words and drop.bin < LISTED]
    assert all(drop.character.strip(" ") == drop.words.labels[drop.bin] for drop in chosen)
    rest = next(index for index, drop in enumerate(drops) if drop.words and drop.bin == LISTED)
    assert drops[rest].character == ""
    assert len(drops[rest + 1].odds) > BINS


def test_a_banned_word_is_never_written_even_among_the_rest(babbler):
    def written(**options):
        writer = writer_for(babbler, Options(bins="words", seed=1, temperature=3, **options))
        return writer.text_of(list(islice(balls(writer, writer.start()), 250))).replace(",", " ").split()[:-1]

    banned = {"a", "aba", "abb", "bba"}
    assert len(banned & set(written())) >= 3
    assert not banned & set(written(scales=tuple((scale_key(word), 0) for word in banned)))


def test_the_commands_write_as_many_characters_as_asked(cli):
    (record,) = cli("generate --bins words --length 41 --seed 2 --json").records
    assert len(record["text"]) == len(record["probabilities"]) == 41
    assert record["text"] == galton.write("shakespeare", 41, bins="words", seed=2)
    assert len(cli("generate --bins words -m names --count 3").out.split()) == 3


def test_a_print_and_a_film_are_of_the_same_words(cli):
    words = galton.write("shakespeare", 12, bins="words", seed=2)
    poster = galton.poster("shakespeare", "tapestry", length=12, size="200x200", bins="words", seed=2)
    script = FilmScript.write(writer_for(galton.load(), Options(bins="words", seed=2)), seconds=6)
    playback = Playback(script)
    while playback.time < 6.5:
        playback.advance(0.05)
    assert playback.text[: playback.written] == script.words
    assert script.words.startswith(words)
    assert poster.material.text == words
    assert cli("render --bins words --seconds 1 --size 200x200 -o a.gif").status == 0


def test_in_the_window_words_can_be_written_clicked_and_banned(open_window):
    driver = open_window(mode="gpt", bins="words", prompt="The lamp was", seed=3)
    player = driver.state.player
    sizes = set()
    driver.until(lambda: sizes.add(len(player.scene.labels)) or (len(sizes) == 2 and len(driver.text) > 40))
    assert driver.text == "The lamp was" + galton.write(
        player.writer.model, len(driver.text) - 12, **vars(player.options)
    )

    driver.key("ctrl+p")
    driver.type(" the ")
    driver.until(lambda: player.scene.shows_words and player.scene.focus is player.upcoming)
    likeliest = int(player.upcoming.odds[:LISTED].argmax())
    word = player.scene.labels[likeliest]
    x, y = driver.bin(word)
    driver.click((x, y), drag_to=(x, driver.layout.piles.bottom + 5))
    assert player.options.scales == ((scale_key(word), 0),)
    assert player.upcoming.odds[likeliest] == 0

    other = next(label for label in player.scene.labels if label.isalpha() and label != word)
    driver.click(driver.bin(other))
    assert driver.text.endswith(f" the {other}")
