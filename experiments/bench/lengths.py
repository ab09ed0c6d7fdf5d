"""Each learner on each kind of task, for a short run and for one ten times as long."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.bench.measuring import Row, grown, isolated
from experiments.bench.runs import LEARNERS, PROTOCOL, Cost, cost_of

CONFIGS = Path(__file__).parents[2] / "configs"
PDDL = {"domain": f"{CONFIGS}/pddl/domain.pddl", "problems": f"{CONFIGS}/pddl/training"}
TASKS: dict[str, dict[str, Any]] = {
    "blocks": PROTOCOL | {"episodes": 500},
    "tic-tac-toe": {"episodes": 200, "environment": {"type": "tictactoe"}},
    "PDDL": {"episodes": 20, "environment": {"type": "pddl", **PDDL}},
    "own class": {
        "episodes": 100,
        "environment": {"type": f"{CONFIGS}/custom/workshop.py:Workshop"},
    },
    "Bongard": {"examples": 2000, "data": {"type": "bongard", "noise": 0.1}},
    "ACE": {"examples": 100, "data": {"type": "ace", "path": f"{CONFIGS}/ace/networks.kb"}},
}


def rows() -> Iterator[Row]:
    for task, config in TASKS.items():
        unit = "episodes" if "episodes" in config else "examples"
        for name, learner in LEARNERS.items():
            if unit == "episodes" or "regressor" in learner:
                short, long = isolated(_short_and_long, config | learner, unit)
                work = f"{name} on {task}, {unit}"
                row = grown(work, config[unit], short.cpu_seconds, long.cpu_seconds)
                yield row._replace(note=f"{row.note}, {long.megabytes:.0f} MB")


def _short_and_long(config: dict[str, Any], unit: str) -> tuple[Cost, Cost]:
    return cost_of(config), cost_of(config | {unit: 10 * config[unit]})
