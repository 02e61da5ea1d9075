"""How fast a token model writes, and what the window's frames cost meanwhile.

python benchmarks/tokens.py [hf:NAME]
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import galton
from running import galton as command
from running import report

PROMPT = "The capital of France is"
FIRST, FURTHER = 500, 2000  # characters
WINDOW_SECONDS = 40


@contextmanager
def timed(measure: str, characters: int = 0) -> Iterator[None]:
    began = time.perf_counter(), time.process_time()
    yield
    wall = time.perf_counter() - began[0]
    cpu = time.process_time() - began[1]
    rate = f"{characters / wall:.0f} characters a second, and {characters / cpu:.0f} a second of CPU time"
    report(measure, rate if characters else f"{wall:.1f} s, and {cpu:.1f} s of CPU time")


def writing(name: str) -> None:
    model = galton.load(name)
    with timed("Importing and loading"):
        model.probabilities()
    with timed("Five next words"):
        galton.next_words(model, PROMPT)
    drops = galton.drops(model, prompt=PROMPT, seed=1, ban="\n")  # with no newline, the text can't end
    with timed(f"The first {FIRST} characters", FIRST):
        written = [*islice(drops, FIRST)]
    with timed(f"The next {FURTHER:,}, past the context", FURTHER):
        written += islice(drops, FURTHER)
    assert len(written[-1].place.context.tokens) < sum(0 in drop.token_starts for drop in written), (
        "it never overflowed"
    )


def window(name: str) -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        run = command(Path(folder), f"play -m {name} --mode gpt --seed 1 --pace torrent --seconds {WINDOW_SECONDS}")
        by_words = command(Path(folder), f"play -m {name} --mode gpt --seed 1 --bins words --seconds {WINDOW_SECONDS}")
    rate = len(run["text"]) / (WINDOW_SECONDS + run["first_frame_seconds"] - run["first_gpt_seconds"])
    report(
        "The window's first frame, and first odds",
        f"{run['first_frame_seconds']:.1f} s, {run['first_gpt_seconds']:.1f} s",
    )
    report("Its torrent", f"{rate:.0f} characters a second")
    report(
        "Its frames: median, 99%, slowest",
        ", ".join(f"{run[f'frame_ms_{n}']:.1f} ms" for n in ("median", "p99", "max")),
    )
    seconds = WINDOW_SECONDS + by_words["first_frame_seconds"] - by_words["first_gpt_seconds"]
    words = len(re.findall(r"[\w'’]+|\S", by_words["text"]))
    frames = f"99% of frames under {by_words['frame_ms_p99']:.1f} ms"
    report("Bins of words at the default pace", f"{words / seconds:.2f} words a second, and {frames}")


if __name__ == "__main__":
    name = sys.argv[1] if len(sys.argv) > 1 else "hf:HuggingFaceTB/SmolLM2-135M"
    galton.load(name)  # any download comes before the clocks start
    window(name)
    writing(name)
