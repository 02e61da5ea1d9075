"""CSV and JSON are read as one kind of table, in which the prose and the speaker are found."""

import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import galton
from documents import CHAT, MORE, PROSE, SAID, write


def as_csv(records, delimiter=","):
    writer = csv.DictWriter(text := io.StringIO(), list(records[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def in_each_form(records):
    return [
        write("a.csv", as_csv(records)),
        write("b.csv", as_csv(records, ";")),
        write("c.tsv", as_csv(records, "\t")),
        write("d.json", json.dumps({"data": {"items": records}})),
        write("e.jsonl", "\n".join(map(json.dumps, records))),
    ]


@given(st.lists(st.text("ab ,;\"'é", max_size=20).map("Then {} it rained".format), min_size=2, max_size=6))
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_every_form_of_a_table_gives_its_prose(texts):
    records = [{"id": number, "text": text, "likes": 3} for number, text in enumerate(texts)]
    for file in in_each_form(records):
        assert galton.read(file).text == "".join(f"{text}\n" for text in texts)


def test_a_table_of_messages_is_a_chat():
    records = [{"Author": name, "Date": "2024-03-01", "Content": words} for name, words in SAID * 2]
    for file in in_each_form(records):
        assert galton.read(file).text == CHAT * 2
        assert galton.read(file, speaker="tom").text == "Tom Reed: Yes: at six. Wait for me\n" * 2
        assert galton.read(file, column="content").text == "".join(f"{words}\n" for _, words in SAID * 2)


def test_a_table_of_quotations_gives_them_without_their_authors():
    for file in in_each_form([{"quote": PROSE, "author": "Zoé"}, {"quote": MORE, "author": "Tom"}]):
        assert galton.read(file).text == f"{PROSE}\n{MORE}\n"
        assert galton.read(file, speaker="Tom").text == f"Tom: {MORE}\n"


@pytest.mark.parametrize(
    "document",
    [
        [PROSE, MORE],
        {"2024-03-01": PROSE, "2024-03-02": MORE},
        {"title": "Log", "days": [{"pages": [{"words": PROSE}]}, {"pages": [{"words": MORE}]}]},
        [{"text": text, "spans": [{"text": text}]} for text in (PROSE, MORE)],
    ],
    ids=["strings", "by date", "nested", "repeated inside"],
)
def test_the_prose_is_found_wherever_the_json_keeps_it(document):
    assert galton.read(write("log.json", json.dumps(document))).text == f"{PROSE}\n{MORE}\n"


@pytest.mark.parametrize(
    ("name", "content"), [("sizes.json", '{"width": 3}\n'), ("feed.xml", "<a>Rain</a>\n"), ("dump.txt", '{"a": 1}\n')]
)
def test_a_structured_file_that_is_not_understood_is_never_learned_in_silence(cli, name, content):
    result = cli("read", write(f"notes/{name}", content))
    assert result.out == content
    assert "markup too" in result.err
    write("notes/a.txt", MORE)
    result = cli("read notes")
    assert result.out == f"{MORE}\n"
    assert f"({name}): data or markup" in result.err
