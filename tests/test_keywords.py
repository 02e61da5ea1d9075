"""The typed keywords follow from the declared options. After changing those, GALTON_NEW_KEYWORDS=1 writes them anew."""

import os
from annotationlib import type_repr
from dataclasses import fields
from pathlib import Path

import pytest

import galton
from galton import keywords
from galton.export.poster.design import Design
from galton.writing.options import Options
from galton_model.text.reading import ReadOptions
from galton_model.training.options import TrainOptions

HEAD = '''"""The keywords of Galton's functions, for editors and type checkers.

tests/test_keywords.py writes this file from the options' declarations. Change those, not this.
"""

from pathlib import Path
from typing import TypedDict
'''


def typed_dict(name, bases, doc, declared=()):
    lines = ["", "", f"class {name}({bases}, total=False):", f'    """{doc}"""']
    if declared:
        lines.append("")
    for field in declared:
        takes_files = field.metadata.get("choice", {}).get("suffixes")
        lines.append(f"    {field.name}: {type_repr(field.type)}{' | Path' if takes_files else ''}")
    return "\n".join(lines) + "\n"


def source():
    style, *looks = fields(Design)
    return HEAD + "".join(
        [
            typed_dict("WritingKeywords", "TypedDict", "The fields of `Options`.", fields(Options)),
            typed_dict("ReadingKeywords", "TypedDict", "The fields of `ReadOptions`.", fields(ReadOptions)),
            typed_dict("TrainingKeywords", "TypedDict", "The fields of `TrainOptions`.", fields(TrainOptions)),
            typed_dict("LookKeywords", "TypedDict", "The fields of `Design`, apart from its style.", looks),
            typed_dict("DesignKeywords", "LookKeywords", "The fields of `Design`.", [style]),
            typed_dict("TrainKeywords", "TrainingKeywords, ReadingKeywords", "What `galton.train` takes."),
            typed_dict(
                "PosterKeywords", "WritingKeywords, LookKeywords, ReadingKeywords", "What `galton.poster` takes."
            ),
        ]
    )


def test_the_keywords_are_those_of_the_declarations():
    file = Path(keywords.__file__)
    if os.environ.get("GALTON_NEW_KEYWORDS"):
        file.write_text(source(), encoding="utf-8", newline="\n")
    assert file.read_text(encoding="utf-8") == source(), "Run the tests once with GALTON_NEW_KEYWORDS=1."


@pytest.mark.parametrize(
    "call",
    [
        lambda: galton.write("names", temprature=1),
        lambda: galton.train("A text. " * 20, stepz=1),
        lambda: galton.poster(text="Hello", fount="sans"),
        lambda: galton.read("a.txt", colum="text"),
    ],
)
def test_a_misspelt_keyword_gets_the_right_ones(call):
    with pytest.raises(galton.Mistake, match="An option must be one of"):
        call()
