"""The window's frame times, at 1280×800 unless a scene says otherwise, on whatever display there is.

python benchmarks/window.py CORPORA [frames idle page training hour]
"""

import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
lazy import pygame

from running import galton, report
lazy from galton import model_store
lazy from galton.app import loop
lazy from galton.app.settings import Settings
lazy from galton.app.state import AppState
lazy from galton.app.window import Window
lazy from galton.writing.options import Options

JAPANESE = [
    *map(chr, range(0x3041, 0x3094)),
    *(bytes([0xB0 + n // 94, 0xA1 + n % 94]).decode("euc_jp") for n in range(2900)),
]
EMOJI = [*map(chr, range(0x1F600, 0x1F650)), *map(chr, range(0x1F330, 0x1F3F0))]
PARTS = ("frames", "idle", "page", "training", "hour")
SCENES = {
    "The default scene": "",
    "Flow": "--mode gpt --pace flow",
    "Step": "--mode gpt --pace step",
    "Torrent": "--mode gpt --pace torrent",
    **{f"Inside: {view}": f"--view {view} --prompt {'a' * 255}" for view in ("attention", "embeddings", "training")},
    "Bins of words": "--mode gpt --bins words",
    "1920×1080": "--size 1920x1080 --mode gpt",
    "1920×1080, bins of words": "--size 1920x1080 --mode gpt --bins words",
    "1920×1080, 2,000 marbles": "--size 1920x1080 --mode letters --pace pour --beads 2000",
    "1920×1080, 2,000 marbles, while training": "large.txt --size 1920x1080 --mode letters --pace pour --beads 2000",
    "A bin each": "--mode gpt --bins all",
    "20,000 round beads": "--mode letters --pace pour --beads 20000",
    "500,000 beads as points": "--mode letters --pace pour --beads 500000",
    "While training on 1 MB": "large.txt",
    "While training on Japanese": "japanese.txt",
    "While training on emoji": "emoji.txt",
}


def frames(folder: Path) -> None:
    for name, arguments in SCENES.items():
        size = "" if "--size" in arguments else "--size 1280x800"
        run = galton(folder, f"play {size} --seed 1 --seconds 10 {arguments}")
        times = ", ".join(f"{key} {run[f'frame_ms_{key}']:.1f}" for key in ("median", "p99", "max"))
        rest = f"{run['frames'] / 10:.0f} frames a second, {run['beads']:,} beads"
        first_gpt = f", first GPT {run['first_gpt_seconds']:.2f} s" if run["first_gpt_seconds"] else ""
        report(name, f"{times} ms; {rest}, first frame {run['first_frame_seconds']:.2f} s{first_gpt}")


def page(window: Window, text: str) -> None:
    """Typing at the end of 100,000 characters, and then scrolling through them, at 60 frames a second."""
    state = window.ui.state
    work = list[float]()

    def frames_until(done: Callable[[], object]) -> float:
        began = time.perf_counter()
        while True:
            before = time.perf_counter()
            window.frame(1 / 60)
            work.append(time.perf_counter() - before)
            if done():
                return time.perf_counter() - began
            time.sleep(max(0, 1 / 60 - work[-1]))

    def spread(seconds: list[float]) -> str:
        return "median {:.0f}, 99% under {:.1f}, slowest {:.0f} ms".format(
            *np.percentile(seconds, [50, 99, 100]) * 1000
        )

    state.type(text[:100_000])
    frames_until(lambda: window.ui.board.pages.suggestions.words)
    work.clear()
    odds = []
    words = []
    for key in text[100_000:100_300]:
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=key))
        odds.append(frames_until(lambda: state.scene.focus and state.scene.focus is state.player.upcoming))
        if key == " ":
            words.append(odds[-1] + frames_until(lambda: window.ui.board.pages.suggestions.words))
    report("From a key to the new odds", spread(odds))
    report("From a key to the next words", spread(words))
    report("Frames meanwhile", spread(work))
    work.clear()
    state.player.go_on()
    for _ in range(300):
        window.ui.board.pages.view.scroll(-90)
        frames_until(lambda: len(work) % 2 == 0)
    report("Frames while scrolling", spread(work))


def in_this_process(folder: Path, parts: tuple[str, ...]) -> None:
    os.environ["GALTON_HOME"] = str(folder)
    state = AppState(model_store.load(), Options(seed=1), Settings())
    window = Window(state, (1280, 800))
    loop.run(window, 4)
    if "idle" in parts:
        before = time.process_time()
        loop.run(window, 20)
        report("At the default pace", f"{(time.process_time() - before) / 20:.1%} of a core")
        state.player.pause()
        loop.run(window, 4)  # in which the bins fill
        used = []
        for seconds in (2, 12):  # each run begins by settling, which the difference leaves out
            before = time.process_time()
            loop.run(window, seconds)
            used.append(time.process_time() - before)
        report("Paused", f"{(used[1] - used[0]) / 10:.1%} of a core")
        state.player.go_on()
    if "page" in parts:
        page(window, (folder / "large.txt").read_text(encoding="utf-8"))
    if "training" in parts:
        pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(folder / "small.txt")))
        began = time.perf_counter()
        while not ((trainer := window.ui.training.run) and trainer.outcome):
            loop.run(window, 0.1)
        report("From dropping 20 KB to its saved model writing", f"{time.perf_counter() - began:.1f} s")
    if "hour" in parts:
        state.set_pace("torrent")
        state.set_mode("pairs")
        for minute in range(1, 61):
            for _ in range(50 * 10):
                state.advance(0.1)
            work = []
            for _ in range(10 * 60):
                before = time.perf_counter()
                window.frame(1 / 60) if minute % 10 == 0 else state.advance(1 / 60)
                work.append(time.perf_counter() - before)
            if minute % 10 == 0:
                report(f"Torrent, minute {minute}", f"{np.median(work) * 1000:.1f} ms, {_resident()}")
    window.close()


def _resident() -> str:
    pages = int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1])  # Linux only
    return f"{pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB"


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    parts = tuple(sys.argv[2:]) or PARTS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "large.txt").write_bytes((corpora / "tinyshakespeare.txt").read_bytes())
        (folder / "small.txt").write_bytes((corpora / "other" / "alice.txt").read_bytes()[:20_000])
        chance = random.Random(0)
        for name, characters in {"japanese": JAPANESE, "emoji": EMOJI}.items():
            weights = [1 / (rank + 10) for rank in range(len(characters))]
            lines = ("".join(chance.choices(characters, weights, k=30)) + "\n" for _ in range(2000))
            (folder / f"{name}.txt").write_text("".join(lines), encoding="utf-8")
        if "frames" in parts:
            frames(folder)
        in_this_process(folder, parts)
