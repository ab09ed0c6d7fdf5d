"""What all benchmarks share: the clock, a process of one's own, and a row of results."""

import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from typing import Any, NamedTuple, TypeVar

REPEATS = 3
PEERS = {"queries": "swipl", "tg": "river", "drift": "river", "pddl": "pddlgym", "bongard": "re3py"}

Result = TypeVar("Result")


class Row(NamedTuple):
    work: str
    ours: str
    peer: str = ""
    ratio: float | None = None  # above 1 where we are ahead
    note: str = ""


def measure(name: str) -> list[Row]:
    """The rows of the module with this name, unless its peer is missing."""
    peer = PEERS.get(name)
    if peer and not (find_spec(peer) or shutil.which(peer)):
        return [Row(name, "skipped", f"{peer} is not installed")]
    return list(import_module(f"experiments.bench.{name}").rows())


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    """The least CPU time of a few calls, which leaves out any warming up, and the last result."""
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        result = work()
        times.append(time.process_time() - started)
    return min(times), result


def rates(work: str, count: int, ours: float, peer: str, theirs: float, note: str) -> Row:
    """Compares the seconds that each side took for `count` items."""
    return Row(
        work, f"{count / ours:,.0f}/s", f"{peer}: {count / theirs:,.0f}/s", theirs / ours, note
    )


def isolated(function: Callable[..., Result], *arguments: Any, **environment: str) -> Result:
    """Calls a function in a new process, with some more environment variables."""
    before = os.environ.copy()
    os.environ.update(environment)
    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(function, *arguments).result()
    finally:
        os.environ.clear()
        os.environ.update(before)
