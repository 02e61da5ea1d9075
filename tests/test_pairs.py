"""Files of two columns, as people save them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton_model.text.pairs import columns, read_pairs

PAIRS = [("thé, s'il vous plaît", "tea, please"), ('le "café"', "the café"), ("déjà", "already; by now")]
SHEETS = {
    "utf-8": ["thé, s'il vous plaît\ttea, please", 'le "café"\tthe café', "déjà\talready; by now"],
    "utf-8-sig": [
        "Input,Output",
        '"thé, s\'il vous plaît","tea, please"',
        "",
        '"le ""café""",the café',
        ",",
        "déjà,already; by now",
    ],
    "cp1252": ["sep=;", "thé, s'il vous plaît;tea, please;", '"le ""café""";the café;', 'déjà;"already; by now";'],
    "utf-16": [
        "French\tEnglish",
        '"thé, s\'il vous plaît"\ttea, please',
        '"le ""café"""\tthe café',
        "déjà\talready; by now",
    ],
}


@pytest.mark.parametrize("way", SHEETS)
def test_pair_files_as_people_save_them(way):
    Path("pairs.txt").write_bytes("\r\n".join(SHEETS[way]).encode(way))
    assert read_pairs([Path("pairs.txt")]).text == "".join(f"{source}\t{target}\n" for source, target in PAIRS)


def test_a_row_of_three_columns_is_named_as_such():
    with pytest.raises(galton.Mistake, match="Line 1 of the text has 3 columns"):
        columns("1,one,uno\n2,two,dos\n")


@given(st.text('ab"\t,; \n', max_size=40))
def test_any_table_gives_pairs_or_names_a_line(text):
    try:
        assert all(source and target and "\t" not in source + target for source, target in columns(text))
    except galton.Mistake as mistake:
        assert str(mistake).startswith("Line ")


@pytest.mark.parametrize(
    "table",
    [
        "label,text\nsea,A wave,\n",
        "Text,Label\nA wave,sea\n",
        "target;source\nsea;A wave",
        "id,date,label,note,text\n7,May,sea,,A wave",
        "My sentences,\n,\nlabel,text\nsea,A wave",
    ],
)
def test_the_headings_decide_which_column_is_which(table):
    assert columns(table) == [("A wave", "sea")]
