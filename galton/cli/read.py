"""galton read"""

from galton.cli import output, shared
from galton_model.text.cleaning import CHUNK
from galton_model.text.reading import ReadOptions, read_files


def read(
    *,
    files: shared.Files,
    reading_flags: shared.Reading,
    json: shared.Json = False,
) -> None:
    """Print the text that would be learned from some files."""
    reading = read_files(shared.expand_patterns(files), ReadOptions(**reading_flags))
    output.notice(reading.notice)
    if json:
        output.record(text=reading.text, read=list(map(str, reading.read)), skipped=list(map(str, reading.skipped)))
        return
    for start in range(0, len(reading.text), CHUNK):
        print(reading.text[start : start + CHUNK], end="", flush=True)
