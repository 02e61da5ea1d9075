"""The window's frame times at 1280×800, on whatever display there is.

python benchmarks/window.py CORPORA [frames idle training hour]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from running import galton, report

PARTS = ("frames", "idle", "training", "hour")
SCENES = {
    "The default scene": "",
    "Step": "--mode gpt --pace step",
    "Torrent": "--mode gpt --pace torrent",
    **{f"Inside: {view}": f"--view {view} --prompt {'a' * 255}" for view in ("attention", "embeddings", "training")},
    "A bin each": "--mode gpt --bins all",
    "20,000 round beads": "--mode letters --pace pour --beads 20000",
    "200,000 beads as points": "--mode letters --pace pour --beads 200000",
    "While training on 1 MB": "large.txt",
}


def frames(folder: Path) -> None:
    for name, arguments in SCENES.items():
        run = galton(folder, f"play --size 1280x800 --seed 1 --seconds 10 {arguments}")
        times = ", ".join(f"{key} {run[f'frame_ms_{key}']:.1f}" for key in ("median", "p99", "max"))
        rest = f"{run['frames'] / 10:.0f} frames a second, {run['beads']:,} beads"
        first_gpt = f", first GPT {run['first_gpt_seconds']:.2f} s" if run["first_gpt_seconds"] else ""
        report(name, f"{times} ms; {rest}, first frame {run['first_frame_seconds']:.2f} s{first_gpt}")


def in_this_process(folder: Path, parts: tuple[str, ...]) -> None:
    os.environ["GALTON_HOME"] = str(folder)
    import pygame

    from galton import model_store
    from galton.app import loop
    from galton.app.settings import Settings
    from galton.app.state import AppState
    from galton.app.window import Window
    from galton.writing.options import Options

    state = AppState(model_store.load(), Options(seed=1), Settings())
    window = Window(state, (1280, 800))
    loop.run(window, 4)
    if "idle" in parts:
        state.scene.pause()
        loop.run(window, 2)
        used = []
        for seconds in (2, 12):  # each run begins by settling, which the difference leaves out
            before = time.process_time()
            loop.run(window, seconds)
            used.append(time.process_time() - before)
        report("Paused", f"{(used[1] - used[0]) / 10:.1%} of a core")
        state.scene.pause(False)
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
                written = state.player.page.forgotten + state.player.page.written
                report(
                    f"Torrent, minute {minute}",
                    f"{np.median(work) * 1000:.1f} ms, {_resident()}, {written:,} characters",
                )
    window.close()


def _resident() -> str:
    pages = int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1])  # Linux only
    return f"{pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB"


if __name__ == "__main__":
    corpora, parts = Path(sys.argv[1]), tuple(sys.argv[2:]) or PARTS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "large.txt").write_bytes((corpora / "tinyshakespeare.txt").read_bytes())
        (folder / "small.txt").write_bytes((corpora / "other" / "alice.txt").read_bytes()[:20_000])
        if "frames" in parts:
            frames(folder)
        in_this_process(folder, parts)
