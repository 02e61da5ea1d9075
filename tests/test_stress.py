"""Rough handling. docs/measurements.md says how to run these for much longer."""

import contextlib
import json
import multiprocessing
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors
import safetensors.torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import galton
from galton import shelf
from galton.app.panels.chooser import Chooser
from galton.app.settings import Settings
from galton.cli.commands import run
from galton_model.card import read_card

EVENTS, KILLS = int(os.environ.get("GALTON_EVENTS", 1500)), int(os.environ.get("GALTON_KILLS", 2))
SAVED = Path(__file__).with_name("saved")
KEYS = [
    *"g12345rpbnextmociwhs/=-",
    *["space", "left", "right", "up", "down", "tab", "return", "escape", "backspace", "f12"],
]
KEYS += ["ctrl+z", "ctrl+s", "ctrl+o", "ctrl+c", "ctrl+v", "shift+tab"]

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(max_size=3), values, max_size=3),
    max_leaves=4,
)
fuzzing = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])


def test_random_events_break_nothing(open_window, model_file, text_file, home, tmp_path):
    (home / "models").mkdir(parents=True)
    window, chance = open_window(shutil.copy(model_file, home / "models" / "own.safetensors")), random.Random(0)
    files = [text_file, tmp_path / "missing.txt", SAVED / "poster-1.svg", model_file, *shelf.bundled().values()]
    while window.events < EVENTS:
        desk = window.desk
        area, controls = desk.widgets.canvas.area, desk.widgets.controls.all
        anywhere = chance.uniform(-9, area.width + 9), chance.uniform(-9, area.height + 9)
        desk.set_gallery(tmp_path)
        if not desk.folder.is_relative_to(tmp_path):  # keep the file chooser at home
            desk.folder = tmp_path
            desk.show(None if isinstance(desk.panel, Chooser) else desk.panel)
        if len(desk.saving.waiting) > 1:
            desk.saving.close(finish=False)
        match chance.choices(range(7), (1, 1, 25, 10, 4, 8, 50))[0]:
            case 0:
                window.window.native.size = chance.randrange(640, 1500), chance.randrange(420, 900)
            case 1:
                window.drop(chance.choice(files))
            case 2:
                box = chance.choice(controls).box
                window.click((chance.uniform(box.left, box.right), chance.uniform(box.top, box.bottom)), anywhere)
            case 3:
                window.point(anywhere)
            case 4:
                window.type(chance.choice(["a", "7", "\0", "é\u0301", "_", "龍"]))
            case 5:
                window.play(0.9, fps=3)
            case _:
                window.key(chance.choice(KEYS))
        page, waves = window.toy.player.page, window.toy.scene.waves
        assert 0 <= page.written <= page.launched <= len(page.drops)
        assert page.written <= page.reached <= len(page.drops)
        assert sum(len(wave.drops) - wave.balls.landed for wave in waves) == page.launched - page.written
    window.desk.saving.close(finish=False)
    window.desk.close()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("attempt", range(KILLS))
def test_a_kill_at_any_moment_damages_no_file(text_file, attempt):
    output, command = [
        ("old.safetensors", "train diary.txt --steps 4"),
        ("old.mp4", "render --mode pairs --size 640x360 --seconds 6"),
    ][attempt % 2]
    Path(output).write_bytes(b"precious")
    with subprocess.Popen([sys.executable, "-m", "galton", *command.split(), "--force", "-o", output]) as process:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(random.Random(attempt).uniform(0.3, 2.6))
        process.kill()
    if (data := Path(output).read_bytes()) != b"precious":
        assert b"moov" in data if attempt % 2 else galton.load(output).card.steps


def test_two_copies_at_once_keep_both_models(text_file):
    command = [sys.executable, "-m", "galton", "train", "diary.txt", "--steps", "2", "--width", "8"]
    copies = [subprocess.Popen(command) for _ in range(2)]
    assert [copy.wait() for copy in copies] == [0, 0]
    assert sorted(shelf.own()) == ["diary", "diary-2"]


def test_two_windows_keep_each_others_settings():
    first, second = Settings(), Settings()
    first.remember(calm=True)
    second.remember(theme="paper")
    first.save()
    second.save()
    assert (Settings()["calm"], Settings()["theme"]) == (True, "paper")


def mangled(data, fields):
    """The same JSON with one value, at any depth, replaced."""
    key = data.draw(st.sampled_from(sorted(fields)))
    deeper = isinstance(fields[key], dict) and data.draw(st.integers(0, 5))
    return fields | {key: mangled(data, fields[key]) if deeper else data.draw(anything)}


def works_or_says_one_line(capsys, command):
    status = run(command.split())
    assert status == 0 or len(capsys.readouterr().err.splitlines()) == 1
    capsys.readouterr()


@fuzzing
@given(st.data())
def test_a_model_with_any_metadata_loads_or_gets_one_line(capsys, data):
    with safetensors.safe_open(SAVED / "model-1.safetensors", "pt") as file:
        metadata = {"galton": json.dumps(mangled(data, json.loads(file.metadata()["galton"])))}
    Path("m").write_bytes(safetensors.torch.save(safetensors.torch.load_file(SAVED / "model-1.safetensors"), metadata))
    for command in ("info m", "generate -m m --length 3"):
        works_or_says_one_line(capsys, command)


@settings(fuzzing, max_examples=80)
@given(st.data())
def test_a_poster_with_any_metadata_is_drawn_or_gets_one_line(capsys, data):
    start, rest = (SAVED / "poster-1.svg").read_text(encoding="utf-8").split('<metadata id="galton">')
    fields = mangled(data, json.loads(rest.partition("</metadata>")[0]))
    text = json.dumps(fields).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    Path("a.svg").write_text(f'{start}<metadata id="galton">{text}</metadata></svg>', encoding="utf-8")
    shutil.copy(SAVED / "model-1.safetensors", "m")
    for command in ("info a.svg", "render --from a.svg -m m -o b.svg --force"):
        works_or_says_one_line(capsys, command)


@fuzzing
@given(st.data())
def test_any_settings_give_usable_values(home, data):
    home.mkdir(exist_ok=True)
    usual = json.loads((SAVED / "settings-1.json").read_bytes())
    (home / "settings.json").write_text(json.dumps(mangled(data, usual)), encoding="utf-8")
    found = Settings()
    assert all(isinstance(found[name], type(value) | int) for name, value in usual.items() if name != "format")
    assert 0 <= found["temperature"] <= 2


def test_the_saved_examples_of_each_format_still_open(cli, home):
    model = galton.load(SAVED / "model-1.safetensors")
    assert galton.write(model, 40, seed=1) == "Aver fishe wens harn the nine a shorth o"
    assert read_card(SAVED / "model-1.safetensors").loss == pytest.approx(1.8061, abs=1e-3)
    for poster in ("poster-1.svg", "poster-1.png"):
        assert cli(f"render -o {poster} --from", SAVED / poster, "-m", SAVED / "model-1.safetensors").status == 0
    home.mkdir()
    shutil.copy(SAVED / "settings-1.json", home / "settings.json")
    stored = json.loads((SAVED / "settings-1.json").read_bytes())
    assert {"format": 1} | {name: Settings()[name] for name in stored.keys() - {"format"}} == stored
