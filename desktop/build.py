"""Build Galton as an app that needs no Python, for the system that this runs on, and pack it into dist/.

pip install '.[app]' && python desktop/build.py
"""

import importlib.metadata
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import PyInstaller.__main__
import torch

from galton.app.display import icon
from galton.draw.canvas import as_png
from galton.draw.theme import DEFAULT_THEME, find_theme

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
LEFT_OUT = ["transformers", "peft", "scipy", "matplotlib", "pytest", "hypothesis", "mypy", "IPython", "setuptools"]
UNUSED = ["torch/test", "torch/include", "torch/share"]  # which PyInstaller's hook for torch takes along
DESKTOP_ENTRY = """[Desktop Entry]
Type=Application
Name=Galton
Comment=A Galton board that writes
Exec=sh -c 'exec "$(dirname "$1")/Galton"' sh %k
Icon=galton
StartupWMClass=galton
"""


def freeze(scratch: Path) -> Path:
    """The app's folder."""
    (picture := scratch / "galton.png").write_bytes(as_png(icon(find_theme(DEFAULT_THEME), 512)))
    modules = importlib.metadata.packages_distributions()
    arguments = [str(ROOT / "desktop" / "launch.py"), "--name=Galton", "--windowed", "--noconfirm", "--log-level=WARN"]
    arguments += [f"--distpath={DIST}", f"--workpath={scratch}", f"--specpath={scratch}"]
    arguments += [f"--paths={ROOT}", f"--paths={ROOT / 'model'}", f"--add-data={ROOT / 'assets'}:galton/assets"]
    arguments += [f"--collect-all={name}" for name in modules if name.startswith(("fontpkg_", "manimgx_fonts"))]
    arguments += [f"--collect-all={name}" for name in ("chardet", "trafilatura")]
    arguments += ["--collect-submodules=rich", "--collect-submodules=selectolax"]
    arguments += [f"--exclude-module={name}" for name in LEFT_OUT + ["tkinter"] * (sys.platform == "linux")]
    arguments += [f"--icon={picture}"] * (sys.platform != "linux")
    PyInstaller.__main__.run(arguments)
    if sys.platform == "darwin":  # it is signed, so nothing may be taken out
        return DIST / "Galton.app"
    for unused in UNUSED:
        shutil.rmtree(DIST / "Galton" / "_internal" / unused, ignore_errors=True)
    if sys.platform == "linux":
        shutil.copy(picture, DIST / "Galton")
        (DIST / "Galton" / "galton.desktop").write_text(DESKTOP_ENTRY, encoding="utf-8")
    return DIST / "Galton"


def pack(app: Path) -> Path:
    """Pack the app in the form that each system's file manager opens, and that keeps its links and permissions."""
    name = f"{DIST}/Galton-{importlib.metadata.version('galton')}-{platform.system()}-{platform.machine()}"
    if sys.platform == "win32":
        return Path(shutil.make_archive(name, "zip", DIST, app.name))
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, f"{name}.zip"], check=True)
        return Path(f"{name}.zip")
    with tarfile.open(f"{name}.tar.xz", "w:xz", preset=1) as archive:
        archive.add(app, app.name)
    return Path(f"{name}.tar.xz")


if __name__ == "__main__":
    if torch.version.cuda:
        sys.exit("This torch is for CUDA, and takes gigabytes. The README says how to get the one for the CPU.")
    with tempfile.TemporaryDirectory() as folder:
        packed = pack(freeze(Path(folder)))
    print(f"{packed}: {packed.stat().st_size / 1e6:.0f} MB")
