"""What a user waits for before any work: compiling, loading the cache, and `--help`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments.bench.measuring import REPEATS, Row
from experiments.bench.runs import REGRESSORS, SHORTENED

EVERY_LEARNER = {name: {"regressor": {"type": name}} for name in REGRESSORS}
EVERY_LEARNER["policy"] = {"agent": {"type": "policy"}}


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        config = Path(folder, "all.yaml")
        config.write_text(json.dumps(SHORTENED | {"variants": EVERY_LEARNER}), "utf-8")
        for cache in ("empty", "warm"):
            command = ["run", str(config), "--jobs", "1", "-o", str(Path(folder, cache))]
            seconds, said = _command(*command, NUMBA_CACHE_DIR=folder)
            note = "says that it compiles" if "Compiling" in said else ""
            yield Row(f"`rrl run`, six short runs, {cache} cache", f"{seconds:.1f} s", note=note)
    yield Row("`rrl --help`", f"{min(_command('--help')[0] for _ in range(REPEATS)):.2f} s")


def _command(*arguments: str, **environment: str) -> tuple[float, str]:
    """The CPU time of a command and its workers, and what it wrote to standard error."""
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-m", "rrl", *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    after = os.times()
    spent = after.children_user + after.children_system
    return spent - before.children_user - before.children_system, done.stderr
