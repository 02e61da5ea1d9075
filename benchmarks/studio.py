"""How soon the studio's preview follows a change, at 1280×800, from the change to the frame that shows it.

python benchmarks/studio.py
"""

import os
import statistics
import tempfile
import time

from running import report
lazy import galton
lazy from galton.app.settings import Settings
lazy from galton.app.state import AppState
lazy from galton.app.window import Window
lazy from galton.export.poster.styles import STYLES
lazy from galton.keywords import DesignKeywords
lazy from galton.writing.options import Options

POEM = """Hope is the thing with feathers
That perches in the soul,
And sings the tune without the words,
And never stops at all,

And sweetest in the gale is heard;
And sore must be the storm
That could abash the little bird
That kept so many warm."""
CHANGES: dict[str, list[DesignKeywords]] = {
    "colour": [{"background": f"#f0e8{blue}0"} for blue in range(5, 10)],
    "type": [{"font": font} for font in ("sans", "italic", "mono", "serif", "sans")],
}


def main() -> None:
    window = Window(AppState(galton.load(), Options(seed=1), Settings()), (1280, 800))
    studio = window.ui.studio
    studio.open()
    studio.design.tab = "Colours"
    studio.draft.area.set_text(POEM)

    def seconds_after(change: DesignKeywords) -> float:
        began = time.perf_counter()
        studio.draft.change(**change)
        window.frame(1 / 60)
        while studio.stage.drawing:
            time.sleep(max(0, 1 / 60 - (time.perf_counter() - began) % (1 / 60)))
            window.frame(1 / 60)
        return time.perf_counter() - began

    for style in STYLES:
        first = seconds_after({"style": style})
        medians = [f"{kind} {statistics.median(map(seconds_after, each)):.2f} s" for kind, each in CHANGES.items()]
        report(f"`{style}`", f"first {first:.2f} s, " + ", ".join(medians))
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["GALTON_HOME"] = home
        main()
