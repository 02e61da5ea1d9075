"""galton render, for an MP4 or a GIF."""

from dataclasses import replace
from typing import BinaryIO

from galton.cli import output
from galton.cli.rendering import Rendering, refuse
from galton.draw.theme import DEFAULT_THEME
from galton.export.film.film import (
    DEFAULT_SECONDS,
    DEFAULT_SIZES,
    LONGEST_SECONDS,
    Film,
    film_writer,
    style_for,
    writing_seconds,
)
from galton.export.poster.colours import base_entries
from galton.export.poster.design import Design
from galton.export.vector.sizes import parse_size
from galton.scene.film_scripts import FilmScript
from galton_model import files
from galton_model.errors import Mistake, require_range

SHORTEST_SECONDS = 0.1


def render_film(rendering: Rendering) -> files.Content:
    given = rendering.given
    suffix = rendering.out.suffix.lower()
    if "sound" in given and suffix == ".gif":
        raise Mistake("A GIF has no sound. Make an .mp4, or leave out --sound.")
    if "opening" in given:
        refuse(given, ("mode", "text"), "can't go with --opening, which runs from random to the GPT")
    film = _plan_film(rendering, suffix)
    output.notice(film.notice)
    rendering.warn_of_words("film")

    def record(file: BinaryIO) -> None:
        with output.progress("Drawing") as report:
            film.record(file, suffix, report)

    return record


def _plan_film(rendering: Rendering, suffix: str) -> Film:
    given = rendering.given
    seconds = given.get("seconds", DEFAULT_SECONDS)
    require_range("--seconds", seconds, SHORTEST_SECONDS, LONGEST_SECONDS)
    defaults = Design(size=DEFAULT_SIZES[suffix], theme=DEFAULT_THEME, small_print=False)
    design = replace(defaults, **rendering.design_choices)
    parse_size(design.size, "film")  # so that a wrong one is refused before any work
    writer = film_writer(rendering.model, rendering.options)
    colours = base_entries(design)
    script = FilmScript.write(
        writer, writing_seconds(seconds), pace=given.get("pace"), beads=given.get("beads"), opening="opening" in given
    )
    if "style" not in given:
        design = replace(design, style=style_for(writer.options.prompt + script.words))
    return Film(script, seconds, design, colours, statistics="statistics" in given, sound="sound" in given)
