"""Runs what a result folder still lacks of an experiment."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike
from pathlib import Path

from tqdm import tqdm

from rrl.config.design import ConfigSource, load_design
from rrl.config.variants import Changes
from rrl.errors import InputError, RunsFailed
from rrl.running.cluster import run_on_cluster
from rrl.running.experiment import Experiment, Job, folder_of, share_of
from rrl.running.workers import Attempt, Event, Finished, InFlight, run_locally
from rrl.storage.folder import ResultFolder
from rrl.storage.layout import LOG, file_name, run_folder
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
    trust_code: bool = False,
) -> Results:
    """Runs an experiment, given as a YAML file or a dict, into `output` (`results/<name>`).

    Finished runs are skipped. A run that fails is recorded and the others go on: see the
    `failed` seeds of each variant. `shard=(i, n)` does the i-th of n parts, counted from 1.
    """
    design = load_design(config, changes, seeds, trust_code)
    wanted = share_of(design, shard)
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    if jobs and cluster:
        raise InputError("jobs counts local processes; on a cluster, start as many Dask workers")
    path = Path("results", file_name(design.name)) if output is None else Path(output)
    failures = fill([Experiment(design, path, wanted)], jobs, cluster, overwrite, quiet)
    return replace(read_results(path), just_failed=failures)


def fill(
    experiments: Sequence[Experiment],
    processes: int | None = None,
    cluster: str | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> int:
    """Does those of each experiment's jobs that are not finished, and returns how many failed.

    A run that several variants or experiments have in common is done once.
    """
    with ExitStack() as stack:
        folders = [stack.enter_context(folder_of(each, overwrite)) for each in experiments]
        waiting: _Waiting = defaultdict(list)
        for folder, experiment in zip(folders, experiments, strict=True):
            left = [j for j in experiment.jobs if not folder.is_finished(j.variant.label, j.seed)]
            for job in left:
                waiting[job.identity].append((folder, job))
            if not left:
                folder.take_over()
        display = stack.enter_context(closing(_Display(len(waiting), quiet)))
        for note in (note for each in experiments for note in each.design.notes):
            display.say(f"Note: {note}")
        total = sum(len(each.jobs) for each in experiments)
        if done := total - sum(map(len, waiting.values())):
            display.say(f"{done} of {total} runs are already finished.")
        if not waiting:
            return 0
        for folder in folders:
            stack.callback(folder.gather)
        jobs = [twins[0][1] for twins in waiting.values()]
        events = run_on_cluster(jobs, cluster) if cluster else run_locally(jobs, processes)
        return _record(stack.enter_context(closing(events)), waiting, display)


def _record(events: Iterable[Event], waiting: _Waiting, display: _Display) -> int:
    """Earlier results give way only to a run that has succeeded, and failures wait."""
    failures, changed = 0, set()
    held_back: dict[ResultFolder, list[tuple[Job, Attempt]]] = defaultdict(list)
    gather_at = time.monotonic() + _GATHER_SECONDS
    for event in events:
        match event:
            case InFlight(runs):
                display.advance(runs)
            case Finished(done, attempt):
                outcome = attempt.outcome
                for folder, job in waiting[done.identity]:
                    held_back[folder].append((job, attempt))
                    is_saved = bool(outcome) or not folder.holds_others
                    for each, ended in held_back.pop(folder) if is_saved else ():
                        folder.save(each.variant.label, each.seed, ended.outcome, ended.log)
                    changed.add(folder)
                    if outcome is None:
                        failures += 1
                        log = folder.path / run_folder(job.variant.label, job.seed) / LOG
                        display.say(f"{job} failed: {attempt.cause}" + f"\n  see {log}" * is_saved)
                display.finish(done, outcome.curve[-1]["score"] if outcome else None)
                if (started := time.monotonic()) > gather_at:
                    while changed:
                        changed.pop().gather()  # so that a sweep can be plotted while it runs
                    spent = time.monotonic() - started
                    gather_at = started + max(_GATHER_SECONDS, 50 * spent)
            case str():
                display.say(event)
    if held_back:
        kept = next(iter(held_back)).path
        raise RunsFailed(f"every run failed, so the earlier results in {kept} are kept")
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
