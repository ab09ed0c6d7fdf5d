"""What all benchmarks share: the clock, a process of one's own, and a row of results."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from typing import Any, NamedTuple

REPEATS = 5
PEERS = {"queries": "swipl", "tg": "river", "drift": "river", "pddl": "pddlgym", "bongard": "re3py"}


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


def timed[Result](work: Callable[[], Result]) -> tuple[float, Result]:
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


def grown(work: str, size: int, before: float, after: float) -> Row:
    """The seconds at some size and at ten times that."""
    times = f"{before:.2g} s → {after:.3g} s"
    return Row(f"{work}: {size:,} → {10 * size:,}", times, note=f"{after / before:.1f}× the time")


def command(*arguments: object, **environment: str) -> tuple[float, str]:
    """The CPU time of an `rrl` command and its workers, and what it wrote to standard error."""
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-m", "rrl", *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    after = os.times()
    spent = after.children_user + after.children_system
    return spent - before.children_user - before.children_system, done.stderr


def isolated[Result](
    function: Callable[..., Result], *arguments: Any, **environment: str
) -> Result:
    """Calls a function in a new process, with some more environment variables."""
    before = os.environ.copy()
    os.environ.update(environment)
    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(function, *arguments).result()
    finally:
        os.environ.clear()
        os.environ.update(before)
