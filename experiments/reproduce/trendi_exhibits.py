"""The figures and tables of the TRENDI paper, and the comparison of the forms of prediction."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from experiments.reproduce import published
from experiments.reproduce.exhibits import Exhibit, Figure, Panel
from experiments.reproduce.studies import (
    FORMS,
    IMPROVEMENTS,
    MAIN_ONLY,
    MULTIPLES,
    ONCE,
    OURS,
    SAMPLE_SIZES,
    Studies,
)
from rrl.report.formats import Cell, Column, Table
from rrl.report.statistics import estimate, welch
from rrl.storage.results import Values, VariantResults

LEARNERS = ("TG", "RIB", "TRENDI", "KBR")
_GRID = ["trendi-grid"]
_ON_AB = ["trendi-on-ab", "trendi-forms"]
_STACK = ["trendi-stack", "trendi-forms-stack"]
_PENTIUM = "The paper's times are from a 2.6 GHz Pentium 4, so a ratio is mostly one of hardware."


def exhibits(s: Studies) -> list[Exhibit]:
    def sample_sizes(s: Studies) -> Iterable[VariantResults]:
        return (s.grid(1, size).labelled(f"sample size {size}") for size in SAMPLE_SIZES)

    def variances(s: Studies) -> Iterable[VariantResults]:
        return (s.grid(multiple, 100).labelled(f"M×{multiple}") for multiple in MULTIPLES)

    def improvements(s: Studies) -> Iterable[VariantResults]:
        return [*(s.improvement(b).labelled(f"b = {b:g}") for b in IMPROVEMENTS), s.on_ab("RIB")]

    def on_ab(s: Studies) -> Iterable[VariantResults]:
        return [*map(s.on_ab, LEARNERS), _squeezed(s.on_ab("TG, longer"), s.on_ab("TG"))]

    def numbered(number: int, caption: str, curves: _Curves) -> Figure:
        forms = MAIN_ONLY if number <= 3 else FORMS
        panels = [Panel(name.capitalize(), list(curves(s.under(f)))) for f, name in forms.items()]
        return Figure(f"trendi-{number}", f"Figure {number}: {caption}", panels)

    return [
        Exhibit(numbered(1, "the sample size, at M×1", sample_sizes), _GRID),
        Exhibit(numbered(2, "the maximum variance M, at a sample size of 100", variances), _GRID),
        Exhibit(_table_1(s), _GRID),
        Exhibit(_table_2(s), _GRID),
        Exhibit(_grid_table(s, "Final scores of the grid", ".3f", VariantResults.final), _GRID),
        Exhibit(_grid_table(s, "Stored examples", ",.0f", _stored), _GRID),
        Exhibit(numbered(3, "the factor b", improvements), ["trendi-improvement", "trendi-forms"]),
        Exhibit(numbered(4, "the regressors on on(A,B)", on_ab), _ON_AB),
        Exhibit(_table_3(s), _ON_AB),
        Exhibit(_t_values(s), [*_ON_AB, OURS]),
        Exhibit(_sizes(s), _ON_AB),
        Exhibit(numbered(5, "the regressors on stack", lambda s: map(s.stack, LEARNERS)), _STACK),
        Exhibit(_forms_figure(s), ["trendi-forms"]),
        Exhibit(_forms_table(s), ["trendi-forms", "trendi-forms-stack"]),
    ]


_Curves = Callable[[Studies], Iterable[VariantResults]]


def _squeezed(longer: VariantResults, usual: VariantResults) -> VariantResults:
    factor = longer.steps[-1] / usual.steps[-1]
    columns = longer.columns | {"step": longer.columns["step"] / factor}
    return replace(longer, columns=columns, label=f"TG, {factor:g}× the episodes")


def _grid_table(
    s: Studies,
    title: str,
    spec: str,
    measure: Callable[[VariantResults], Values],
    paper: dict[tuple[float, int], float] | None = None,
) -> Table:
    rows: list[list[Cell]] = []
    for m in MULTIPLES:
        if paper:
            rows.append([f"M×{m}", "the paper", *(f"{paper[m, n]:,}" for n in SAMPLE_SIZES)])
        rows.append([f"M×{m}", "ours", *(estimate(measure(s.grid(m, n))) for n in SAMPLE_SIZES)])
    sizes = (Column(f"size {size}", spec) for size in SAMPLE_SIZES)
    return Table(title, [Column("M"), Column("source"), *sizes], rows)


def _stored(variant: VariantResults) -> Values:
    return variant.final("stored_examples")


def _table_1(s: Studies) -> Table:
    title = "The paper's table 1: CPU seconds of a TRENDI run"
    table = _grid_table(s, title, ".2f", lambda v: v.cpu_seconds, published.GRID_SECONDS)
    return table._replace(note=_PENTIUM)


def _table_2(s: Studies) -> Table:
    title = "The paper's table 2: leaves of the final tree"
    return _grid_table(s, title, ".1f", lambda v: v.final("leaves"), published.GRID_LEAVES)


def _table_3(s: Studies) -> Table:
    rows: list[list[Cell]] = []
    for learner, paper in published.SECONDS.items():
        forms = FORMS if learner in published.STORED else ONCE
        for form, name in forms.items():
            variant = s.under(form).on_ab(learner)
            seconds, score = estimate(variant.cpu_seconds), estimate(variant.final())
            rows.append([learner, name, paper, seconds, paper / seconds.mean, score])
    columns = [Column("regressor"), Column("form"), Column("the paper", ",d")]
    columns += [Column("ours", ".2f"), Column("ratio", ",.0f"), Column("our score", ".3f")]
    return Table("The paper's table 3: CPU seconds of a run on on(A,B)", columns, rows, _PENTIUM)


def _beside_the_paper(title: str, spec: str, rows: list[list[Cell]]) -> Table:
    ours = (Column(name, spec) for name in FORMS.values())
    return Table(title, [Column("quantity"), Column("the paper", ",g"), *ours], rows)


def _t_values(s: Studies) -> Table:
    """The last column shows whether a lead survives the tuning of both sides."""
    sources = [*(s.under(form).on_ab for form in FORMS), s.tuned]
    rows: list[list[Cell]] = [
        [f"{a} against {b}", paper, *(welch(run(a).final(), run(b).final()).t for run in sources)]
        for (a, b), paper in published.T_VALUES.items()
    ]
    table = _beside_the_paper("t-values of the final scores on on(A,B)", ".2f", rows)
    columns = [*table.columns, Column("each at our defaults", ".2f")]
    note = "The paper gives TRENDI twice RIB's M. At our defaults the two have the same M."
    return table._replace(columns=columns, note=note)


def _sizes(s: Studies) -> Table:
    def row(
        name: str, paper: float, size: str, run: Callable[[Studies], VariantResults]
    ) -> list[Cell]:
        return [name, paper, *(estimate(run(s.under(form)).final(size)) for form in FORMS)]

    stored = published.STORED
    rows = [
        row("examples in TRENDI", stored["TRENDI"], "stored_examples", lambda s: s.on_ab("TRENDI")),
        row("examples in RIB", stored["RIB"], "stored_examples", lambda s: s.on_ab("RIB")),
        row("leaves of TG", published.TG_LEAVES, "leaves", lambda s: s.on_ab("TG")),
        row(
            "leaves of TRENDI", published.GRID_LEAVES[2, 100], "leaves", lambda s: s.on_ab("TRENDI")
        ),
    ]
    return _beside_the_paper("Final model sizes on on(A,B)", ",.1f", rows)


def _forms_figure(s: Studies) -> Figure:
    panels = [
        Panel(learner, [s.under(form).on_ab(learner).labelled(form) for form in FORMS])
        for learner in ("RIB", "TRENDI")
    ]
    return Figure("forms", "Not in the paper: the three forms of prediction on on(A,B)", panels)


def _forms_table(s: Studies) -> Table:
    rows: list[list[Cell]] = []
    for learner in ("RIB", "TRENDI"):
        for each in map(s.under, FORMS):
            runs = each.stack(learner), each.stack(learner, "unstack"), each.on_ab(learner)
            rows.append([learner, each.form, *(estimate(variant.final()) for variant in runs)])
    goals = (Column(goal, ".3f") for goal in ("stack", "unstack", "on(A,B)"))
    columns = [Column("regressor"), Column("prediction"), *goals]
    return Table("Not in the paper: final scores under each form", columns, rows)
