"""Answering a message, by command and from Python."""

import random
from dataclasses import replace

import pytest

import galton
from galton.writing.chat import Message, replies, speakers
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.text.speakers import speakers_in

ANSWERS = {"tea?": "yes with milk", "walk?": "too wet out"}
NAMES = ["Ada", "Bo Li"]


def chat_text():
    chance = random.Random(0)
    lines = []
    for _ in range(150):
        asker, answerer = chance.sample(NAMES, 2)
        question = chance.choice(list(ANSWERS))
        lines += [f"{asker}: {question}", f"{answerer}: {ANSWERS[question]}"]
    return "\n".join(lines)


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    model = galton.train(chat_text(), "scratch", steps=120, layers=1, width=32, context=64)
    return model.save(tmp_path_factory.mktemp("chat") / "chat.safetensors")


@pytest.mark.parametrize("question", ANSWERS)
def test_the_chosen_person_answers_what_was_said_with_one_message(cli, chat, question):
    result = cli(f"reply {question} --speaker bo --temperature 0.3 --json --seed 1 -m", chat)
    assert result.records == [{"speaker": "Bo Li", "text": ANSWERS[question]}]


def test_no_label_gets_into_a_message_however_wild(chat):
    answers = galton.reply(chat, "tea?\nAda: walk?", count=12, seed=1, temperature=2)
    assert len({answer.text for answer in answers}) == 12
    assert not any("\n" in answer.text or "Ada:" in answer.text or "Bo Li:" in answer.text for answer in answers)
    assert all("".join(drop.character for drop in answer.drops) == answer.text for answer in answers)


def test_left_to_themselves_they_take_turns(chat):
    writer = writer_for(galton.load(chat), Options(seed=1))
    history = [Message("Ada", "tea?")]
    for _ in range(3):
        history += replies(writer, history)
    assert [message.speaker for message in history] == NAMES * 2


def test_a_file_that_names_no_speakers_is_asked_for_them(chat):
    model = galton.load(chat)
    older = replace(model, card=replace(model.card, speakers=None))
    assert sorted(speakers(writer_for(older, Options()))) == sorted(model.card.speakers) == NAMES


def test_only_a_chat_has_speakers(prose):
    assert speakers_in(prose) == ()
    assert speakers_in("Note: one\nWarning: two\nTip: three\n") == ()


def test_a_large_group_has_its_busiest_speakers():
    assert len(speakers_in("".join(f"Person {number % 25}: hello\n" for number in range(200)))) == 12


def test_a_beginning_stays_within_one_message(chat):
    (answer,) = galton.reply(chat, "tea?", prompt="yes\n", seed=1)
    assert answer.text.startswith("yes ")
    assert all(each.text.startswith("Ada: ") for each in galton.suggest(chat, 1, prompt="Ada", seed=1, temperature=1.5))


def test_a_wrong_model_or_name_gets_one_line(refused, chat):
    assert "didn't learn a chat" in refused("reply hello -m shakespeare")
    assert "Ada" in refused("reply hello --speaker Zed -m", chat)
