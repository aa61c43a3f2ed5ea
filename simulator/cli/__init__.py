"""The `perceptron` command. Each subcommand has a file, and imports what it needs when it runs."""

import gc
import os
import sys


def main() -> None:
    # Starting numpy's pool of threads takes longer than a lesson does, and nothing here needs it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every package
    # numba loads much of SciPy if it finds it, and nothing here uses that either.
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]
    gc.set_threshold(500_000)  # importing makes many objects and no garbage
    try:
        from simulator.cli.app import app
        from simulator.cli.console import guarded
    except KeyboardInterrupt:
        sys.exit(130)

    status = guarded(app)
    gc.freeze()  # nor is there any point in collecting them on the way out
    sys.exit(status)
