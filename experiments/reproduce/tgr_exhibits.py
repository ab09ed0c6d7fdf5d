"""The figures of the TgR paper, and the numbers in its text."""

from experiments.reproduce import odds, published
from experiments.reproduce.exhibits import Exhibit, Figure, Panel
from experiments.reproduce.studies import Studies
from rrl.report.formats import Cell, Column, Table
from rrl.report.results import Results
from rrl.report.statistics import estimate

_TRANSFER = {"tgr-blocks": "Blocks", "tgr-tictactoe": "Tic-tac-toe"}


def exhibits(s: Studies) -> list[Exhibit]:
    alternating, harder = "tgr-drift-alternating", "tgr-drift-harder"
    three = Panel("TgR on on(A,B)", [s.three_blocks()])
    return [
        _drift(2, "two concepts in turn", s.experiments[alternating]),
        _drift(3, "ever larger changes", s.experiments[harder]),
        Exhibit(_transfer_figure(s), list(_TRANSFER)),
        Exhibit(_transfer_table(s), list(_TRANSFER)),
        Exhibit(_practice_table(s), ["tgr-tictactoe"]),
        Exhibit(Figure("three-blocks", "Section 4.2: three blocks", [three]), ["tgr-three-blocks"]),
    ]


def _drift(number: int, caption: str, results: Results) -> Exhibit:
    panels = [Panel("Accuracy", results.variants), Panel("Tree size", results.variants, "nodes")]
    return Exhibit(Figure(f"tgr-{number}", f"Figure {number}: {caption}", panels), [results.name])


def _transfer_figure(s: Studies) -> Figure:
    whole = [Panel(title, s.experiments[name].variants) for name, title in _TRANSFER.items()]
    aligned = [
        Panel(f"{title}, target task", s.experiments[name].last_stages().variants)
        for name, title in _TRANSFER.items()
    ]
    caption = (
        "Figure 4: with and without transfer. Above, whole runs, tested on their current task; "
        "below, from the start of the target task"
    )
    return Figure("tgr-4", caption, whole + aligned)


def _transfer_table(s: Studies) -> Table:
    rows: list[list[Cell]] = [
        [title, v.label, *map(estimate, (v.at(0), v.at(s.step(500)), v.final(), v.area()))]
        for name, title in _TRANSFER.items()
        for v in s.experiments[name].last_stages().variants
    ]
    scores = (Column(name, ".3f") for name in ("at its start", "after 500", "final", "area"))
    return Table("Scores on the target task", [Column("task"), Column("learner"), *scores], rows)


def _practice_table(s: Studies) -> Table:
    rows: list[list[Cell]] = [
        [learner, paper, *(estimate(s.practice(learner, m)) for m in ("wins", "score"))]
        for learner, paper in published.PRACTICE_WINS.items()
    ]
    wins, draws = (odds.chance(result, "lookahead", max) for result in (odds.WIN, odds.DRAW))
    note = f"The most that any policy can win is {wins} = {float(wins):.3f}."
    if draws == 1:
        note += " Some policies never lose."
    columns = [Column("learner"), Column("wins in the paper", ".2f")]
    columns += [Column("our wins", ".3f"), Column("our wins and draws", ".3f")]
    return Table("After practice against the look-ahead player", columns, rows, note)
