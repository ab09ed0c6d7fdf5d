"""What a user waits for before any work: compiling, loading the cache, and `--help`."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments.bench.measuring import REPEATS, Row, command
from experiments.bench.runs import LEARNERS, SHORTENED


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        config = Path(folder, "all.yaml")
        config.write_text(json.dumps(SHORTENED | {"variants": LEARNERS}), "utf-8")
        for cache in ("empty", "warm"):
            arguments = "run", config, "--seeds", 1, "--jobs", 1, "-o", Path(folder, cache)
            seconds, said = command(*arguments, NUMBA_CACHE_DIR=folder)
            note = "says that it compiles" if "Compiling" in said else ""
            yield Row(f"`rrl run`, six short runs, {cache} cache", f"{seconds:.1f} s", note=note)
    yield Row("`rrl --help`", f"{min(command('--help')[0] for _ in range(REPEATS)):.2f} s")
