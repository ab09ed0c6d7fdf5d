"""Runs the experiments that the report rests on."""

from dataclasses import replace
from pathlib import Path

from rrl.config.design import Design, Variant, load_design
from rrl.errors import InputError
from rrl.running.experiment import Experiment, share_of
from rrl.running.runner import fill
from rrl.storage.results import Results, read_results

ROOT = Path(__file__).parents[2]
CONFIGS = {
    path.stem: path
    for path in [
        *sorted(ROOT.glob("configs/paper/*.yaml")),
        ROOT / "configs/policy-vs-regressors.yaml",
    ]
}
QUICK_SEEDS = 2
QUICK_DIVISOR = 25


class RunsFailed(Exception):
    """No verdict may rest on only those seeds that happened to survive."""


def run_all(folder: Path, quick: bool, jobs: int | None, overwrite: bool) -> dict[str, Results]:
    """The results of each config."""
    designs = [load_design(path) for path in CONFIGS.values()]
    if quick:
        designs = list(map(shortened, designs))
    wanted = [
        Experiment(design, folder / design.name, share_of(design, None)) for design in designs
    ]
    if failures := fill(wanted, jobs, overwrite=overwrite, quiet=quick):
        raise RunsFailed(f"failed runs in {folder}: {failures}")
    return {each.design.name: read_results(each.path) for each in wanted}


def shortened(design: Design) -> Design:
    """Fewer seeds, and shorter stages and tests, with as many tests as before."""

    def less(count: int | None) -> int:
        if count is None or count % QUICK_DIVISOR:
            raise InputError(f"{design.name}: counts must be multiples of {QUICK_DIVISOR}")
        return count // QUICK_DIVISOR

    def shorter(variant: Variant) -> Variant:
        config, tests = variant.config, variant.config.evaluation
        stages = tuple(stage._replace(length=less(stage.length)) for stage in config.stages)
        tests = tests._replace(every=less(tests.every), size=less(tests.size))
        return variant._replace(config=replace(config, stages=stages, evaluation=tests))

    variants = list(map(shorter, design.variants))
    return design._replace(seeds=design.seeds[:QUICK_SEEDS], variants=variants)
