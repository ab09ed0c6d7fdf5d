"""A result folder whose numbers are given."""

import csv

from rrl.storage import layout


def make_folder(folder, scores, stages=(30,), sweeps=None, **records):
    """`scores` has, for each label, a curve for each seed with a test every 10 steps.

    `records` has changes to what the manifest says of a label.
    """
    common = {"family": "", "unit": "episodes", "stages": stages, "score": "Score", "config": {}}
    manifest = layout.Manifest(
        name="known",
        seeds=list(range(max(map(len, scores.values())))),
        code="",
        versions={},
        variants=[
            {"label": k, "sweep": (sweeps or {}).get(k, {}), **common} | records.get(k, {})
            for k in scores
        ],
    )
    (folder / layout.MANIFEST).write_text(manifest.model_dump_json(), "utf-8")
    tests, starts, runs = [layout.CURVE_COLUMNS], [layout.CURVE_COLUMNS], [layout.RUN_COLUMNS]
    for label, curves in scores.items():
        for seed, curve in enumerate(curves):
            for test, score in enumerate(curve):
                tests.append([label, seed, 10 * test, int(10 * test > stages[0]), score, 2, 3, 0])
            starts += [[label, seed, stages[0], 1, 0, 2, 3, 0]] * (len(stages) - 1)
            runs.append([label, seed, "ok", curve[-1], 2, 3, 0, 1.5, "model.json"])
    for name, rows in ((layout.CURVES, tests), (layout.STAGE_STARTS, starts), (layout.RUNS, runs)):
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return folder
