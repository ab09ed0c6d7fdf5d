"""Lets a long experiment go on where it was stopped."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

import rrl

output_option = click.option(
    "--output", type=click.Path(path_type=Path), help="[default: under results/]"
)
every_option = click.option(
    "--every", default=1, show_default=True, help="Try one test problem in so many."
)
seeds_option = click.option("--seeds", default=3, show_default=True)
first_seed_option = click.option("--first-seed", default=0, show_default=True)


class Trained(NamedTuple):
    model: Path
    cpu_seconds: float

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model.read_bytes()).hexdigest()[:16]


def train(config: dict[str, Any], folder: Path, seed: int) -> Trained:
    """The policy agent with its defaults, and no test worth the name. A finished run is kept."""
    config = config | {"agent": "policy", "evaluation": {"every": 10**6, "episodes": 1}}
    (runs,) = rrl.run(config, folder / f"seed-{seed}", seeds=[seed], jobs=1, quiet=True).variants
    if runs.failed:
        raise click.ClickException(f"the run in {folder} failed")
    return Trained(Path(runs.models[0]), float(runs.cpu_seconds[0]))


class Journal:
    """Measurements, a line of JSON each. One that is there is not made again."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        self._entries = dict(map(json.loads, lines))

    def measured(self, key: str, measure: Callable[[], Any]) -> Any:
        if key not in self._entries:
            self._entries[key] = measure()
            with self._path.open("a", encoding="utf-8") as file:
                file.write(json.dumps([key, self._entries[key]]) + "\n")
        return self._entries[key]
