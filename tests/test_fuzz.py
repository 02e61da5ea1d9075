"""Whatever is in a file, it is read or gets one line, in little memory. GALTON_CASES asks for more cases."""

import io
import json
import os
import shutil
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest
import safetensors
import safetensors.torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from documents import encoded, zipped
from galton import model_store
from galton.app.settings import Settings
from galton.export.poster.artwork import read_artwork
from samples import KINDS

SAVED = Path(__file__).with_name("saved")
MODEL = SAVED / "model-1.safetensors"
SPARE_BYTES = 300 * 2**20
MODEL_COMMANDS = "info m", "generate -m m --length 3", "generate -m m --length 3 --mode pairs"
POSTER_COMMANDS = "info a.svg", "render --from a.svg -m m -o b.svg --force"
THEME_COMMAND = "render --theme theme.toml --mode bell --length 1 -o c.svg --force"
PAIRS_COMMANDS = "eval pairs.csv -m numbers", "eval pairs.csv -m numbers --mode pairs"

fuzzing = settings(
    max_examples=int(os.environ.get("GALTON_CASES", 40)), suppress_health_check=[HealthCheck.function_scoped_fixture]
)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from([24, 1024, 2**17]) | st.floats() | st.text(max_size=5),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(max_size=3), values, max_size=3),
    max_leaves=4,
)


@pytest.fixture(autouse=True)
def little_memory(cli):
    """Only Linux holds a process to such a limit."""
    if sys.platform != "linux":
        yield
        return
    import resource

    cli("render -o warm.svg --length 1")  # so that the libraries are loaded
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text(encoding="utf-8").splitlines())
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (int(status["VmData"].split()[0]) * 1024 + SPARE_BYTES, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, before)


@pytest.fixture
def copes(cli):
    """Some damage is harmless and some is not, so each test must see files read as well as files refused."""
    statuses = set()

    def check(*commands):
        for command in commands:
            result = cli(command)
            statuses.add(result.status)
            assert result.status == 0 or len(result.err.splitlines()) == 1
            assert "enough memory" not in result.err
            assert not {c for c in result.out + result.err if unicodedata.category(c) in ("Cc", "Cs")} - {*"\n\t"}

    yield check
    assert statuses == {0, 1}


def test_the_undamaged_files_are_read(cli):
    """So that refusing everything is no way to pass the rest."""
    shutil.copy(MODEL, "m")
    shutil.copy(SAVED / "poster-1.svg", "a.svg")
    shutil.copy(model_store.ASSETS / "themes" / "paper.toml", "theme.toml")
    Path("pairs.csv").write_bytes(b'"two",dos\r\nten,"diez"\r\n')
    for command in (*MODEL_COMMANDS, *POSTER_COMMANDS, THEME_COMMAND, *PAIRS_COMMANDS):
        assert cli(command).status == 0, command


def mangled(data, fields):
    """The same JSON with one value, at any depth, replaced."""
    key = data.draw(st.sampled_from(sorted(fields)))
    deeper = isinstance(fields[key], dict) and data.draw(st.integers(0, 5))
    return fields | {key: mangled(data, fields[key]) if deeper else data.draw(anything)}


def damaged(data, whole, within=None):
    """The same bytes with a stretch replaced, repeated or cut off."""
    start = data.draw(st.integers(0, min(within or len(whole), len(whole))))
    patch = data.draw(st.binary(max_size=8) | st.text('"\t,;\n[]{}<>/9.-e\\', max_size=8).map(str.encode))
    times, skipped = data.draw(st.sampled_from([(1, len(patch)), (1, 0), (1, len(whole)), (2000, 0)]))
    return whole[:start] + patch * times + whole[start + skipped :]


@fuzzing
@given(st.data())
def test_a_model_with_any_metadata(copes, data):
    with safetensors.safe_open(MODEL, "pt") as file:
        metadata = {"galton": json.dumps(mangled(data, json.loads(file.metadata()["galton"])))}
    Path("m").write_bytes(safetensors.torch.save(safetensors.torch.load(MODEL.read_bytes()), metadata))
    copes(*MODEL_COMMANDS)


@fuzzing
@given(st.data())
def test_a_model_with_any_damage(copes, data):
    Path("m").write_bytes(damaged(data, MODEL.read_bytes(), within=data.draw(st.sampled_from([None, 3000]))))
    copes(*MODEL_COMMANDS)


@fuzzing
@given(st.data())
def test_a_poster_with_any_metadata(copes, data):
    start, rest = (SAVED / "poster-1.svg").read_text(encoding="utf-8").split('<metadata id="galton">')
    present = read_artwork(SAVED / "poster-3.pdf").to_json()
    fields = mangled(data, json.loads(data.draw(st.sampled_from([rest.partition("</metadata>")[0], present]))))
    text = json.dumps(fields).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    Path("a.svg").write_text(f'{start}<metadata id="galton">{text}</metadata></svg>', encoding="utf-8")
    shutil.copy(MODEL, "m")
    copes(*POSTER_COMMANDS)


@fuzzing
@given(st.data(), st.sampled_from(["poster-1.png", "poster-1.svg", "poster-3.pdf"]))
def test_a_poster_with_any_damage(copes, data, name):
    Path(name).write_bytes(damaged(data, (SAVED / name).read_bytes(), within=1200))
    copes(f"info {name}")


@fuzzing
@given(st.data())
def test_a_theme_with_any_damage(copes, data):
    Path("theme.toml").write_bytes(damaged(data, (model_store.ASSETS / "themes" / "paper.toml").read_bytes()))
    copes(THEME_COMMAND)


@fuzzing
@given(st.data())
def test_pairs_with_any_damage(copes, data):
    whole = data.draw(st.sampled_from([b"two\tdos\nten\tdiez\n", b'"two",dos\r\nten,"diez"\r\n'])) * 3
    Path("pairs.csv").write_bytes(damaged(data, whole))
    copes(*PAIRS_COMMANDS)


@settings(fuzzing, max_examples=5 * fuzzing.max_examples)
@given(st.data(), st.sampled_from(list(KINDS)))
def test_a_document_with_any_damage(copes, data, name):
    """Most damage to an archive only fails its checksum, so the files inside are damaged too."""
    whole = encoded(KINDS[name][0])
    if whole.startswith(b"PK") and data.draw(st.integers(0, 3)):
        with zipfile.ZipFile(io.BytesIO(whole)) as archive:
            inside = {member: archive.read(member) for member in archive.namelist()}
        member = data.draw(st.sampled_from(list(inside)))
        whole = zipped(inside | {member: damaged(data, inside[member])})
    else:
        whole = damaged(data, whole)
    (file := Path("document" + Path(name).suffix)).write_bytes(whole)
    copes(f"read {file}")


@fuzzing
@given(st.data())
def test_any_settings_give_usable_values(home, data):
    home.mkdir(exist_ok=True)
    usual = json.loads(whole := (SAVED / "settings-1.json").read_bytes())
    stored = json.dumps(mangled(data, usual)).encode() if data.draw(st.booleans()) else damaged(data, whole)
    (home / "settings.json").write_bytes(stored)
    found = Settings()
    names = usual.keys() - {"format", "fresh_start"}  # which are no settings today
    assert all(isinstance(found[name], type(usual[name]) | int) for name in names)
    assert 0 <= found["temperature"] <= 2
    assert found.last_model().path.is_file()


@pytest.mark.parametrize("switch", ["plain", "tied"])
def test_a_model_with_a_list_for_a_switch_is_refused(cli, switch):
    with safetensors.safe_open(MODEL, "pt") as file:
        header = json.loads(file.metadata()["galton"])
    header["config"][switch] = []
    weights = safetensors.torch.load(MODEL.read_bytes())
    Path("m").write_bytes(safetensors.torch.save(weights, {"galton": json.dumps(header)}))
    result = cli("generate -m m --length 3")
    assert result.status == 1
    assert len(result.err.splitlines()) == 1
