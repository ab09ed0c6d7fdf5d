"""Runs what a result folder still lacks of an experiment."""

import itertools
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path

from tqdm import tqdm

from rrl.config.design import ConfigSource, Design, load_design
from rrl.config.variants import Changes
from rrl.errors import InputError
from rrl.running.cluster import run_on_cluster
from rrl.running.workers import Event, Finished, InFlight, run_locally
from rrl.storage.folder import LOG, Job, ResultFolder
from rrl.storage.layout import file_name
from rrl.storage.results import Results, read_results

_GATHER_SECONDS = 5
_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"

_Waiting = dict[tuple[str, int], list[tuple[ResultFolder, Job]]]
"""Who waits for each distinct run."""


def run(
    config: ConfigSource,
    output: str | PathLike[str] | None = None,
    *,
    changes: Changes = (),
    seeds: int | Sequence[int] | None = None,
    jobs: int | None = None,
    shard: tuple[int, int] | None = None,
    cluster: str | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> Results:
    """Runs an experiment, given as a YAML file or a dict, into `output` (`results/<name>`).

    Finished runs are skipped. A run that fails is recorded and the others go on: see the
    `failed` seeds of each variant. `shard=(i, n)` does the i-th of n parts, counted from 1.
    """
    design = load_design(config, changes, seeds)
    wanted = share_of(design, shard)
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    if jobs and cluster:
        raise InputError("jobs counts local processes; on a cluster, start as many Dask workers")
    folder = ResultFolder(output_folder(design, output), design, overwrite)
    failures = fill({folder: wanted}, jobs, cluster, quiet)
    return replace(read_results(folder.path), just_failed=failures)


def output_folder(design: Design, output: str | PathLike[str] | None) -> Path:
    return Path("results", file_name(design.name)) if output is None else Path(output)


def share_of(design: Design, shard: tuple[int, int] | None) -> list[Job]:
    """A shard's jobs, in an order that gives every variant its first seeds early."""
    index, count = shard or (1, 1)
    if not 1 <= index <= count:
        raise InputError(f"there is no shard {index}/{count}: they go from 1 to {count}")
    # Dealt out by variant, so that no shard gets all the seeds of the slowest one.
    jobs = [Job(variant, seed) for variant in design.variants for seed in design.seeds]
    return sorted(jobs[index - 1 :: count], key=lambda job: job.seed)


def fill(
    wanted: Mapping[ResultFolder, list[Job]],
    processes: int | None,
    cluster: str | None,
    quiet: bool,
) -> int:
    """Does those of each folder's jobs that are not finished, and returns how many failed.

    A run that several variants or folders have in common is done once.
    """
    waiting: _Waiting = defaultdict(list)
    for folder, jobs in wanted.items():
        for job in itertools.filterfalse(folder.is_finished, jobs):
            waiting[job.identity].append((folder, job))
    total, left = (sum(map(len, each.values())) for each in (wanted, waiting))
    with closing(_Display(len(waiting), quiet)) as display:
        for note in (note for folder in wanted for note in folder.design.notes):
            display.say(f"Note: {note}")
        if left < total:
            display.say(f"{total - left} of {total} runs are already finished.")
        if not waiting:
            return 0
        jobs = [twins[0][1] for twins in waiting.values()]
        events = run_on_cluster(jobs, cluster) if cluster else run_locally(jobs, processes)
        try:
            with closing(events):
                return _record(events, waiting, display)
        finally:
            for folder in wanted:
                folder.gather()


def _record(events: Iterable[Event], waiting: _Waiting, display: "_Display") -> int:
    failures, changed = 0, set()
    gather_at = time.monotonic() + _GATHER_SECONDS
    for event in events:
        match event:
            case InFlight(runs):
                display.advance(runs)
            case Finished(done, (outcome, cause, log)):
                for folder, job in waiting[done.identity]:
                    folder.save(job, outcome, log)
                    changed.add(folder)
                    if outcome is None:
                        failures += 1
                        display.say(f"{job} failed: {cause}\n  see {folder.folder_of(job) / LOG}")
                display.finish(done, outcome.curve[-1]["score"] if outcome else None)
                if (started := time.monotonic()) > gather_at:
                    while changed:
                        changed.pop().gather()  # so that a sweep can be plotted while it runs
                    spent = time.monotonic() - started
                    gather_at = started + max(_GATHER_SECONDS, 50 * spent)
            case str():
                display.say(event)
    return failures


class _Display:
    """A progress bar on a terminal, and a line for each run in a pipe or a log."""

    def __init__(self, total: int, quiet: bool) -> None:
        self._total, self._done, self._quiet = total, 0, quiet
        self._said: set[str] = set()
        self._bar = tqdm(
            total=total,
            desc=f"0/{total} runs",
            disable=True if quiet or not total else None,
            bar_format=_BAR,
            leave=False,
            miniters=0,
            smoothing=0,
        )

    def say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            tqdm.write(text, file=sys.stderr)

    def advance(self, in_flight: float) -> None:
        self._bar.update(max(0, min(self._done + in_flight, self._total - 1e-6) - self._bar.n))

    def finish(self, job: Job, score: float | None) -> None:
        self._done += 1
        count = f"{self._done}/{self._total}"
        if not self._bar.disable:
            self._bar.set_description_str(f"{count} runs")
            self.advance(0)
        elif score is not None and not self._quiet:
            self.say(f"[{count}] {job}: {score:.3f}")

    def close(self) -> None:
        self._bar.close()
