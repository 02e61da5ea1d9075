"""Whether a fine-tuned model makes sense, and what the fine-tuning costs (Linux and macOS).

python benchmarks/sense.py TEXT... [--from hf:NAME]

A chat gets its fit, a list gets twenty suggestions, and any other text gets the measures of voice.py. Read what it
prints too: a reply that only echoes its message would fit.
"""

import argparse
import tempfile
import time
from pathlib import Path

import galton
import judge
from baseline import Baseline
from galton import model_store
from galton_model.model import Model
from running import measured, report
from voice import ENGLISH, PIECE, read_dictionary, sample_of, shares

TIMED_STEPS = 200  # of the recipe, from which the time of all of it follows
REPLIES = 4  # to each message
MESSAGES = (
    "have you seen my glasses?",
    "what should I cook tonight?",
    "is it raining there?",
    "my back is killing me",
    "who is picking up grandma?",
    "I got a new job!",
    "when does the train leave?",
    "could I borrow the car?",
    "the boiler has stopped working",
    "did anyone see the tennis?",
    "I'm so tired today",
    "any ideas for a birthday present?",
    "I lost my wallet",
    "shall we go camping in June?",
    "should I cut my hair short?",
)


def recipe_seconds() -> float:
    text = model_store.SAMPLE.read_text(encoding="utf-8")
    return Baseline(text).learn(text, TIMED_STEPS)


def measure_chat(model: Model) -> None:
    began = time.perf_counter()
    exchanges = [(said, galton.reply(model, said, seed=seed)[0].text) for said in MESSAGES for seed in range(REPLIES)]
    report("A reply", f"{(time.perf_counter() - began) / len(exchanges):.1f} s")
    report("Fit", f"{judge.fit(exchanges):.0%}")
    for said, answer in exchanges[::REPLIES]:
        print(f"{said:<36}{answer}")


def measure_list(model: Model, folder: Path) -> None:
    _, seconds, _ = measured(folder, "suggest -m model --seed 1")
    report("Twenty suggestions, as a command", f"{seconds:.1f} s")
    galton.write(model, 1)
    began = time.perf_counter()
    suggestions = galton.suggest(model, seed=1)
    report("The same from a model that is open", f"{time.perf_counter() - began:.1f} s")
    print("\n".join(each.text for each in suggestions))


def measure_voice(model: Model, text: str) -> None:
    sample = sample_of(model)
    report("Voice", str(shares(text, sample, read_dictionary(ENGLISH)) | {"bits": round(judge.bits(sample), 2)}))
    print(sample[: 2 * PIECE])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--from", dest="base", default=next(iter(model_store.TOKEN_MODELS)))
    arguments = parser.parse_args()
    galton.load(arguments.base)  # so that no download is timed
    for file in arguments.texts:
        text = galton.read(file).text
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "text.txt").write_text(text, encoding="utf-8")
            recipe = recipe_seconds()
            _, seconds, peak = measured(folder, f"train text.txt -o model --from {arguments.base}")
            cost = f"{seconds:.0f} s, {seconds / recipe:.2f} recipes, {peak:.2f} GB"
            report(f"Training on {file.name}, {len(text):,} characters", cost)
            model = galton.load(folder / "model")
            if model.card.speakers:
                measure_chat(model)
            elif model.card.lines:
                measure_list(model, folder)
            else:
                measure_voice(model, text)


if __name__ == "__main__":
    main()
