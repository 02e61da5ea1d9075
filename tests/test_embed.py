"""What the filler's vectors know of lines and of characters."""

from pathlib import Path

from PIL import Image

import galton
from galton_model.linear_probe import character_vectors


def test_embed_maps_lines_and_tells_their_labels_apart(cli, prose):
    lines = [line for line in prose.splitlines() if line][1:]
    labelled = (f"{line}\t{'weather' if 'Lamp lit' in line else 'story'}\n" for line in lines)
    Path("log.tsv").write_text("".join(labelled), encoding="utf-8")
    (found,) = cli("embed log.tsv --json").records
    assert found["lines"] == len(lines)
    assert found["accuracy"] > 0.95 > 0.6 > found["majority"]
    assert cli("embed log.tsv --character e").out.endswith("log-map-2.png\n")
    with Image.open(found["map"]) as picture:
        assert len(picture.getcolors(10**6)) > 100


def test_the_same_character_lands_at_different_points_in_different_words():
    filler = galton.load("blanks")
    text = "he said that the cat sat. he said that the cat sat. it was a great beast"
    cat, again, beast = character_vectors(filler.transformer, filler.card.alphabet, text, [18, 44, 69])
    assert 1 > cat @ again > cat @ beast + 0.05
