"""The figures of the TgR paper, and the numbers in its text."""

from experiments.reproduce import odds, published
from experiments.reproduce.exhibits import Exhibit, Figure, Panel
from experiments.reproduce.studies import AGENTS, DEFAULT, PRINTED, Studies
from rrl.report.formats import Cell, Column, Table
from rrl.report.statistics import estimate
from rrl.storage.results import Results, VariantResults

_TRANSFER = {"tgr-blocks": "Blocks", "tgr-tictactoe": "Tic-tac-toe"}
_LABELS = ("TG, transfer", "TgR, transfer", "TG, from scratch", "TgR, from scratch")


def exhibits(s: Studies) -> list[Exhibit]:
    alternating, harder = "tgr-drift-alternating", "tgr-drift-harder"
    three = Panel(
        "TgR on on(A,B)",
        [s.under(form).three_blocks().labelled(name) for form, name in AGENTS.items()],
    )
    return [
        _drift(2, "two concepts in turn", s.experiments[alternating]),
        _drift(3, "ever larger changes", s.experiments[harder]),
        Exhibit(_transfer_figure(s.under(PRINTED), "tgr-4"), list(_TRANSFER)),
        Exhibit(_transfer_figure(s.under(DEFAULT), "tgr-4-replay"), list(_TRANSFER)),
        Exhibit(_transfer_table(s), list(_TRANSFER)),
        Exhibit(_practice_table(s), ["tgr-tictactoe"]),
        Exhibit(Figure("three-blocks", "Section 4.2: three blocks", [three]), ["tgr-three-blocks"]),
    ]


def _drift(number: int, caption: str, results: Results) -> Exhibit:
    panels = [Panel("Accuracy", results.variants), Panel("Tree size", results.variants, "nodes")]
    return Exhibit(Figure(f"tgr-{number}", f"Figure {number}: {caption}", panels), [results.name])


def _runs(s: Studies, config: str) -> list[VariantResults]:
    return [s.played(config, label) for label in _LABELS]


def _transfer_figure(s: Studies, name: str) -> Figure:
    whole = [Panel(title, _runs(s, config)) for config, title in _TRANSFER.items()]
    aligned = [
        Panel(f"{panel.title}, target task", [run.last_stages() for run in panel.variants])
        for panel in whole
    ]
    caption = (
        f"Figure 4: with and without transfer, under {AGENTS[s.form]}. Above, whole runs, tested "
        "on their current task; below, from the start of the target task"
    )
    return Figure(name, caption, whole + aligned)


def _transfer_table(s: Studies) -> Table:
    rows: list[list[Cell]] = [
        [title, agent, v.label, *map(estimate, (v.at(0), v.final(), v.area()))]
        for config, title in _TRANSFER.items()
        for form, agent in AGENTS.items()
        for v in map(VariantResults.last_stages, _runs(s.under(form), config))
    ]
    scores = (Column(name, ".3f") for name in ("at its start", "final", "area"))
    columns = [*map(Column, ("task", "agent", "learner")), *scores]
    return Table("Scores on the target task", columns, rows)


def _practice_table(s: Studies) -> Table:
    rows: list[list[Cell]] = [
        [
            agent,
            name,
            paper,
            *(estimate(s.under(form).practice(name, m)) for m in ("wins", "score")),
        ]
        for form, agent in AGENTS.items()
        for name, paper in published.PRACTICE_WINS.items()
    ]
    wins, draws = (odds.chance(result, "lookahead", max) for result in (odds.WIN, odds.DRAW))
    note = f"The most that any policy can win is {wins} = {float(wins):.3f}."
    if draws == 1:
        note += " Some policies never lose."
    columns = [Column("agent"), Column("learner"), Column("wins in the paper", ".2f")]
    columns += [Column("our wins", ".3f"), Column("our wins and draws", ".3f")]
    return Table("After practice against the look-ahead player", columns, rows, note)
