"""Frames into MP4 or GIF, one at a time, so that memory stays flat however long the film is."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import BinaryIO, Self

import av
import numpy as np
import pygame
from numpy.typing import NDArray

from galton.draw.cabinet import plate_shades
from galton.draw.sprites import pixels_of
from galton.draw.theme import Colour, Theme, mix
from galton.export.film.soundtrack import SAMPLE_RATE, Soundtrack
from galton.scene.chimes import Chime

# FFmpeg's numbers. sRGB has BT.709's primaries, and its own transfer curve.
BT709 = 1
SRGB = 13
LIMITED_RANGE = 1
INDEX_BYTES = 4096
INDEX_BYTES_A_SECOND = 1600  # at most, with sound
QUEUED_FRAMES = 3
TINT_STRENGTHS = 0.18, 0.38, 0.66, 1  # of the ramp's colours in a GIF's palette
GREY_STEPS = 8
PLATE_SHADES = 14
WOOD_SHADES = 0.5, 0.65, 0.78, 0.89, 1, 1.12, 1.3
GLASS_SHADES = ((0, 0, 0), 0.45), ((0, 0, 0), 0.22), ((255, 255, 255), 0.5)  # what a marble's colour is mixed with
COLOUR_TOLERANCE = 29  # of 255
LOOP_FRAMES = 12  # a GIF dissolves into its first frame over so many, so that it goes round without a jump


class GuardedFile:
    """Keeps a full disk's error for `check` to raise, since PyAV prints a traceback if it meets a second."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._error: OSError | None = None

    def write(self, data: bytes) -> int:
        self._attempt(self._file.write, data)
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._attempt(self._file.seek, offset, whence)

    def tell(self) -> int:
        return self._attempt(self._file.tell)

    def check(self) -> None:
        if self._error:
            raise self._error

    def _attempt(self, action: Callable[..., int], *arguments: object) -> int:
        try:
            return 0 if self._error else action(*arguments)
        except OSError as error:
            self._error = error
            return 0


class Encoder:
    """Writes frames to a file, and finishes it at the end of a `with` block."""

    rate: int  # frames a second
    video: av.VideoStream
    audio: av.AudioStream | None = None

    def __init__(self, file: BinaryIO, format: str, options: dict[str, str]) -> None:
        self.file = GuardedFile(file)
        self.container = av.open(self.file, "w", format=format, options=options)

    def add(self, surface: pygame.Surface, chimes: list[Chime], frames_left: int) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, trouble: object, *details: object) -> None:
        if trouble:  # the file will be thrown away, and a second error would hide the first
            with suppress(av.FFmpegError):
                self.container.close()
            return
        with self.container:
            self.container.mux(self.video.encode(None))
            if self.audio:
                self.container.mux(self.audio.encode(None))
        self.file.check()


class Mp4(Encoder):
    """H.264 as phones and social sites want it: the index first, no edit list, and tagged colours."""

    rate = 30

    def __init__(self, file: BinaryIO, pixels: tuple[int, int], seconds: float, sound: bool) -> None:
        # Room is left for the index, since moving it to the front afterwards would need the file opened again by name.
        index = INDEX_BYTES + round(INDEX_BYTES_A_SECOND * seconds)
        super().__init__(file, "mp4", {"moov_size": str(index), "use_editlist": "0", "avoid_negative_ts": "disabled"})
        # This preset has no B-frames, whose delay only an edit list could hide. A fixed quantiser saves a quarter
        # of the time that rate control would take.
        self.video = self.container.add_stream("libx264", self.rate, {"preset": "ultrafast", "qp": "23", "g": "60"})
        codec = self.video.codec_context
        codec.width, codec.height = pixels
        codec.pix_fmt = "yuv420p"
        codec.colorspace = codec.color_primaries = BT709
        codec.color_trc = SRGB
        codec.color_range = LIMITED_RANGE
        codec.thread_type = "AUTO"
        self.audio = self.container.add_stream("aac", SAMPLE_RATE, layout="stereo") if sound else None
        self._soundtrack = Soundtrack(self.rate)
        self._convert = av.video.reformatter.VideoReformatter()
        self._thread = ThreadPoolExecutor(1)  # converts and encodes one frame while the next is drawn
        self._queued: deque[Future[None]] = deque()
        self._buffers = np.empty((QUEUED_FRAMES + 1, *pixels[::-1]), np.uint32)  # new memory would cost page faults

    def add(self, surface: pygame.Surface, chimes: list[Chime], frames_left: int) -> None:
        pixels = self._buffers[frames_left % len(self._buffers)]
        pixels[:] = pixels_of(surface)
        self._queued.append(self._thread.submit(self._encode, pixels, chimes, last=frames_left == 0))
        while len(self._queued) > min(QUEUED_FRAMES, frames_left):
            self._queued.popleft().result()

    def __exit__(self, trouble: object, *details: object) -> None:
        self._thread.shutdown(cancel_futures=True)
        super().__exit__(trouble, *details)

    def _encode(self, pixels: NDArray[np.uint32], chimes: list[Chime], *, last: bool) -> None:
        frame = av.VideoFrame.from_numpy_buffer(pixels[..., None].view(np.uint8), "bgra")
        frame = self._convert.reformat(frame, format="yuv420p", dst_colorspace=BT709, threads=1)
        self.container.mux(self.video.encode(frame))
        if self.audio:
            sound = av.AudioFrame.from_ndarray(self._soundtrack.frame(chimes, last=last), "fltp", "stereo")
            sound.sample_rate = SAMPLE_RATE
            self.container.mux(self.audio.encode(sound))


class Gif(Encoder):
    """A looping GIF. Its palette is known in advance: it has the shades of the theme's colours and materials."""

    rate = 25

    def __init__(self, file: BinaryIO, pixels: tuple[int, int], theme: Theme) -> None:
        super().__init__(file, "gif", {"loop": "0"})
        self.video = self.container.add_stream("gif", self.rate)
        codec = self.video.codec_context
        codec.width, codec.height = pixels
        codec.pix_fmt = "pal8"
        colours = _palette_colours(theme)
        self._palette = np.zeros((256, 4), np.uint8)  # the entries left clear let FFmpeg skip unchanged pixels
        self._palette[: len(colours)] = np.insert(colours, 0, 255, axis=1)
        self._nearest = _nearest_colours(colours)
        # A pixel keeps its colour through slight changes, which would otherwise be most of the file.
        self._alike = np.abs(colours[:, None] - colours).max(-1) < COLOUR_TOLERANCE
        grounds = len(_grounds(theme))
        self._alike[:, :grounds] = self._alike[:grounds, :] = False  # but the background and the plate stay clean
        self._shown = np.zeros(pixels[::-1], np.uint8)
        self._first: pygame.Surface | None = None

    def add(self, surface: pygame.Surface, chimes: list[Chime], frames_left: int) -> None:
        self._first = self._first or surface.copy()
        if frames_left < LOOP_FRAMES:
            self._first.set_alpha(round(255 * (1 - (frames_left + 1) / (LOOP_FRAMES + 1))))
            surface.blit(self._first)
        packed = pixels_of(surface)
        coarse = (packed >> 6 & 0x3F000) | (packed >> 4 & 0xFC0) | (packed >> 2 & 0x3F)  # six bits of each channel
        indices = self._nearest.take(coarse)
        self._shown = np.where(self._alike[self._shown, indices], self._shown, indices)
        frame = av.VideoFrame.from_ndarray((self._shown, self._palette), "pal8")
        self.container.mux(self.video.encode(frame))


def _grounds(theme: Theme) -> list[Colour]:
    """The colours of the background and of the plate."""
    plate = plate_shades(theme.on_plate, PLATE_SHADES) if theme.plate else []
    return list(dict.fromkeys([theme.background, *plate]))


def _palette_colours(theme: Theme) -> NDArray[np.int64]:
    """The colours of a GIF, as rows of RGB. The grounds come first."""
    faded = theme.on_plate.faded
    inks = theme.ball, theme.peg, theme.surprise
    greys = [faded(ink, step / GREY_STEPS) for ink in inks for step in range(GREY_STEPS + 1)]
    type_greys = [theme.faded(theme.ink, step / GREY_STEPS) for step in range(GREY_STEPS + 1)]
    hues = theme.ramp[1::3]
    tints = [faded(colour, strength) for colour in hues for strength in TINT_STRENGTHS]
    glass = [mix(colour, other, share) for colour in hues for other, share in GLASS_SHADES]
    tile = theme.on_tile
    tiles = [mix(tile.background, tile.ink, share) for share in (0, 0.05, 0.3, 0.6, 1)]
    wood = [tuple(min(255, round(shade * part)) for part in theme.wood) for shade in WOOD_SHADES] if theme.wood else []
    plain = theme.muted, theme.line, theme.panel
    distinct = dict.fromkeys([*_grounds(theme), *greys, *type_greys, *plain, *tints, *glass, *tiles, *wood])
    return np.array(list(distinct))


def _nearest_colours(colours: NDArray[np.int64]) -> NDArray[np.uint8]:
    """A table of the nearest of `colours` to each colour with six bits to a channel."""
    planes = np.indices((64, 64, 64)).reshape(3, 64, -1).transpose(1, 2, 0) * 4 + 1.5  # one at a time, to save memory
    squares = (colours**2).sum(1)
    nearest = [(squares - 2 * plane @ colours.T).argmin(1) for plane in planes]
    return np.concatenate(nearest).astype(np.uint8)
