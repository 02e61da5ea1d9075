"""Fine-tuning a token model, its file, and how it is steered as it writes."""
# ruff: noqa: F811  (a test names the fixture that is imported for it)

import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import torch
from peft import LoraConfig, inject_adapter_in_model, set_peft_model_state_dict
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoModelForCausalLM, LlamaConfig

import galton
from galton.training_run import Checkpointer, begin
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.text.copying import copied
from galton_model.tokens import adapters, loaded, steering
from galton_model.tokens.context import TokenContext
from galton_model.training import tuning
from galton_model.training.options import TrainOptions
from quick_training import quick_training  # noqa: F401
from tiny_token_model import empty_hub, tiny  # noqa: F401

NOTE = (
    "The lamp was lit at six. The wind came round to the north. A gull sat on the rail all day. "
    "We had soup and bread for supper. The boat is due on the first. I wound the clock and went to bed. "
)
ELSEWHERE = "Visit London today! #travel #London. We met Zorblax in London, and Zorblax met us. "


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """The folder of a tiny model whose tokens are whole words."""
    folder = tmp_path_factory.mktemp("bases") / "wordy"
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=500, special_tokens=["<|endoftext|>"], initial_alphabet=alphabet)
    tokenizer.train_from_iterator([NOTE, ELSEWHERE] * 2, trainer)
    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=tokenizer.get_vocab_size(), bos_token_id=0, eos_token_id=0, **sizes)
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config)
    torch.nn.init.normal_(model.lm_head.weight, std=0.4)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="module")
def tuned(base, tmp_path_factory):
    """The file of a model that has its text by heart."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuning, "LEARNING_RATE", 0.01)
        patch.setattr(adapters, "ADAPTED_SHARE", 1)
        model = galton.train(NOTE, f"hf:{base}", steps=100, holdout=0)
    return model.save(tmp_path_factory.mktemp("tuned") / "note.safetensors")


def vocabulary_of(model):
    model.probabilities()
    return loaded.with_tuning(model.fingerprint).vocabulary


def test_the_command_saves_one_small_file_that_is_a_model_like_any_other(cli, base, text_file):
    (record,) = cli(f"train {text_file.name} --steps 8 --json --from", f"hf:{base}").records
    assert record["finished"]
    assert record["steps"] == 8
    assert Path(record["model"]).stat().st_size < (base / "model.safetensors").stat().st_size / 4

    first, *_ = cli("info --json").records
    assert (first["name"], first["base"]) == ("diary", f"hf:{base}")
    assert first["losses"]["gpt"] == record["loss"]
    assert len(cli("generate --length 12 --json -m diary").records[0]["text"]) == 12
    assert cli("render --style tapestry --length 20 --size 200x200 -m diary -o a.svg").status == 0
    assert cli("render --from a.svg -o b.svg").status == 0
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_training_lowers_the_held_out_loss_and_can_be_carried_on(base, prose):
    losses = []
    first = galton.train(prose[:3000], f"hf:{base}", steps=8, watch=lambda step: losses.append(step.held_out))
    second = galton.train(prose[:3000], first, steps=8)
    assert second.card.loss < first.card.loss < next(filter(None, losses))
    assert (second.card.steps, second.card.base) == (16, first.card.base)


def test_the_same_steps_give_the_same_file_with_samples_between(tiny):
    text = "aba ab a. b bbb aba.\n" * 10
    training = begin(text, TrainOptions(steps=4, lines=False), tiny.address)
    first = training.best
    for _ in training.run():
        galton.write(first, 3)
    assert bytes(training.best) == bytes(galton.train(text, tiny.address, steps=4, lines=False))


def test_a_stopped_run_keeps_what_it_has_learned_and_replaces_nothing(base, tuned):
    output = shutil.copy(tuned, Path("model.safetensors"))
    training = begin(NOTE, TrainOptions(steps=50), f"hf:{base}")
    checkpointer = Checkpointer(training, Path(output), replace=True)
    list(checkpointer.run(lambda: training.steps == 3))
    assert galton.load(checkpointer.keep()).card.steps == 3
    assert Path(output).read_bytes() == tuned.read_bytes()


def test_its_own_odds_are_those_that_peft_gives_the_saved_adapters(base, tuned):
    model = galton.load(tuned)
    shape = model.tuning.shape
    config = LoraConfig(r=shape.rank, lora_alpha=shape.rank, target_modules=sorted(shape.layers))
    reference = inject_adapter_in_model(config, AutoModelForCausalLM.from_pretrained(base))
    set_peft_model_state_dict(reference, {name: torch.tensor(array) for name, array in model.weights.items()})
    *before, wind, lamp = Tokenizer.from_file(str(base / "tokenizer.json")).encode("We had wind lamp").ids
    with torch.no_grad():
        logits = reference(torch.tensor([[0, *before]])).logits[0, -1]
    loaded.unload()
    found = model.log_chances("We had", [" wind", " lamp"])
    assert found[0] - found[1] == pytest.approx(float(logits[wind] - logits[lamp]), abs=1e-3)


def test_the_board_gets_exactly_the_steered_odds_of_whole_tokens(tuned):
    """Of the first seven characters, following every token on one side and every branch on the other."""
    model = galton.load(tuned)
    by_tokens = defaultdict(float)
    on_the_board = defaultdict(float)

    token_of = vocabulary_of(model).token_of

    def follow_tokens(tokens, text, chance):
        if len(text) >= 7:
            by_tokens[text[:7]] += chance
            return
        for spelling, share in model.likeliest_tokens(tokens, 40):
            if share > 1e-6:
                token = token_of[spelling.encode()]
                follow_tokens((*tokens, token), text + spelling, chance * share)

    def follow_branches(context, text, chance):
        if len(text) == 7:
            on_the_board[text] += chance
            return
        for branch in model.branches([context])[0]:
            for entry in np.flatnonzero(branch.probs > 1e-6):
                character = model.card.alphabet.characters[entry]
                onward = TokenContext(branch.tokens(context), branch.pending + character.encode())
                follow_branches(onward, text + character, chance * branch.probs[entry])

    follow_tokens((), "", 1.0)
    follow_branches(TokenContext(), "", 1.0)
    assert len(by_tokens) > 2
    assert dict(on_the_board) == pytest.approx(dict(by_tokens), abs=1e-5)


def test_steering_keeps_it_from_reciting(tuned, monkeypatch):
    def share_copied():
        loaded.unload()
        return copied(galton.write(tuned, 200, seed=1), NOTE * 2).mean()

    assert share_copied() < 0.2
    monkeypatch.setattr(steering, "REPEAT_PENALTY", 0)
    monkeypatch.setattr(steering, "HABIT_PENALTY", 0)
    assert share_copied() > 0.6
    loaded.unload()


def test_it_brings_in_no_signs_or_names_from_elsewhere_unless_it_is_told_them(base):
    model = galton.train(NOTE, f"hf:{base}", steps=1)

    def chance_of(word, before):
        tokens = vocabulary_of(model).encode(before.encode())
        return dict(model.likeliest_tokens(tokens, 1000))[word]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(steering, "MIN_P", 1e-30)
        assert chance_of(" #", "We met") < 1e-7
        assert chance_of(" Zorblax", "We met") < 1e-7 < chance_of(" Zorblax", "We met Zorblax and met")


def test_a_persons_own_words_are_read_without_steering(tuned):
    drops = galton.drops(tuned, 60, words=NOTE[:60], temperature=1)
    assert min(drop.probability for drop in list(drops)[30:]) > 0.05


def test_each_item_of_a_list_begins_afresh(base):
    items = "".join(f"{word} soup\n" for word in dict.fromkeys(NOTE.replace(".", "").split()))
    model = galton.train(items, f"hf:{base}", steps=2)
    writer = writer_for(model, Options(prompt="The", words=" lamp\n"))
    *_, last = galton.drops(model, 6, prompt="The", words=" lamp\n")
    assert model.card.lines
    assert writer.following(last).context == writer.start().context


def test_a_missing_or_changed_base_gets_one_line(base, refused):
    folder = Path(shutil.copytree(base, "base")).absolute()
    galton.train(NOTE, f"hf:{folder}", steps=1).save("note.safetensors")
    loaded.unload()
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1] + b"\1")
    assert "have changed" in refused("generate -m note.safetensors")
    shutil.rmtree(folder)
    assert "is gone" in refused("suggest -m note.safetensors")


def test_a_base_from_the_hub_is_known_by_its_revision_and_never_downloaded_unasked(base, refused, tmp_path):
    revision = "ab" * 20
    cached = tmp_path / "hub" / "models--some--one"
    shutil.copytree(base, cached / "snapshots" / revision)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(revision, encoding="utf-8")
    galton.train(NOTE, "hf:some/one", steps=1).save("note.safetensors")
    assert str(tmp_path).encode() not in Path("note.safetensors").read_bytes()

    (cached / "refs" / "main").write_text("cd" * 20, encoding="utf-8")
    loaded.unload()
    assert len(galton.write("note.safetensors", 5)) == 5
    shutil.rmtree(cached)
    loaded.unload()
    assert f"hf:some/one@{revision}" in refused("generate -m note.safetensors")


def test_what_does_not_apply_gets_one_line(refused, base, tuned, text_file):
    assert "--layers" in refused(f"train {text_file.name} --layers 2 --from", f"hf:{base}")
    assert "--task" in refused(f"train {text_file.name} --task blank --from", f"hf:{base}")
    assert "token model" in refused(f"eval {text_file.name} -m", tuned)
    Path("cut.safetensors").write_bytes(tuned.read_bytes()[:-100])
    assert "damaged" in refused("generate -m cut.safetensors")
