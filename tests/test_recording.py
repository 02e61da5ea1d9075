"""The recording of a token model that the tour plays."""

import subprocess
import sys


def test_the_recorded_example_needs_no_extra():
    script = "import sys; from galton.writing.recording import recorded_example as e; e(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers", "tokenizers", "huggingface_hub"} & {*modules}
