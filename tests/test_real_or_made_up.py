"""Real or made up?: that only the words tell its lines apart, and the game in the window."""

import random
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import galton
from galton import model_store
from galton.app.games import screen
from galton.app.games.source import Source
from galton.writing import dealing
from galton.writing.options import Options
from galton.writing.real_lines import RealLine, real_lines
from galton.writing.suggestions import Shortlist, Suggestion
from galton.writing.writer import Writer
from job_threads import ThreadedQueue

SPEAKERS = ("Ann", "Bartholomew")


def stand_in(monkeypatch, lines):
    """Have the search offer these lines, and no others."""
    waiting = iter(lines)

    def shortlists(writer, wish, *, seen, round):
        best = tuple(Suggestion(line, 0, ()) for line in islice(waiting, wish.count))
        yield Shortlist(best, len(best), "")

    monkeypatch.setattr(dealing, "shortlists", shortlists)


def invented(kind, count, *, plain):
    """Lines of nonsense. Plain ones are shorter, have fewer marks and capitals, and are more often Ann's."""
    chance = random.Random(f"{kind} {plain}")
    richness = 0.04 if plain else 0.16

    def word():
        letters = "".join(
            chance.choices("abcdefghiklmnoprstu", k=chance.randint(4, 9 if kind == "list" and not plain else 6))
        )
        dressed = chance.choice([f"{letters},", f"{letters}'s", letters.title(), f'"{letters}"'])
        return dressed if chance.random() < richness else letters

    def line():
        if kind == "list":
            return word()
        words = " ".join(word() for _ in range(chance.randint(5, 7 if plain else 9)))
        ending = chance.choice("!?" if chance.random() < 3 * richness else ".")
        label = f"{SPEAKERS[chance.random() < 4 * richness]}: " if kind == "chat" else ""
        return f"{label}{words[0].upper()}{words[1:].rstrip(',')}{ending}"

    return [line() for _ in range(count)]


def accuracy_by_looks(lines, is_real):
    """How well a linear classifier tells lines that it hasn't seen, by all but their words."""
    is_real = np.array(is_real)
    features = np.array(
        [
            [
                1,
                len(line),
                len(line.split()),
                sum(map(str.isupper, line)),
                line.startswith(SPEAKERS[0]),
                *(line.count(mark) for mark in ",.!?'\""),
                number,
                number % 2,
                is_real[number - 1],
            ]
            for number, line in enumerate(lines)
        ],
        float,
    )
    folds = np.arange(len(lines)) % 5
    right = 0
    for fold in range(5):
        weights, *_ = np.linalg.lstsq(features[folds != fold], is_real[folds != fold] - 0.5)
        right += np.sum((features[folds == fold] @ weights > 0) == is_real[folds == fold])
    return right / len(lines)


@pytest.mark.parametrize(
    ("kind", "name"), [("prose", "english"), ("verse", "shakespeare"), ("list", "names"), ("chat", "shakespeare")]
)
def test_neither_kind_gives_itself_away_by_its_looks_or_its_turn(monkeypatch, kind, name):
    real = invented(kind, 1500, plain=False)
    made_up = invented(kind, 480, plain=True)
    unmatched = random.Random(0).sample(real[:300] + made_up[:300], 600)
    assert accuracy_by_looks(unmatched, [line in real for line in unmatched]) > 0.65

    stand_in(monkeypatch, made_up)
    writer = Writer(model_store.load_bundled(name), Options(seed=1))
    writer.card = replace(writer.card, speakers=SPEAKERS if kind == "chat" else ())
    text = (" " if kind == "prose" else "\n").join(real)
    dealt = [each.line for each in dealing.deal(writer, text) if each.line]
    assert len({line.text for line in dealt}) == len(dealt) > 200
    assert all((line.text in real) == isinstance(line, RealLine) for line in dealt)
    accuracy = accuracy_by_looks([line.text for line in dealt], [isinstance(line, RealLine) for line in dealt])
    assert accuracy < 0.5 + 1.5 / len(dealt) ** 0.5  # three standard errors above chance


def test_no_part_of_the_text_is_dealt_as_made_up(monkeypatch):
    stand_in(monkeypatch, ["Ann: the kettle is on", "Bartholomew: Come home soon", "Ann: what a day"])
    writer = Writer(model_store.load_bundled("shakespeare"), Options(seed=1))
    writer.card = replace(writer.card, speakers=SPEAKERS)
    text = "Bartholomew: the kettle is on\nAnn: my kettle is off\nAnn: Come home soon\nBartholomew: Come back soon\n"
    assert not any(each.line for each in dealing.deal(writer, text + "Ann: oh what a day it was\nAnn: such a cat"))


def test_real_lines_are_whole_sentences_of_the_text_among_their_neighbours(model, prose):
    text = prose + "\nI saw Mr. Finch and Dr. J. Wren today. No. They did not wave.\n"
    lines = real_lines(model.card, text, random.Random(0))
    assert {"I saw Mr. Finch and Dr. J. Wren today.", "No. They did not wave."} < {line.text for line in lines}
    assert all((line.before + line.text + line.after).strip("…") in text for line in lines)


def open_quiz(window):
    window.key("ctrl+u", "return")
    return window.ui.quiz


def next_question(window, table):
    window.until(lambda: not table.is_waiting)
    table.seconds += 1  # as if people had looked at it
    return table.quiz.open


def test_a_newcomer_plays_with_shakespeare_at_once_and_a_made_up_line_falls(open_window, monkeypatch):
    monkeypatch.setattr(dealing, "SUGGESTIONS", 6)
    monkeypatch.setattr("galton.app.games.table.Options", lambda: Options(seed=4))
    window = open_window(model_store.find("shakespeare"))
    table = open_quiz(window).table
    while (question := next_question(window, table)).is_real:
        assert re.search(rf"(?m)^{re.escape(question.line.text)}$", Source.shakespeare().text)
        window.key("left")
        table.seconds += 1
        window.key("space")
    assert np.ptp(table.scene.focus.odds) < 1e-9
    window.key("m", "space")  # the second key comes too soon, and skips nothing
    assert table.quiz.scores() == {"You": len(table.quiz.questions)}
    assert table.falling
    window.until(lambda: not table.scene.replaying)
    assert table.scene.replayed == len(question.line.drops)
    window.key("escape", "ctrl+u", "return")
    assert window.ui.quiz.table.quiz.open is question


def test_teams_play_with_a_saved_model_once_they_have_given_its_text(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(screen, "JobQueue", ThreadedQueue)
    real = invented("verse", 200, plain=False)
    (tmp_path / "poems.txt").write_text("\n".join(real), encoding="utf-8")
    galton.train("\n".join(real), steps=1, layers=1, width=16, context=32, lines=False).save(tmp_path / "m.safetensors")
    stand_in(monkeypatch, invented("verse", 200, plain=True))
    window = open_window(tmp_path / "m.safetensors")
    quiz = open_quiz(window)
    window.drop(model_store.SAMPLE)
    window.until(lambda: window.message)
    assert (window.message.text, quiz.table) == ("sample.txt isn't the text that m learned. Choose another file.", None)
    window.drop(tmp_path / "poems.txt")
    window.until(lambda: quiz.table)
    table = quiz.table
    window.click("2 teams")
    while question := next_question(window, table):
        right, wrong = ("r", "m") if question.is_real else ("m", "r")
        window.key(right, "backspace", *((right, wrong) if table.quiz.turn == "Team 2" else (wrong, right)))
        assert not question.revealed
        window.key("page down")
        table.seconds += 1
        window.key("page down")
    assert table.quiz.scores() == {"Team 1": 0, "Team 2": 10}
    window.until(lambda: not window.window.busy)
    window.click("Play again")
    assert table.quiz.scores() == {"Team 1": 0, "Team 2": 0}
