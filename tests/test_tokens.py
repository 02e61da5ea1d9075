"""A token model's odds for each character, and writing with them."""
# ruff: noqa: F811  (a test names the fixture that is imported for it)

import pickle
from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.stats import binomtest, chisquare
from transformers import LlamaConfig

import galton
from galton.writing.alternatives import alternatives_at
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.tokens import network
from galton_model.tokens.config import SpecialIds
from galton_model.tokens.context import OTHER, TokenContext
from tiny_token_model import END, LIVE, SPELLINGS, empty_hub, make, tiny  # noqa: F401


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
