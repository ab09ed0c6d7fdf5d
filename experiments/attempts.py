"""Runs a planner on one problem, within limits of time and memory, and has Mimir check its plan."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

import click

from experiments.mimir import validated_cost

MAX_MEGABYTES = 4096
PATIENCE = 10  # the limit is on CPU time, so on a busy machine the wait is longer
MARGIN = 3  # seconds of the limit that are left for starting and ending the command


class Attempt(NamedTuple):
    cost: float | None  # None without a plan
    by_policy: bool
    seconds: float  # of CPU, start-up included
    megabytes: int


def by_model(model: Path, domain: Path, problem: Path, seconds: float, search: bool) -> Attempt:
    command = [sys.executable, "-m", "rrl", "plan", model.resolve(), problem.resolve()]
    command += ["--time-limit", seconds - MARGIN, *["--no-search"] * (not search)]
    return _attempt(command, "output", domain, problem, seconds)


def by_lama(driver: Path, domain: Path, problem: Path, seconds: float) -> Attempt:
    command = [sys.executable, driver.resolve(), "--alias", "lama-first"]
    command += ["--overall-time-limit", f"{seconds:.0f}s"]
    command += ["--overall-memory-limit", f"{MAX_MEGABYTES}M"]
    return _attempt(
        [*command, domain.resolve(), problem.resolve()], "sas_plan", domain, problem, seconds
    )


def _attempt(command: list, plan_file: str, domain: Path, problem: Path, limit: float) -> Attempt:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "output").open("w") as output, (folder / "errors").open("w") as errors:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=folder,
                stdout=output,
                stderr=errors,
                process_group=0,
                preexec_fn=_cap_memory,
            )
        timer = threading.Timer(PATIENCE * limit, os.killpg, [process.pid, signal.SIGKILL])
        timer.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        timer.cancel()
        seconds, megabytes, cost = usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10, None
        in_limits = seconds <= limit and megabytes <= MAX_MEGABYTES
        if process.returncode == 0 and in_limits:
            cost = validated_cost(domain, problem, (folder / plan_file).read_text())
            if cost is None:
                raise click.ClickException(f"Mimir rejects the plan for {problem}")
        by_policy = cost is not None and "no search" in (folder / "errors").read_text()
    return Attempt(cost, by_policy, seconds, megabytes)


def _cap_memory() -> None:
    """A guard only: libraries reserve far more addresses than they use."""
    resource.setrlimit(resource.RLIMIT_AS, ((MAX_MEGABYTES + 2048) << 20,) * 2)
