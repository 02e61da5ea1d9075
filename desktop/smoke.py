"""Show that the built app plays, learns a Word file in its window, and saves prints and a film, with no Python at hand.

python desktop/smoke.py dist/Galton/Galton
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from html import escape
from pathlib import Path

SAMPLE = Path(__file__).resolve().parent.parent / "assets" / "sample.txt"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LONGEST = 300  # seconds for any one thing


def write_docx(path: Path, text: str) -> None:
    paragraphs = "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in text.splitlines())
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{WORD}"><w:body>{paragraphs}</w:body></w:document>'
        )


def check(app: Path, home: Path) -> None:
    """Try the app, and judge it by the files that it leaves, since on Windows it has no console."""
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("PYTHON")}
    environment |= {"PATH": "", "GALTON_HOME": str(home), "SDL_AUDIODRIVER": "dummy"}
    write_docx(home / "log.docx", SAMPLE.read_text(encoding="utf-8")[:2000])
    (home / "words.txt").write_text("The lamp was lit at six,\nand the sea was kind. Ёж 龍 👍", encoding="utf-8")
    with subprocess.Popen([app, "log.docx", "--seconds", str(LONGEST)], cwd=home, env=environment) as window:
        while window.poll() is None and not (home / "models" / "log.safetensors").exists():
            time.sleep(0.5)
        window.terminate()
    for command in (
        "-m log --mode gpt --seconds 3 --screenshot window.png",
        "render -m log --size A5 -o print.png",
        "render --style meadow --text words.txt -o print.pdf",
        "render -m log --size 320x200 --seconds 1 --sound -o film.mp4",
    ):
        subprocess.run([app, *command.split()], cwd=home, env=environment, timeout=LONGEST, check=True)
        print(f"{command}: {(home / command.split()[-1]).stat().st_size:,} bytes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        check(Path(sys.argv[1]).resolve(), Path(folder))
