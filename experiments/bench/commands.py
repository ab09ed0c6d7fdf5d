"""Each command on a folder of a few runs, and on one of ten times as many."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments.bench.measuring import Row, command, grown
from experiments.bench.runs import SHORTENED

SEEDS, BLOCKS = 10, 10
VARIANTS = {name: {"regressor": {"type": name}} for name in ("TG", "TRENDI")}


def rows() -> Iterator[Row]:
    few, many = _seconds(1), _seconds(10)
    for name, seconds in few.items():
        unit, size = ("blocks", BLOCKS) if name == "evaluate" else ("runs", SEEDS * len(VARIANTS))
        yield grown(f"`rrl {name}`, {unit}", size, seconds, many[name])


def _seconds(scale: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        config, results = Path(folder, "config.yaml"), Path(folder, "results")
        design = SHORTENED | {"seeds": SEEDS * scale, "variants": VARIANTS}
        config.write_text(json.dumps(design), "utf-8")
        model = results / "runs/TRENDI/seed-0/model.json"
        arguments: dict[str, list[object]] = {
            "check": [config],
            "run": [config, "--jobs", 1, "-o", results],
            "table": [results],
            "plot": [results],
            "evaluate": [model, "--set", f"evaluation.environment.blocks={BLOCKS * scale}"],
        }
        return {name: command(name, *rest)[0] for name, rest in arguments.items()}
