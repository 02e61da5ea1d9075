"""Films of the live board: the window's own scene and drawing, on a fixed clock."""

from dataclasses import dataclass
from typing import BinaryIO

import pygame

from galton.draw.canvas import Canvas
from galton.draw.stage import Stage
from galton.draw.theme import Theme
from galton.export import Report
from galton.scene.chimes import Ear
from galton.scene.takes import Take

USUAL_SIZES = {".mp4": "landscape", ".gif": "800x500"}
USUAL_SECONDS, LONGEST_SECONDS = 12.0, 3600.0
RUN_UP = 1.6  # seconds played before the first frame, so that it already has balls in the air


@dataclass(frozen=True)
class Film:
    take: Take
    pixels: tuple[int, int]
    theme: Theme
    sound: bool = False

    def record(self, file: BinaryIO, suffix: str, report: Report) -> None:
        from galton.export.encoders import Gif, Mp4  # av is slow to import, and the window only describes its films

        (width, height), take = self.pixels, self.take
        scale = min(width / 1040, height / 650) if width > 1.2 * height else width / 760
        canvas = Canvas(pygame.Surface(self.pixels, depth=32), self.theme, scale)
        stage, ear = Stage(canvas, canvas.area.inflate(0, -20), take.scene), Ear()
        with Gif(file, self.pixels, self.theme) if suffix == ".gif" else Mp4(file, self.pixels, self.sound) as encoder:
            frames = max(1, round(take.seconds * encoder.rate))
            for _ in range(round(RUN_UP * encoder.rate)):
                take.advance(1 / encoder.rate)
            for frame in range(frames):
                caption = take.advance(1 / encoder.rate)
                canvas.surface.fill(self.theme.background)
                stage.paint(canvas, take.scene)
                if caption:
                    stage.caption(canvas, caption, self.theme.ink)
                encoder.add(canvas.surface, ear.listen(take.scene), frames_left=frames - 1 - frame)
                report((frame + 1) / frames)
