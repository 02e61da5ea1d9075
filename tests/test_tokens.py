"""Token models, on a tiny one that is made here."""

import json
import pickle
import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import Future
from functools import cache
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
import torch
from scipy.stats import binomtest, chisquare
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoModelForCausalLM, GPT2Config, LlamaConfig

import galton
from galton import model_store
from galton.app import token_models
from galton.app.session import ActiveModel
from galton.app.settings import Settings
from galton.jobs.child import Reply
from galton.jobs.queue import JobQueue
from galton.scene.player import Player
from galton.writing.alternatives import alternatives_at
from galton.writing.options import Options
from galton.writing.recording import recorded_example
from galton.writing.takes import takes
from galton.writing.writers import writer_for
from galton_model.tokens import hub, network
from galton_model.tokens.config import SpecialIds
from galton_model.tokens.context import OTHER, TokenContext

# The model can write only these. é is whole or in two pieces, 日 is in two or three, and one token runs out of é.
MERGES = [
    (b"a", b"b"),
    (b"ab", b"a"),
    (b" ", b"a"),
    (b" a", b"b"),
    (b"\xc3", b"\xa9"),
    (b"\xe6", b"\x97"),
    (b"\xa9", b"b"),
]
LIVE = [b"a", b"b", b" ", b"\n", b"\xc3", b"\xa9", b"\xe6", b"\x97", b"\xa5", *map(b"".join, MERGES), b"bbb"]
SPELLINGS = [*LIVE, *(bytes([byte]) for byte in range(256) if bytes([byte]) not in LIVE)]
END = len(SPELLINGS)
SMOL = next(iter(model_store.TOKEN_MODELS))


def printable(spelling):
    """As a byte-level tokenizer's file has it."""
    shown = [*range(33, 127), *range(161, 173), *range(174, 256)]
    hidden = [byte for byte in range(256) if byte not in shown]
    return "".join(chr(byte if byte in shown else 256 + hidden.index(byte)) for byte in spelling)


def make(folder, config):
    vocabulary = {printable(spelling): id for id, spelling in enumerate(SPELLINGS)}
    tokenizer = Tokenizer(models.BPE(vocabulary, [(printable(left), printable(right)) for left, right in MERGES]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.add_special_tokens(["<|endoftext|>"])
    torch.manual_seed(3)
    config.update({"vocab_size": END + 1, "bos_token_id": END, "eos_token_id": END, "tie_word_embeddings": False})
    gpt = AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    if config.model_type == "gpt2":  # one channel is held at 1, as a bias that rules out the other tokens
        gpt.transformer.ln_f.weight[0], gpt.transformer.ln_f.bias[0] = 0, 1
        gpt.lm_head.weight[:, 0], gpt.lm_head.weight[len(LIVE) : END, 0] = 0, -60
    gpt.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return SimpleNamespace(folder=folder, address=f"hf:{folder}", gpt=gpt, tokenizer=tokenizer)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    config = GPT2Config(n_layer=2, n_head=2, n_embd=16, n_positions=32, initializer_range=0.25)
    made = make(tmp_path_factory.mktemp("tokens") / "tiny", config)
    made.model = galton.load(made.address)
    return made


@pytest.fixture(autouse=True)
def empty_hub(tmp_path, monkeypatch):
    """No model is cached, and asking the hub for one fails the test."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    for name in ("model_info", "hf_hub_download"):
        monkeypatch.setattr(huggingface_hub, name, lambda *_, **__: pytest.fail("went to the hub"))


def is_utf8_so_far(text):
    """Whether some continuation bytes, or none, would make it valid."""
    return any("\ufffd" not in (text + b"\xa5" * count).decode(errors="replace") for count in range(3))


def enumerated(tiny, prompt, length):
    """The probability of each text of `length` characters after `prompt`, from every sequence of whole tokens.

    Those that end within the prompt must be the tokenizer's own for their text.
    """
    given, texts = prompt.encode(), defaultdict(float)

    @cache
    def following(ids):
        text, probs = b"".join(SPELLINGS[id] for id in ids), tiny.gpt(torch.tensor([[END, *ids]])).logits[0, -1].exp()
        allowed = [id for id in (*range(len(LIVE)), END) if is_utf8_so_far(text + [*SPELLINGS, b"\n"][id])]
        return {id: float(probs[id] / probs[allowed].sum()) for id in allowed}

    def extend(ids, text, chance):
        if len(written := text.decode(errors="ignore")[len(prompt) :]) >= length:
            texts[written[:length]] += chance
            return
        for id, probability in following(ids).items():
            longer = text + [*SPELLINGS, b"\n"][id]
            if len(text) < len(given) < len(longer):
                before = text.decode(errors="ignore")
                usual = tiny.tokenizer.encode(before if before.encode() == text else prompt).ids
                if list(ids) != (usual if before.encode() == text else usual[: len(ids)]):
                    continue
            elif len(longer) == len(given) and [*ids, id] != tiny.tokenizer.encode(prompt).ids:
                continue
            if longer.startswith(given) or given.startswith(longer):
                extend(() if id == END else (*ids, id), longer, chance * probability)

    extend((), b"", 1.0)
    return {text: chance / sum(texts.values()) for text, chance in texts.items()}


def on_the_board(writer, place, length):
    """The same from the pegs' odds, following every branch and every piece instead of drawing one."""
    if not length:
        return {"": 1.0}
    texts, alphabet = defaultdict(float), writer.card.alphabet.characters
    for branch in writer.model.branches([place.context])[0]:
        for entry in np.flatnonzero(branch.probs > 1e-12):
            tokens, character = branch.tokens(place.context), alphabet[entry]
            ways = [(character, 1.0, () if branch.ends_text else (tokens, branch.pending + character.encode()))]
            for character, share, context in spelt(writer, tokens, branch.pending) if character == OTHER else ways:  # noqa: B020
                onward = place._replace(context=type(place.context)(*context))
                for rest, chance in on_the_board(writer, onward, length - 1).items():
                    texts[character + rest] += float(branch.probs[entry]) * share * chance
    return texts


def spelt(writer, tokens, pending, begun=b""):
    pieces = writer.model.pieces(tokens, pending)
    for piece in pieces:
        if (share := piece.probability / sum(each.probability for each in pieces)) < 1e-12:
            continue
        if piece.token is None:
            yield (begun + piece.spelling).decode(), share, (tokens, pending + piece.spelling)
        else:
            for character, rest, context in spelt(writer, (*tokens, piece.token), b"", begun + piece.spelling):
                yield character, share * rest, context


@pytest.mark.parametrize(("prompt", "length"), [("", 2), ("b a", 1), ("aab", 1), ("aé", 1), ("日 ", 1)])
def test_the_odds_are_those_of_enumerating_every_sequence_of_tokens(tiny, prompt, length):
    writer = writer_for(tiny.model, Options(prompt=prompt))
    expected, found = enumerated(tiny, prompt, length), on_the_board(writer, writer.start(), length)
    assert {"é", "日", "\n"} <= {text[0] for text in expected}
    assert dict(found) == pytest.approx(expected, rel=1e-4, abs=1e-9)


def test_the_balls_write_as_if_whole_tokens_were_sampled(tiny):
    writer = writer_for(tiny.model, Options(prompt=" a", temperature=1))
    places = [writer.start()._replace(seed=seed) for seed in range(1500)]
    written = [*map(writer.text_of, zip(*islice(writer.batched(places), 2), strict=True))]
    common = {text: 1500 * chance for text, chance in enumerated(tiny, " a", 2).items() if 1500 * chance > 8}
    counts = [*map(written.count, common)]
    assert chisquare([*counts, 1500 - sum(counts)], [*common.values(), 1500 - sum(common.values())]).pvalue > 0.001


def test_where_a_token_ends_is_drawn_by_bayes_rule(tiny):
    """After " a", a b may lengthen that token or start another."""
    writer = writer_for(tiny.model, Options(prompt=" a", top_k=1, scales=(("b", 1000),)))
    drops = next(writer.batched([writer.start()._replace(seed=seed) for seed in range(600)]))
    assert {drop.character for drop in drops} == {"b"}
    ways = {0 in branch.starts: branch.probs[drops[0].token] for branch in drops[0].branches if not branch.ends_text}
    share = ways[True] / sum(branch.probs[drops[0].token] for branch in drops[0].branches)
    assert binomtest(sum(0 in drop.token_starts for drop in drops), 600, share).pvalue > 0.001


def test_any_place_can_be_returned_to_past_the_context(tiny):
    writer = writer_for(tiny.model, Options(seed=1, ban="\n", prompt="ab " * 50))
    drops = [*islice(writer.drops(writer.start()), 120)]
    assert sum(0 in drop.token_starts for drop in drops) > 2 * 32
    for index in (90, 3, 0, 57):
        assert writer.text_of([*islice(writer.drops(drops[index].place), 20)]) == writer.text_of(drops[index:][:20])
        assert writer.following(writer.again(drops[index], 0)) == drops[index + 1].place


def test_a_tree_of_sequences_gets_the_logits_of_each_alone(tmp_path, monkeypatch):
    """With rotary positions and shared keys, in a cache so small that it is cleared and then outgrown."""
    monkeypatch.setattr(network, "SLOTS", 16)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 4, "num_key_value_heads": 2}
    llama = make(tmp_path / "llama", LlamaConfig(num_hidden_layers=2, initializer_range=0.3, **sizes))
    tree = network.Network(llama.folder, SpecialIds(END, [END]))
    random = np.random.default_rng(0)
    for longest in [5] * 12 + [20, 5]:
        sequences = [random.integers(0, 2, random.integers(1, longest + 1)).tolist() for _ in range(3)]
        alone = [llama.gpt(torch.tensor([ids])).logits[0, -1].numpy() for ids in sequences]
        assert tree.logits(sequences) == pytest.approx(np.array(alone), abs=1e-4)


def test_a_ban_reaches_characters_that_come_in_pieces(tiny):
    def written(ban):
        writer = writer_for(tiny.model, Options(temperature=1, ban=ban))
        return {drop.character for drop in next(writer.batched([writer.start()._replace(seed=n) for n in range(400)]))}

    free = written("")
    assert {"é", "å"} <= free  # å has no token of its own
    assert max(free) > "\u4e00"
    assert not {"é", "å", max(free), OTHER} & written("ea" + max(free))


def test_a_token_that_a_ban_leaves_unfinished_is_spelt_another_way(tiny):
    free = writer_for(tiny.model, Options(seed=1))
    place = free.continuing("b")._replace(context=TokenContext((), b"bb"))  # which only bbb starts with
    banning, waiting = free.with_options(ban="b"), next(free.drops(place))
    assert waiting.probability == 1
    for drop in (next(banning.drops(place)), banning.again(waiting, 0)):
        assert drop.sampling_probs[[*map(free.bins.characters.index, "a \né" + OTHER)]].sum() == pytest.approx(1)


def test_the_commands_write_with_it(tiny, cli):
    (record,) = cli("generate --json --seed 4 --length 30 --prompt ab -m", tiny.folder).records
    assert record["text"] == galton.write(pickle.loads(pickle.dumps(tiny.model)), 30, seed=4, prompt="ab")
    assert len(cli("next --json b -m", tiny.address).records[0]["words"]) == 5
    Path("words.txt").write_text("ab 日本 👍 <|endoftext|> ba", encoding="utf-8")
    assert cli("render -o a.svg --size A5 --text words.txt -m", tiny.address).status == 0
    assert {
        alternative.letters[0]
        for alternative in next(alternatives_at(writer_for(tiny.model, Options()), "ab b", [3], 60))
    } >= {*"ab"}
    assert cli("render -o a.gif --size 200x200 --seconds 0.3 -m", tiny.address).status == 0
    writer = writer_for(tiny.model, Options())
    assert len({writer.text_of(take) for take in takes(writer, writer.start(), 3)}) == 3


def test_what_it_cannot_do_is_refused_without_a_download(tiny, refused, text_file):
    for words in (f"train {text_file.name} --from", f"eval {text_file.name} -m", "fill a_ -m", "info"):
        assert "is a token model" in refused(words, SMOL)
    assert "is a token model" in refused("render -o a.png --view attention -m", tiny.address)


def test_an_unsuitable_model_gets_one_line(tiny, refused, monkeypatch):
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
    monkeypatch.setattr(hub, "find_spec", lambda name: None)
    assert "[llm]" in refused("generate -m", SMOL)


def test_a_download_takes_only_safetensors_and_says_its_size_first(tiny, cli, refused, monkeypatch):
    def fetch(name, file, tqdm_class=None, dry_run=False):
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


def reconfigured(tiny, name, *, without=(), **changes):
    """A copy of the tiny model with another config.json, and no generation_config.json."""
    folder = shutil.copytree(tiny.folder, Path(name), ignore=shutil.ignore_patterns("generation_config.json"))
    config = json.loads((folder / "config.json").read_bytes()) | changes
    (folder / "config.json").write_text(json.dumps({key: config[key] for key in config.keys() - without}), "utf-8")
    return folder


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
    def fetch(name, file, tqdm_class=None, dry_run=False):
        if dry_run:
            return SimpleNamespace(file_size=10**6, will_download=True)
        return shutil.copy(remote / file, cache)

    def listing(name, timeout):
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
def test_a_model_that_cannot_run_says_why_everywhere(tiny, refused, open_window, monkeypatch, changes, cause):
    folder = reconfigured(tiny, "model", **changes)
    with pytest.raises(galton.Mistake, match=f"^model can't be used: {cause}") as caught:
        galton.write(galton.load(folder), 5)
    assert str(caught.value) in refused("generate -m", folder)
    monkeypatch.setattr(token_models, "JobQueue", QueueInThisProcess)
    window = open_window()
    window.drop(folder.absolute())
    window.until(lambda: window.state.active.name == model_store.DEFAULT)
    assert window.state.message.text == str(caught.value)


def test_a_model_too_large_for_the_memory_is_not_loaded(tiny, refused, monkeypatch):
    monkeypatch.setattr("galton_model.tokens.config.physical_memory", lambda: 1000)
    assert "more than this computer has" in refused("generate -m", reconfigured(tiny, "model"))


def test_a_folder_of_weights_without_a_tokenizer_is_not_taken_for_texts(tiny, refused):
    folder = reconfigured(tiny, "model")
    (folder / hub.TOKENIZER).unlink()
    assert "it has no tokenizer.json" in refused("generate -m", folder)


def test_the_window_asks_before_a_download_and_never_starts_one_to_remember(open_window):
    (settings := Settings()).remember(model=SMOL)
    assert settings.last_model().name == model_store.DEFAULT
    window = open_window()
    window.click("model")
    window.click(f"model:{len(model_store.bundled())}")
    window.until(lambda: window.state.token_models.absent == SMOL)
    window.play(0.1)
    assert window.box("Download")


class QueueInThisProcess(JobQueue):
    """Jobs and results are pickled as usual, but no second process spends seconds importing transformers."""

    def _converse(self, job, pickled):
        try:
            return Reply(job.id, "result", pickle.loads(pickle.dumps(pickle.loads(pickled)(None))))
        except galton.Mistake as mistake:
            return Reply(job.id, "mistake", str(mistake))


def test_the_window_writes_what_generate_does_through_a_job_queue(tiny, open_window, monkeypatch):
    expected = "ab a" + galton.write(tiny.model, 12, seed=7, prompt="ab a")
    monkeypatch.setattr(token_models, "JobQueue", QueueInThisProcess)
    window = open_window(tiny.address, mode="gpt", prompt="ab a")
    assert window.state.player.writer.model.runner
    window.until(lambda: len(window.text) >= len(expected))
    assert window.text.startswith(expected)

    window.state.player.clear()
    window.type("ababa ab\nb")
    window.state.player.pause()
    window.until(lambda: window.window.page.words)
    assert window.state.player.page.token_starts == (0, 2, 5, 6, 8, 9)
    window.click("Inside")
    assert window.ui.panel is None
    assert "is a token model" in window.state.message.text
    window.state.open(model_store.find("names"))
    window.play(0.1)
    assert window.state.token_models.process is None


def test_a_model_that_fails_to_load_leaves_the_board(tiny, open_window, monkeypatch):
    def fails(self, function):
        (future := Future()).set_exception(galton.Mistake("It can't be used."))
        return SimpleNamespace(future=future, done=True, outcome=future.exception)

    monkeypatch.setattr(token_models.TokenProcess, "_submit", fails)
    window = open_window()
    window.drop(tiny.folder)
    assert (window.state.active.name, window.state.message.text) == (model_store.DEFAULT, "It can't be used.")


def test_the_recorded_example_replays_on_the_board_and_stops():
    example = recorded_example()
    player = Player(writer_for(ActiveModel.of(example).model, example.options))
    for _ in range(2):
        player.tune(temperature=2)
        for _ in range(300):
            player.advance(0.1)
        assert player.text == "The capital of France is Paris, the biggest city of the country."
        assert player.page.token_starts[:8] == (0, 3, 11, 14, 21, 24, 30, 31)
        assert " Paris" in dict(example.likeliest_tokens(player.page.drops[3].place))
        player.again()


def test_the_recorded_example_needs_no_extra():
    script = "import sys; from galton.writing.recording import recorded_example as e; e(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers", "tokenizers", "huggingface_hub"} & {*modules}
