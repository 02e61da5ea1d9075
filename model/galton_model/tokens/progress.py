"""Progress bars for huggingface_hub that draw nothing, so that Galton can show a download in its own way."""

from collections.abc import Callable
from typing import Any

from huggingface_hub.utils import tqdm


class SilentBar(tqdm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options | {"disable": True})
        self.update(options.get("initial") or 0)  # of a download that is resumed

    def update_transfer(self, n: int) -> None:
        """Do nothing. Without this method, a Xet download would count its bytes twice, in a second bar."""

    def set_transfer_postfix_str(self, *_: object, **__: object) -> None:
        pass


def reporting_bar(report: Callable[[int], None]) -> type[SilentBar]:
    """Make a class whose bars, one for each file, tell `report` how many bytes have come in all."""
    done = 0

    class ReportingBar(SilentBar):
        def update(self, n: float | None = 1) -> None:
            nonlocal done
            done += int(n or 0)
            report(done)

    return ReportingBar
