"""Ways to call the command `rrl`, and small experiments to call it on."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from click.testing import CliRunner, Result

from rrl.cli import main
from rrl.config.design import load_design
from rrl.running.experiment import Experiment, folder_of, share_of
from rrl.running.run import execute
from rrl.storage.folder import Outcome
from tests.shared_data import ROOT

CORRIDOR = ROOT / "tests/data/runner/corridor.py"

SMALL = """\
seeds: 2
episodes: 60
environment: {type: blocks, blocks: 3..4}
guidance: {every: 10, traces: 2}
evaluation: {every: 20, episodes: 20}
variants:
  TG: {regressor: {type: tg, min_samples: 20}}
  TRENDI: {regressor: {type: trendi, min_samples: 20}}
"""


def rrl(*arguments: object, status: int = 0) -> Result:
    """Runs a command in this process."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def start(*arguments: object, env: dict[str, str] | None = None, **options: Any) -> Any:
    """Starts a command in a process of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", "rrl", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def written(folder: Path, text: str, name: str = "small.yaml") -> Path:
    (folder / name).write_bytes(text.encode())
    return folder / name


def outcome_of(config: dict[str, Any], seed: int = 0) -> Outcome:
    return execute(load_design(config).variants[0].config, seed)


def corridor(**arguments: object) -> dict[str, Any]:
    """A config of an environment that misbehaves on request."""
    return {
        "episodes": 10,
        "environment": {"type": f"{CORRIDOR}:Corridor", **arguments},
        "regressor": {"type": "tg"},
        "evaluation": {"every": 5, "episodes": 5},
    }


def fill(config: Any, path: Path, overwrite: bool = False) -> Path:
    """As `rrl run` does, but in this process."""
    design = load_design(config)
    with folder_of(Experiment(design, path, []), overwrite) as folder:
        for job in share_of(design, None):
            folder.save(job.variant.label, job.seed, execute(job.config, job.seed), "printed")
        folder.gather()
    return path
