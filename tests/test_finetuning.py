"""Starting from a trained model: which one, and how it is carried over to a new text."""

import pytest

import galton
from galton.training_run import begin
from galton_model.training.options import TrainOptions
from quick_training import quick_training  # noqa: F401


def test_a_small_text_starts_warm_and_ends_better_than_from_scratch(cli, text_file):
    (warm,), (cold,) = (cli(f"train --json --steps 6 {start}", text_file).records for start in ("", "--from scratch"))
    assert (warm["from"], cold["from"]) == ("prose", "scratch")
    assert warm["loss"] < cold["loss"] - 0.5


@pytest.mark.parametrize(
    "text",
    [
        "Il pleuvait depuis le matin, et personne ne voulait sortir de la maison. Ma sœur lisait près de la fenêtre. ",
        "Es regnete seit dem Morgen, und niemand wollte aus dem Haus gehen. Meine Schwester saß am Fenster und las. ",
        "С утра шёл дождь, и никто не хотел выходить из дома. Моя сестра сидела у окна и читала старую книгу. ",
    ],
    ids=["French", "German", "Russian"],
)
def test_another_language_starts_from_the_base_that_knows_it(text):
    assert begin(text, TrainOptions(steps=1)).plan.start.name == "europe"


def test_the_alphabet_grows_and_old_characters_keep_their_meaning(model):
    training = begin("Съешь же ещё этих мягких булок, да выпей чаю.\n" * 9, TrainOptions(steps=20), model)
    old, new = model.probabilities("Lamp li"), training.best.probabilities("Lamp li")
    assert training.card.alphabet.characters.startswith(model.card.alphabet.characters)
    assert new["v"] / new["k"] == pytest.approx(old["v"] / old["k"], rel=1e-3)
    list(training.run())
    assert "а" <= next(iter(training.best.probabilities("Съешь же ещё эт"))) <= "я"


def test_one_accent_in_a_text_does_not_spread_to_every_e(prose):
    model = galton.train(prose[:600] + " A café.", steps=1)
    assert "é" not in galton.write(model, 300, seed=1)


def test_carrying_on_gets_fresh_batches(model, prose):
    first, second = (
        begin(prose, TrainOptions(steps=1), start) for start in (model, galton.train(prose, model, steps=30))
    )
    assert first.card.steps != second.card.steps
    assert first.random.random() != second.random.random()


def test_the_new_items_of_a_grown_list_are_learned(prose):
    words = sorted(set(prose.split()))[::3]
    before = galton.train("\n".join(words), "scratch", lines=True, steps=150)
    new = [f"{first}{second}zok" for first in "jkvy" for second in "vkjy"]
    after = galton.train("\n".join(sorted(words + new)), before, lines=True)
    assert after.probabilities("vkzo")["k"] > 0.3
    assert any(item.endswith("zok") for item in galton.write(after, 2000, seed=1).split())


def test_a_base_starts_out_unlikely_to_write_a_script_that_the_text_lacks():
    text = "Le gardien monte l'escalier, et il allume la lampe avant la nuit. " * 300
    before, after = galton.load("europe"), begin(text, TrainOptions(steps=1), "europe").best
    assert after.probabilities("Il ")["в"] < before.probabilities("Il ")["в"] / 20


def test_the_english_base_finishes_a_name_that_it_has_just_read():
    assert galton.load("prose").probabilities('The dog was called Wimzo. "Come here, Wim')["z"] > 0.9
