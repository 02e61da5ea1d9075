"""A list is recognised as a list, and starts from whatever suits its items."""

import textwrap
from itertools import product

import pytest

import galton
from galton import model_store
from galton.training_run import begin
from galton_model.text.lists import is_list
from galton_model.training.options import TrainOptions
from quick_training import TINY

TOWNS = "".join(
    f"{start}{end}\n"
    for start, end in product(("Ask", "Brin", "Cul", "Dun", "Esk", "Fol"), ("by", "thorpe", "wick", "mere", "holt"))
)
DISHES = """\
Onion Soup
Baked Trout with Brown Butter
Plum and Walnut Tart
Cold Beef with Mustard
Green Beans in Garlic
Seed Cake
Mutton Stew with Pearl Barley
Devilled Eggs
Apple Snow
Roast Duck with Bitter Oranges
Bread and Butter Pudding
Potted Shrimps on Toast
"""
JOKES = """\
My kite business never got off the ground.
Why did the candle leave early? It was burnt out.
I would tell you about my well, but it is too deep.
The baker's will was half baked.
I took up fencing, and now the neighbours want it back.
What does a lazy clock do? Nothing, for hours!
My lamp and I had a falling out, and I made light of it.
The moth left no forwarding address.
I bought a book on patience, and it still has not come.
Our choir has a key problem.
A snail sold his house and felt sluggish.
"""
VERSE = """\
The gate is swinging in the rain,
The dog has lost his bone;
I take the path along the drain
And walk to town alone.
The baker has put out his light,
The inn has barred its door,
And all the boats are in tonight
That never were before.
I count the windows, one by one.
I count the chimneys too,
And when the counting all is done
I start to think of you.
"""
SUBTITLES = """\
Who left the gate open?
Not me.
You were the last one in.
Yes, but I shut it.
Then where is the goat?
Oh no.
Get your boots.
It's dark out there!
Take the lamp.
Okay, I'm going.
Thanks.
"""


def each_line(text, form):
    return "".join(form.format(line=line, number=number) + "\n" for number, line in enumerate(text.splitlines(), 1))


LISTS = {
    "towns": TOWNS,
    "towns in groups": TOWNS.replace("holt\n", "holt\n\n"),
    "a long list that repeats": TOWNS * 500,
    "dishes": DISHES,
    "in small letters": DISHES.lower(),
    "with bullets": each_line(DISHES, "- {line}"),
    "spaced as Word does": each_line(DISHES, "{line}\n"),
    "jokes": JOKES,
    "numbered jokes": each_line(JOKES, "{number}. {line}"),
}
SAMPLE = model_store.SAMPLE.read_text(encoding="utf-8")
OTHER_TEXTS = {
    "nothing": "",
    "one long line": "word " * 20_000,
    "paragraphs": SAMPLE,
    "wrapped prose": textwrap.fill(SAMPLE, 70),
    "verse": VERSE,
    "verse without stops": VERSE.translate(str.maketrans("", "", ",;.")),
    "stanzas": DISHES.replace("Cold", "\nCold").replace("Mutton", "\nMutton"),
    "a chat": each_line(JOKES, "Ann: {line}") + each_line(SUBTITLES, "Bo: {line}"),
    "a play": each_line(JOKES, "FOOL:\n{line}\n"),
    "a log": each_line(JOKES, "2024-03-{number:02} {line}"),
    "subtitles": SUBTITLES,
    "code": each_line(TOWNS, "{line} = visit({number})"),
}


@pytest.mark.parametrize("name", LISTS | OTHER_TEXTS)
def test_lists_are_told_from_other_texts(name):
    assert is_list((LISTS | OTHER_TEXTS)[name]) == (name in LISTS)


def test_a_list_is_learned_as_one_unless_the_user_says(cli, tmp_path, text_file):
    (tmp_path / "towns.txt").write_text(TOWNS, encoding="utf-8")
    runs = [
        cli(f"train --json --steps 1 {TINY} {words}")
        for words in ("towns.txt", "towns.txt --no-lines", "diary.txt", "diary.txt --lines")
    ]
    assert [run.records[0]["lines"] for run in runs] == [True, False, False, True]
    assert ["as a list" in run.err for run in runs] == [True, False, False, False]


def test_carrying_on_keeps_the_kind_of_any_model_but_a_base(model):
    with pytest.warns(UserWarning, match="as a list"):
        towns = galton.train(TOWNS, steps=1, width=8)
    assert begin(VERSE, TrainOptions(steps=1), towns).card.lines
    assert not begin(VERSE, TrainOptions(steps=1, lines=False), towns).card.lines
    assert not begin(TOWNS, TrainOptions(steps=1), model).card.lines
    assert begin(TOWNS, TrainOptions(steps=1), "prose").card.lines


def test_phrases_start_from_a_base_and_invented_names_from_scratch():
    assert begin(DISHES, TrainOptions(steps=1)).plan.start.name == "prose"
    assert begin(TOWNS, TrainOptions(steps=1)).plan.start is None
