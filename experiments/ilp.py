"""Cross-validates each regressor, with default settings, on ACE data sets.

python -m experiments.ilp path/to/bongard.kb path/to/muta.kb
"""

import tempfile
from pathlib import Path

import click

import rrl

LEARNERS = ("TG", "TgR", "RIB", "TRENDI", "KBR")


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seeds", default=3, show_default=True)
def main(sets: list[Path], seeds: int) -> None:
    for path in sets:
        config = {
            "seeds": seeds,
            "data": {"type": "ace", "path": str(path)},
            "variants": {name: {"regressor": name} for name in LEARNERS},
        }
        with tempfile.TemporaryDirectory() as output:
            variants = rrl.run(config, Path(output), jobs=1, quiet=True).variants
        for variant in variants:
            scores, seconds = variant.final(), variant.cpu_seconds.mean()
            click.echo(
                f"{path.name}, {variant.label}: {scores.mean():.3f} "
                f"({scores.min():.3f} to {scores.max():.3f}) in {seconds:.0f} s a run"
            )


if __name__ == "__main__":
    main()
