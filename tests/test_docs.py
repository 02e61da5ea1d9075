"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from quick_training import quick_training  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) >= 4
    exec("\n".join(examples), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


BRIEFLY = ("--steps", "1", "--batch", "256")
COMMANDS = [
    command
    for page in PAGES
    for command in re.findall(r"(?m)^    (?:\.venv/bin/)?galton (.*)$", page.read_text(encoding="utf-8"))
]


def test_the_commands_run_as_written(cli, prose):
    """Each is run in turn, in a folder with the files that the pages speak of. Only training is cut short."""
    shutil.copytree(ROOT / "assets", "assets", ignore=shutil.ignore_patterns("models"))
    for name in ("my.txt", "lines.txt", "assets/sample.txt"):
        Path(name).write_text(prose[:2000], encoding="utf-8")
    Path("pairs.tsv").write_text("one\tuno\n" * 30, encoding="utf-8")
    cli("render -o art.png --size A5 --length 5")
    assert len(COMMANDS) > 10
    for command in COMMANDS:
        words = shlex.split(command)
        assert cli("", *words, *(BRIEFLY if words[0] == "train" else ())).status == 0, command
