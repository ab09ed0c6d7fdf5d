"""The command `rrl`, as a process of its own. `python -m rrl` is the same."""

import gc
import os

from rrl.cli import main


def start() -> None:
    """Spares a short command two costs that it has no use for."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would spin as they start
    gc.set_threshold(100_000)  # imports make many objects, and hardly any garbage
    try:
        main(prog_name="rrl")
    finally:
        gc.freeze()  # or Python would search them all once more on its way out


if __name__ == "__main__":
    start()
