"""When the command began, before the slow imports."""

import time

LAUNCHED = time.perf_counter()
