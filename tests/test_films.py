"""Films, as MP4 and GIF."""

import struct
from pathlib import Path

import av
import numpy as np
import pygame
import pytest
from PIL import Image

import galton
from galton.draw.renderer import SceneRenderer
from galton.draw.theme import bundled_themes
from galton.export.film.encoders import Mp4
from galton.export.film.film import STANDING
from galton.scene.chimes import Chime
from galton.scene.film_scripts import FilmScript, Playback
from galton.scene.timbres import WOOD, Note
from galton.writing.options import Options
from galton.writing.writer import Writer


def frames(path, every=1):
    with av.open(str(path)) as film:
        kept = [*film.decode(video=0)][::every]
    return np.array([frame.to_ndarray(format="rgb24") for frame in kept]).astype(int)


def test_an_mp4_is_h264_with_the_themes_colours_and_sound_if_asked(cli, model_file):
    assert cli("render -o a.mp4 --size 320x480 --seconds 1 --sound --opening --theme paper -m", model_file).status == 0
    with av.open("a.mp4") as film:
        assert [stream.codec_context.name for stream in film.streams] == ["h264", "aac"]
        sound = np.hstack([frame.to_ndarray() for frame in film.decode(audio=0)])
    assert 0.05 < np.abs(sound).max() <= 1
    pictures = frames("a.mp4")
    assert pictures.shape == (30, 480, 320, 3)
    assert pictures[0, 1, 1] == pytest.approx(bundled_themes()["paper"].background, abs=4)
    assert np.abs(np.diff(pictures[:22], axis=0)).mean((1, 2, 3)).min() > 0.05, "every frame moves"


def test_an_mp4_has_its_index_first_no_edit_list_and_srgb_tags(cli):
    cli("render -o a.mp4 --size 320x200 --seconds 1 --sound --mode pairs")
    data, boxes = Path("a.mp4").read_bytes(), {}
    while data:
        size, kind = struct.unpack(">I4s", data[:8])
        boxes[kind], data = data[:size], data[size:]
    assert [kind for kind in boxes if kind != b"free"] == [b"ftyp", b"moov", b"mdat"]
    assert b"elst" not in boxes[b"moov"]
    assert b"colrnclx" + struct.pack(">3H", 1, 13, 1) in boxes[b"moov"]
    with av.open("a.mp4") as film:
        assert [stream.start_time for stream in film.streams] == [0, 0]


@pytest.mark.parametrize(
    ("length", "seconds", "pace"),
    [
        (1, 0.1, None),
        (9, 6, None),
        (21, 6, "single"),
        (60, 4, "step"),
        (200, 6, None),
        (90, 3, "torrent"),
        (3200, 11, None),
    ],
)
def test_all_of_a_text_is_written_in_the_time_and_takes_most_of_it(model, prose, length, seconds, pace):
    writer = Writer(model, Options(mode="pairs", words=prose[:length], prompt="So: "))
    playback, written = Playback(FilmScript.write(writer, seconds, pace, beads=0)), []
    for _ in range(round((seconds + STANDING) * 25)):
        playback.advance(1 / 25)
        written.append(playback.text[: playback.written])
    assert written[-1] == "So: " + prose[:length]
    assert written.index(written[-1]) > 0.7 * seconds * 25 or length == 1


def test_a_film_without_a_text_writes_what_generate_writes(model):
    playback = Playback(FilmScript.write(Writer(model, Options(seed=3)), 6))
    assert 30 < len(playback.text) < 80
    assert playback.text == galton.write(model, length=len(playback.text), seed=3)


def test_a_tall_film_keeps_its_type_in_a_phones_safe_area_and_ends_on_the_print(cli, model_file, text_file):
    Path("short.txt").write_text(text_file.read_text(encoding="utf-8")[:260], encoding="utf-8")
    design = "--text short.txt --caption Log --style tapestry --mode pairs --theme night --no-small-print -m"
    assert "can read its words" in cli(f"render -o a.mp4 --size 270x480 --seconds 5 --beads 0 {design}", model_file).err
    pictures = np.abs(frames("a.mp4", every=10) - bundled_themes()["night"].background).max(-1) > 60
    rows, columns = np.nonzero(pictures[:9, :235].any(0))
    assert rows.min() > 0.12 * 480
    assert 0.08 * 270 < columns.min() < columns.max() < 0.92 * 270
    assert (pictures[-3] != pictures[-1]).mean() < 0.01, "the print is held"
    cli(f"render -o a.png --size 270x368 --with-words {design}", model_file)
    poster = np.abs(np.array(Image.open("a.png").convert("RGB")).astype(int) - bundled_themes()["night"].background)
    assert np.corrcoef(poster.max(-1).ravel(), pictures[-1, 47:415].ravel())[0, 1] > 0.6


def test_a_film_says_when_its_text_is_too_fast_or_too_long(cli, text_file):
    Path("short.txt").write_text("ab " * 20, encoding="utf-8")
    command = "render -o a.gif --force --size 200x200 --seconds 0.4 --mode pairs --text"
    assert "7 seconds would suit" in cli(command, "short.txt").err
    assert "shows the start" in cli(command, text_file).err


def test_a_gif_loops_and_a_seed_repeats_it(cli):
    for name in ("a.gif", "b.gif"):
        cli(f"render -o {name} --size 320x200 --seconds 1 --mode pairs --seed 1")
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    with Image.open("a.gif") as gif:
        assert (gif.n_frames, gif.info["loop"], gif.info["duration"]) == (25, 0, 40)
    pictures = frames("a.gif")
    assert np.abs(pictures[-1] - pictures[0]).mean() < np.abs(pictures[1] - pictures[0]).mean()


def test_an_interrupted_film_leaves_no_half_file_and_spares_the_old_one(cli, tmp_path, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    (path := tmp_path / "a.mp4").write_bytes(b"precious")
    monkeypatch.setattr(SceneRenderer, "paint", interrupt)
    assert cli("render -o a.mp4 --force --size 320x200 --mode pairs").status == 130
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"precious")]


def test_a_chime_on_the_left_of_the_board_is_heard_on_the_left():
    surface = pygame.Surface((200, 200), depth=32)
    with Path("a.mp4").open("wb") as file, Mp4(file, surface.size, seconds=0.2, sound=True) as encoder:
        for frames_left in reversed(range(6)):
            encoder.add(surface, [Chime(Note(WOOD, 440), level=0.2, pan=0.1)], frames_left)
    with av.open("a.mp4") as film:
        left, right = np.hstack([frame.to_ndarray() for frame in film.decode(audio=0)]).std(1)
    assert left > 2 * right
