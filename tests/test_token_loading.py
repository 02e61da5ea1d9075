"""Finding, downloading and loading a token model, and refusing one that is unsuitable."""
# ruff: noqa: F811  (a test names the fixture that is imported for it)

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
from tokenizers import Tokenizer, models

import galton
from galton_model.tokens import hub
from galton_model.tokens.context import TokenContext
from tiny_token_model import END, SMOL, empty_hub, reconfigured, tiny  # noqa: F401


def test_what_it_cannot_do_is_refused_without_a_download(tiny, refused, text_file):
    for words in (f"eval {text_file.name} -m", "fill a_ -m", "info"):
        assert "is a token model" in refused(words, SMOL)
    assert "is a token model" in refused("render -o a.png --view attention -m", tiny.address)


def test_an_unsuitable_model_gets_one_line(tiny, refused):
    def spoilt(name, file, content):
        (shutil.copytree(tiny.folder, Path(name)) / file).write_text(content, encoding="utf-8")
        return f"hf:{name}"

    remote = json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "code.A", "AutoModelForCausalLM": "code.B"}})
    assert "code of its own" in refused("generate -m", spoilt("remote", "config.json", remote))
    assert "is damaged" in refused("generate -m", spoilt("damaged", "model.safetensors", "{"))
    words = Tokenizer(models.WordLevel({"a": 0}, "a")).to_str()
    assert "byte-level" in refused("generate -m", spoilt("words", "tokenizer.json", words))
    pickled = spoilt("pickled", hub.INDEX, json.dumps({"weight_map": {"w": "pytorch_model.bin"}}))
    Path("pickled", hub.WEIGHTS).rename("pickled/pytorch_model.bin")
    assert "no model.safetensors" in refused("generate -m", pickled)
    assert "neither a folder nor" in refused("generate -m hf:")


def test_a_download_takes_only_safetensors_and_says_its_size_first(tiny, cli, refused, monkeypatch):
    def fetch(name, file, revision=None, tqdm_class=None, dry_run=False):
        if dry_run:
            return SimpleNamespace(file_size=sizes[file], will_download=True)
        tqdm_class(total=sizes[file]).update(sizes[file])
        fetched.append(file)
        return str(tiny.folder / file)

    def offline(*_, **__):
        raise ConnectionError

    sizes = {"config.json": 700, "tokenizer.json": 10**6, "model.safetensors": 6 * 10**6, "a.py": 9, "a.bin": 10**9}
    listing, fetched = SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in sizes]), []
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: listing)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    assert cli("generate --length 3 -m hf:some/one").err == "Downloading 7 MB from huggingface.co.\n"
    assert fetched == [*sizes][:3]
    monkeypatch.setattr(huggingface_hub, "model_info", offline)
    assert "can't be reached" in refused("generate -m hf:some/one")


def sharded(tiny, name):
    """A copy of the tiny model in shards, which aren't named as transformers would name them."""
    folder = reconfigured(tiny, name)
    (folder / hub.WEIGHTS).unlink()
    tiny.gpt.save_pretrained(folder, max_shard_size="20KB")
    for shard in list(folder.glob("model-*")):
        shard.rename(folder / shard.name.replace("model-", "part-"))
    (folder / hub.INDEX).write_bytes((folder / hub.INDEX).read_bytes().replace(b'"model-', b'"part-'))
    return folder


def test_a_download_follows_the_index_of_sharded_weights(tiny, cli, refused, monkeypatch):
    def fetch(name, file, revision=None, tqdm_class=None, dry_run=False):
        if dry_run:
            return SimpleNamespace(file_size=10**6, will_download=True)
        return shutil.copy(remote / file, cache)

    def listing(name, revision, timeout):
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=file.name) for file in remote.iterdir()])

    remote = sharded(tiny, "remote")
    (remote / "model-00001-of-00009.safetensors").write_bytes(b"left over from an earlier upload")
    cache = Path("cache")
    cache.mkdir()
    monkeypatch.setattr(huggingface_hub, "model_info", listing)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    (record,) = cli("generate --json --seed 4 --length 30 -m hf:some/one").records
    assert record["text"] == galton.write(tiny.model, 30, seed=4)
    assert not list(cache.glob("model-*"))

    lost = next(remote.glob("part-00002*"))
    lost.unlink()
    for address in ("hf:some/one", remote):
        assert f"it has no {lost.name}" in refused("generate -m", address)


@pytest.mark.parametrize("index", [{"weight_map": {"w": "../other.safetensors"}}, {"weight_map": {}}, [], {}])
def test_an_index_must_name_files_of_its_own_folder(tiny, refused, index):
    shutil.copy(tiny.folder / hub.WEIGHTS, "other.safetensors")
    folder = sharded(tiny, "model")
    (folder / hub.INDEX).write_text(json.dumps(index), "utf-8")
    assert f"{hub.INDEX} is damaged" in refused("generate -m", folder)


@pytest.mark.parametrize(
    "changes",
    [
        {"without": ["eos_token_id", "bos_token_id"]},
        {"eos_token_id": None, "bos_token_id": None},
        {"eos_token_id": [END, END, 10**6], "bos_token_id": -1},
    ],
)
def test_the_end_of_text_is_found_whatever_the_config_says(tiny, changes):
    model = galton.load(reconfigured(tiny, "model", **changes))
    assert model.probabilities("ab") == pytest.approx(tiny.model.probabilities("ab"))


def test_a_model_with_no_end_of_text_never_ends_its_text(tiny):
    folder = reconfigured(tiny, "model", eos_token_id=None, bos_token_id=None)
    (folder / hub.TOKENIZER).write_bytes((folder / hub.TOKENIZER).read_bytes().replace(b"endoftext", b"unused"))
    model = galton.load(folder)
    assert not any(branch.ends_text for branch in model.branches([TokenContext()])[0])
    assert len(galton.write(model, 30, seed=4)) == 30

    (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": [END]}), "utf-8")
    model = galton.load(folder.rename("told"))
    assert model.probabilities("ab") == pytest.approx(tiny.model.probabilities("ab"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model_type": "t5"}, "it is a t5 model, and Galton needs one that continues a text"),
        ({"model_type": "tomorrow"}, "transformers .* doesn't know tomorrow models"),
        ({"quantization_config": {"quant_method": "gptq", "bits": 4}}, "its weights are quantised"),
        ({"n_embd": 32}, "its weights don't fit its config.json"),
    ],
)
def test_a_model_that_cannot_run_says_why(tiny, refused, changes, cause):
    folder = reconfigured(tiny, "model", **changes)
    with pytest.raises(galton.Mistake, match=f"^model can't be used: {cause}") as caught:
        galton.write(galton.load(folder), 5)
    assert str(caught.value) in refused("generate -m", folder)


def test_a_model_too_large_for_the_memory_is_not_loaded(tiny, refused, monkeypatch):
    monkeypatch.setattr("galton_model.tokens.config.physical_memory", lambda: 1000)
    assert "more than this computer has" in refused("generate -m", reconfigured(tiny, "model"))


def test_a_folder_of_weights_without_a_tokenizer_is_not_taken_for_texts(tiny, refused):
    folder = reconfigured(tiny, "model")
    (folder / hub.TOKENIZER).unlink()
    assert "it has no tokenizer.json" in refused("generate -m", folder)
