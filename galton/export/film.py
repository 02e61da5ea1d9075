"""Films of the live board: the window's own scene and drawing, on a fixed clock."""

from dataclasses import dataclass
from typing import BinaryIO

import pygame

from galton.draw.canvas import CENTRE, Canvas
from galton.draw.page import PageView
from galton.draw.renderer import SceneRenderer
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Theme
from galton.export import Report
from galton.scene.chimes import SoundEvents
from galton.scene.film_scripts import FilmScript

USUAL_SIZES = {".mp4": "landscape", ".gif": "800x500"}
USUAL_SECONDS, LONGEST_SECONDS = 12.0, 3600.0
RUN_UP = 1.6  # seconds played before the first frame, so that it already has balls in the air


@dataclass(frozen=True)
class Film:
    script: FilmScript
    pixels: tuple[int, int]
    theme: Theme
    sound: bool = False

    def record(self, file: BinaryIO, suffix: str, report: Report) -> None:
        from galton.export.encoders import Gif, Mp4  # av is slow to import, and the window only describes its films

        (width, height), script = self.pixels, self.script
        scale = min(width / 1040, height / 650) if width > 1.2 * height else width / 760
        canvas = Canvas(pygame.Surface(self.pixels, depth=32), self.theme, scale)
        renderer, sounds = (
            SceneRenderer(canvas, canvas.area.inflate(0, -50).move(0, -15), script.scene, with_page=True),
            SoundEvents(),
        )
        page, view = script.scene.page, PageView()
        with Gif(file, self.pixels, self.theme) if suffix == ".gif" else Mp4(file, self.pixels, self.sound) as encoder:
            frames = max(1, round(script.seconds * encoder.rate))
            for _ in range(round(RUN_UP * encoder.rate)):
                script.advance(1 / encoder.rate)
            for frame in range(frames):
                caption = script.advance(1 / encoder.rate)
                canvas.surface.fill(self.theme.background)
                renderer.paint(canvas, script.scene)
                view.update(TextLayout(page.text[: page.caret], renderer.layout.page, 24), page.caret, 1 / encoder.rate)
                view.paint(canvas, script.scene)
                canvas.text(caption, canvas.area.centerx, canvas.area.bottom - 24, self.theme.ink, 18, at=CENTRE)
                encoder.add(canvas.surface, sounds.since_last_frame(script.scene), frames_left=frames - 1 - frame)
                report((frame + 1) / frames)
