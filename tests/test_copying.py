"""Finding how much of some writing was copied from a text."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from galton import training_run
from galton_model.text.copying import RUN, copied
from quick_training import CLOSING_LENGTH, TINY, quick_training  # noqa: F401


def test_training_ends_with_a_sample_and_the_share_that_was_copied(cli, text_file, monkeypatch):
    monkeypatch.setattr(training_run, "CLOSING_LENGTH", CLOSING_LENGTH)
    Path("song.txt").write_text("Row, row, row your boat, gently down the stream.\n" * 40, encoding="utf-8")
    assert cli("train song.txt --steps 100 --width 32 --json").records[0]["copied"] > 0.8
    assert "gently down" in cli("train song.txt --steps 1 --from song").out
    assert cli(f"train diary.txt --steps 1 {TINY} --json").records[0]["copied"] == 0


@given(st.lists(st.tuples(st.integers(0, 500), st.integers(0, 70)), max_size=5))
def test_copying_is_found_wherever_a_run_stands_in_the_text(prose, cuts):
    text = prose[:600]
    writing = "".join(text[start : start + length] for start, length in cuts)
    runs = [start for start in range(len(writing) - RUN + 1) if writing[start : start + RUN] in text]
    assert copied(writing, text).tolist() == [
        any(0 <= at - start < RUN for start in runs) for at in range(len(writing))
    ]
