"""One run of each regressor on on(A,B) under the TRENDI paper's protocol, with its 25 tests."""

import resource
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from experiments.bench.measuring import Row, isolated

PROTOCOL = {
    "episodes": 2500,
    "environment": {"type": "blocks", "goal": "on(A,B)", "blocks": "3..5"},
    "guidance": {"every": 50, "traces": 5, "environment": {"blocks": 10}},
    "evaluation": {"every": 100, "episodes": 200, "environment": {"blocks": "3..10"}},
}
SHORTENED = PROTOCOL | {"episodes": 100, "evaluation": PROTOCOL["evaluation"] | {"episodes": 20}}
REGRESSORS = {name: {"regressor": {"type": name}} for name in ("TG", "TgR", "TRENDI", "RIB", "KBR")}
LEARNERS = REGRESSORS | {"policy": {"agent": {"type": "policy"}}}


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float
    score: float

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.2f} s, {self.megabytes:.0f} MB"


def cost_of(config: dict[str, Any]) -> Cost:
    """Meant for a new process, whose peak memory is then the run's."""
    from rrl.config.design import load_design
    from rrl.running.run import execute

    warnings.filterwarnings("ignore", "overflow")  # of hashes, when they are not compiled
    outcome = execute(load_design(config).variants[0].config, seed=0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(outcome.cpu_seconds, megabytes, outcome.curve[-1]["score"])


def rows() -> Iterator[Row]:
    for name, learner in REGRESSORS.items():
        short = isolated(cost_of, SHORTENED | learner)
        interpreted = isolated(cost_of, SHORTENED | learner, NUMBA_DISABLE_JIT="1")
        whole = isolated(cost_of, PROTOCOL | learner)
        yield Row(
            f"One on(A,B) run of {name}",
            str(whole),
            f"{SHORTENED['episodes']} episodes uncompiled: {interpreted.cpu_seconds:.1f} s, "
            f"against {short.cpu_seconds:.2f} s",
            interpreted.cpu_seconds / short.cpu_seconds,
            f"score {whole.score:.2f}",
        )
