"""`galton eval` agrees with training and with the writer."""

import math

import pytest

from galton_model.text.cleaning import clean
from quick_training import quick_training  # noqa: F401


def test_eval_on_the_held_out_end_agrees_with_training(cli, prose, tmp_path):
    (tmp_path / "all.txt").write_text(prose, encoding="utf-8")
    (tmp_path / "end.txt").write_text(prose[-len(prose) // 5 :], encoding="utf-8")
    (run,) = cli("train all.txt --json --steps 60 --holdout 0.2 --from scratch").records
    (scored,) = cli("eval end.txt --json -m all").records
    assert scored["loss"] == pytest.approx(run["loss"], abs=0.05)
    assert scored["bits"] == pytest.approx(scored["loss"] / math.log(2))
    assert cli("eval end.txt --json -m all --window 1").records[0]["loss"] > scored["loss"] + 0.1


def test_eval_is_the_mean_surprise_of_the_writer(cli, model, model_file, prose, tmp_path):
    text = clean(prose[500:600])
    (tmp_path / "part.txt").write_text("Ж" + text, encoding="utf-8")
    (scored,) = cli("eval part.txt --json -m", model_file).records
    surprises = [-math.log(model.probabilities(text[:place])[text[place]]) for place in range(len(text))]
    assert (scored["characters"], scored["unknown"]) == (len(text), 1)
    assert scored["loss"] == pytest.approx(sum(surprises) / len(text), abs=1e-4)
