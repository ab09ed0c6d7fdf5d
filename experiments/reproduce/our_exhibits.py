"""What neither paper has: the policy agent beside the five regressors."""

from experiments.reproduce.exhibits import Exhibit, Figure, Panel
from experiments.reproduce.studies import OURS, Studies
from rrl.report.formats import Cell, Column, Table
from rrl.report.statistics import estimate
from rrl.report.tables import comparison_table

_STEPS = (100, 200, 500, 2500)


def exhibits(s: Studies) -> list[Exhibit]:
    results = s.experiments[OURS]
    panel = Panel("on(A,B), tested on 3 to 10 blocks", results.variants)
    rows: list[list[Cell]] = [
        [
            variant.label,
            *(estimate(variant.at(s.step(step))) for step in _STEPS),
            *(estimate(variant.final(size)).mean for size in ("leaves", "stored_examples")),
        ]
        for variant in results.variants
    ]
    columns = [Column("learner"), *(Column(f"after {s.step(step):,}", ".3f") for step in _STEPS)]
    columns += [Column("leaves", ".1f"), Column("examples", ",.0f")]
    contents: list[Figure | Table] = [
        Figure(OURS, "Ours: the policy agent and the five regressors", [panel]),
        Table("Ours: scores by episode, and final sizes", columns, rows),
        comparison_table(results, "Policy agent"),
    ]
    return [Exhibit(content, [OURS]) for content in contents]
