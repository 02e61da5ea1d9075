"""Films of the live board: the window's own scene and drawing, on a fixed clock."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import pygame

from galton.board.bins import Bins
from galton.draw.canvas import Canvas
from galton.draw.stage import Stage
from galton.draw.theme import Theme
from galton.export import Report
from galton.export.encoders import encoder_for
from galton.scene.chimes import Ear
from galton.scene.opening import Opening
from galton.scene.paces import Pace
from galton.scene.page import Page
from galton.scene.player import Player
from galton.scene.scene import Scene
from galton.writing.drop import Drop, Place
from galton.writing.options import Options
from galton.writing.writers import open_writer
from galton_model.files import atomically

USUAL_SIZES = {".mp4": "landscape", ".gif": "800x500"}
USUAL_SECONDS, LONGEST_SECONDS = 12.0, 3600.0
RUN_UP = 1.6  # seconds played before the first frame, so that it already has balls in the air


@dataclass(frozen=True)
class Film:
    pixels: tuple[int, int]
    theme: Theme
    seconds: float = USUAL_SECONDS
    sound: bool = False

    def of_new_text(
        self, path: Path, model: Path, options: Options, pace: Pace, report: Report, *, opening: bool
    ) -> None:
        writer, script = open_writer(model, options), Opening() if opening else None

        def supply(options: Options, place: Place, count: int) -> Future[list[Drop]]:
            at_once: Future[list[Drop]] = Future()
            at_once.set_result(list(islice(writer.drops(place), count)))
            return at_once

        def advance(dt: float) -> str:
            if script:
                script.advance(player, ready=True)
            player.scene.pace = script.paced(pace) if script else pace
            player.advance(dt)
            return script.caption if script else ""

        player = Player(writer.card, replace(options, mode="random") if script else options, supply)
        self._record(path, player.scene, advance, report)

    def of_page(self, path: Path, page: Page, bins: Bins, task: str, pace: Pace, report: Report) -> None:
        """The drops that were written last, falling again."""
        again = min(page.written, round(self.seconds * pace.characters / pace.interval))
        scene = Scene(bins, replace(page, reached=page.written - again), task)
        scene.pace = pace
        scene.seek(scene.page.reached)
        seconds = min(self.seconds, max(2, again * pace.interval / pace.characters)) if again else self.seconds

        def advance(dt: float) -> str:
            scene.advance(dt)
            return ""

        replace(self, seconds=seconds)._record(path, scene, advance, report)

    def _record(self, path: Path, scene: Scene, advance: Callable[[float], str], report: Report) -> None:
        """`advance` moves the scene on by so many seconds, and gives the caption to show."""
        width, height = self.pixels
        scale = min(width / 1040, height / 650) if width > 1.2 * height else width / 760
        canvas = Canvas(pygame.Surface(self.pixels, depth=32), self.theme, scale)
        stage, ear = Stage(canvas, canvas.area.inflate(0, -20), scene), Ear()
        kind = encoder_for(path.suffix.lower())
        with atomically(path) as file, kind(file, self.pixels, self.theme, self.sound) as encoder:
            frames = max(1, round(self.seconds * encoder.rate))
            for _ in range(round(RUN_UP * encoder.rate)):
                advance(1 / encoder.rate)
            for frame in range(frames):
                caption = advance(1 / encoder.rate)
                canvas.surface.fill(self.theme.background)
                stage.paint(canvas, scene)
                if caption:
                    stage.caption(canvas, caption, self.theme.ink)
                encoder.add(canvas.surface, ear.listen(scene), frames_left=frames - 1 - frame)
                report((frame + 1) / frames)
