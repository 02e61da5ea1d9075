"""Chats from any app and in any language give the same lines."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import documents as make
import galton
from documents import CHAT, write


@pytest.mark.parametrize(
    "stamp",
    [
        "01.03.24, 13:47",
        "2024-03-01, 1:47 p. m.",
        "1/3/2024 13:47",
        "1.3.2024 klo 13.47",
        "2024/3/1 下午1:47",
        "2024. 3. 1. 오후 1:47",
        "2024-03-01 13 h 47",
        "1.03.24 г., 13:47 ч.",
        "١\u200f/٣\u200f/٢٠٢٤، ١:٤٧ م",
        "13:47, 01/03/2024",
    ],
)
def test_whatsapp_is_read_in_any_date_style(stamp):
    for export in (make.android(f"{stamp} - "), make.iphone(f"[{stamp}] ")):
        assert galton.read(write("chat.txt", export)).text == CHAT


def test_a_speaker_is_chosen_by_any_part_of_the_name_across_files(cli, refused):
    write("a.txt", make.android())
    write("b.txt", "3/1/24, 1:47 - Tom Hale: hello\n")
    assert cli("read a.txt b.txt --speaker reed").out == "Tom Reed: Yes: at six. Wait for me\n"
    assert "The speakers are Tom Reed and Tom Hale" in refused("read a.txt b.txt --speaker tom")
    assert "The speakers are Zoé and Tom Reed" in refused("read a.txt --speaker Ann")
    assert "--column applies to a table" in refused("read a.txt --column text")


@given(
    st.lists(
        st.tuples(st.sampled_from(["Zoé", "王伟"]), st.text("a1 :,\"'é😀-/", max_size=30).map("a{}z".format)),
        min_size=2,
        max_size=5,
    )
)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_every_export_of_a_chat_gives_the_same_lines(said):
    messages = [{"from": name, "from_id": "", "text": words} for name, words in said]
    whatsapp = write("chat.txt", "".join(f"3/1/24, 1:47 - {name}: {words}\n" for name, words in said))
    telegram = write("result.json", json.dumps({"messages": messages}))
    assert galton.read(whatsapp).text == galton.read(telegram).text
    assert galton.read(whatsapp).text.count("\n") == len(said)


@pytest.mark.parametrize("flag", ["is_unsent", "isUnsent"])
def test_a_message_that_was_taken_back_is_left_out(flag):
    messages = [
        {"sender_name": "Zoe", "timestamp_ms": 2, "content": "I never liked him", flag: True},
        {"sender_name": "Zoe", "timestamp_ms": 1, "content": "Hello", flag: False},
    ]
    assert galton.read(write("message_1.json", json.dumps({"messages": messages}))).text == "Zoe: Hello\n"
