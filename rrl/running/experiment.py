"""An experiment's jobs, and what it tells its result folder."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from rrl.config.design import Design, Variant
from rrl.config.rerun import rerun_config
from rrl.config.resolved import RunConfig
from rrl.errors import InputError
from rrl.storage.folder import Contents, OtherResults, ResultFolder, open_folder
from rrl.storage.layout import Manifest, VariantRecord, read_manifest
from rrl.storage.provenance import code_digest, versions
from rrl.user_code.code import file_digest, relative


class Job(NamedTuple):
    variant: Variant
    seed: int

    def __str__(self) -> str:
        return f"{self.variant.label}, seed {self.seed}"

    @property
    def config(self) -> RunConfig:
        return self.variant.config.for_seed(self.seed)

    @property
    def identity(self) -> tuple[str, int]:
        """Jobs that agree in this give the same outcome."""
        return self.variant.config.digest, self.seed


class Experiment(NamedTuple):
    design: Design
    path: Path  # of its result folder
    jobs: list[Job]  # those that this process is to see to


def share_of(design: Design, shard: tuple[int, int] | None) -> list[Job]:
    """A shard's jobs, in an order that gives every variant its first seeds early."""
    index, count = shard or (1, 1)
    if not 1 <= index <= count:
        raise InputError(f"there is no shard {index}/{count}: they go from 1 to {count}")
    # Dealt out by variant, so that no shard gets all the seeds of the slowest one.
    jobs = [Job(variant, seed) for variant in design.variants for seed in design.seeds]
    return sorted(jobs[index - 1 :: count], key=lambda job: job.seed)


@contextmanager
def folder_of(experiment: Experiment, overwrite: bool) -> Iterator[ResultFolder]:
    design, path, _ = experiment
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(open_folder(path, _contents(design, path), overwrite))
        except OtherResults as error:
            raise InputError(f"{error}{_how_to_go_on(design, path)}") from None
        yield folder


def _contents(design: Design, path: Path) -> Contents:
    configs = {variant.label: variant.config for variant in design.variants}

    def has_input(label: str, name: str, digest: str) -> bool:
        """A file that only a cluster's workers have cannot be checked from here."""
        found = {file_digest(Path(code.home, name)) for code in configs[label].codes()}
        return digest in found or found == {None}

    text, inputs = rerun_config(design, path)
    variants = [
        VariantRecord(
            label=label,
            family=family,
            sweep=sweep,
            unit=config.kind.unit,
            stages=[stage.length for stage in config.stages],
            score=config.score_name,
            learns=config.learning.learns,
            config=config.summary,
        )
        for label, family, sweep, config, _ in design.variants
    ]
    manifest = Manifest(
        name=design.name,
        seeds=design.seeds,
        code=code_digest(),
        versions=versions(),
        variants=variants,
        inputs=sorted(inputs),
    )
    digests = {label: config.digest for label, config in configs.items()}
    return Contents(manifest, digests, text, inputs, has_input)


def _how_to_go_on(design: Design, path: Path) -> str:
    """For whoever has made a finished experiment longer."""
    earlier = {variant.label: variant for variant in read_manifest(path).variants}
    config, before = design.variants[0].config, earlier.get(design.variants[0].label)
    if before is None or config.evaluation.folds or config.length <= sum(before.stages):
        return ""
    start = f"start_from={relative(path, config.folder)}"
    last = config.stages[-1]
    changes = [start, f"{config.kind.unit}={config.length - sum(before.stages)}"]
    if len(config.stages) > 1:
        return (
            f". To go on from where each run stopped, keep only the last stage, of "
            f"{last.length - before.stages[-1]} {config.kind.unit}, "
            f"and add --set {shlex.quote(start)}"
        )
    options = shlex.join(
        [*(word for it in changes for word in ("--set", it)), "-o", f"{path}-more"]
    )
    return f". To go on from where each run stopped, run the config with: {options}"
