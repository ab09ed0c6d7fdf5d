"""Tests every model of an experiment at each value of one setting."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from rrl.errors import InputError
from rrl.running.model import load_model
from rrl.storage.layout import Row
from rrl.storage.results import Across, Results, VariantResults


def evaluate_over(
    results: Results, over: str, changes: Sequence[str], seed: int | None, trust_code: bool
) -> Across:
    """`over` is written `KEY=V1,V2`, with a key as for `--set`."""
    key, _, listed = (part.strip() for part in over.partition("="))
    values = _split(listed)
    if not (key and all(values)) or len(set(values)) < len(values):
        raise InputError(
            "write --over KEY=V1,V2 with distinct values, as in environment.blocks=5,10"
        )
    variants = [variant for variant in results.variants if variant.seeds]
    if not variants:
        raise InputError(f"{results.folder} has no finished run to test")
    total = len(values) * sum(len(variant.seeds) for variant in variants)
    with tqdm(total=total, disable=None, leave=False, unit="test") as bar:

        def tested(variant: VariantResults) -> VariantResults:
            rows: list[list[Row]] = []
            for path in variant.models:
                model = load_model(path, trust_code=trust_code)
                rows.append([])
                for value in values:
                    rows[-1].append(model.evaluate([*changes, f"{key}={value}"], seed).measures)
                    bar.update()
            names = dict.fromkeys(name for row in rows for measures in row for name in measures)
            columns = {
                name: np.array([[measures.get(name, np.nan) for measures in row] for row in rows])
                for name in names
            }
            return replace(variant, columns=columns)

        return Across(results.name, results.folder, key, values, list(map(tested, variants)))


def _split(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes, so that `on(A,B)` is one value."""
    values, depth = [""], 0
    for piece in re.findall(r""""[^"]*"|'[^']*'|.""", text):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and not depth:
            values.append("")
        else:
            values[-1] += piece
    return [value.strip() for value in values]
