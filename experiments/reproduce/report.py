"""Writes the report, with its figures, its LaTeX tables and its summary CSVs."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

import yaml

from experiments.hardware import describe_hardware
from experiments.reproduce import (
    our_exhibits,
    tgr_claims,
    tgr_exhibits,
    trendi_claims,
    trendi_exhibits,
    verdicts,
)
from experiments.reproduce.exhibits import Exhibit, Figure
from experiments.reproduce.running import CONFIGS, ROOT
from experiments.reproduce.studies import AGENTS, FORMS, PRINTED, Studies
from experiments.reproduce.verdicts import Claim, Finding, Verdict
from rrl.report.formats import Cell, Column, Table, csv_text, escape_markdown, render
from rrl.report.statistics import estimate
from rrl.report.tables import score_table
from rrl.storage.layout import write_atomically
from rrl.storage.provenance import versions

HERE = Path(__file__).parent
FIGURES = "figures"
PAPERS = {"TRENDI": trendi_claims.CLAIMS, "TgR": tgr_claims.CLAIMS}
MAIN_CLAIMS = {  # each with the figure that shows it
    "beats-tg": "trendi-4",
    "beats-rib": "trendi-4",
    "early-lead": "trendi-4",
    "kbr-close": "trendi-4",
    "faster-than-rib": "",
    "keeps-up": "tgr-2",
    "tg-lags": "tgr-2",
    "harder-better": "tgr-3",
    "blocks-transfer-tgr": "tgr-4",
    "blocks-tg-hampered": "tgr-4",
    "game-transfer": "tgr-4",
    "game-tgr-adapts": "tgr-4",
}
_QUICK = "**This is a quick run with shortened experiments. Its verdicts mean nothing.**\n\n"


class Ruling(NamedTuple):
    paper: str
    claim: Claim
    form: str
    finding: Finding


def write_report(studies: Studies, folder: Path) -> Path:
    rulings = [
        Ruling(paper, claim, form, finding)
        for paper, claims in PAPERS.items()
        for claim in claims
        for form, finding in claim.findings(studies).items()
    ]
    sections = {
        "trendi": trendi_exhibits.exhibits(studies),
        "tgr": tgr_exhibits.exhibits(studies),
        "ours": our_exhibits.exhibits(studies),
    }
    contents = [exhibit.content for section in sections.values() for exhibit in section]
    for content in contents:
        if isinstance(content, Figure):
            content.draw(folder / FIGURES)
    costs = studies.cpu_seconds()
    root = Path(os.path.relpath(ROOT, folder)).as_posix()
    text = Template((HERE / "report.md").read_text("utf-8")).substitute(
        {name: "\n".join(_shown(each, root) for each in part) for name, part in sections.items()},
        **{f"{paper.lower()}_claims": _markdown(_claim_table(rulings, paper)) for paper in PAPERS},
        warning=_QUICK * (studies.divisor > 1),
        seeds=len(studies.on_ab("TG").seeds),
        hardware=escape_markdown(describe_hardware()),
        versions=", ".join(map(" ".join, versions().items())),
        runs=f"{len(costs):,}",
        minutes=f"{sum(costs) / 60:.0f}",
        overview=_overview(rulings),
        tally=_markdown(_tally(rulings)),
        explanations=_explanations(rulings),
        settings=_markdown(_settings(studies)),
        root=root,
        alpha=verdicts.ALPHA,
        close=verdicts.CLOSE,
        near=verdicts.NEAR,
    )
    files = {
        "REPORT.md": text,
        "tables.tex": render([each for each in contents if isinstance(each, Table)], "latex"),
        "claims.csv": _claims_csv(rulings),
        "scores.csv": render(list(map(score_table, studies.experiments.values())), "csv"),
        "curves.csv": csv_text(_mean_curves(studies)),
    }
    for name, content_text in files.items():
        write_atomically(folder / name, content_text)
    return folder / "REPORT.md"


def _markdown(table: Table) -> str:
    return render([table], "markdown")


def _shown(exhibit: Exhibit, root: str) -> str:
    paths = (CONFIGS[name].relative_to(ROOT) for name in exhibit.configs)
    source = "From " + ", ".join(f"[{path.name}]({root}/{path.as_posix()})" for path in paths)
    if isinstance(exhibit.content, Table):
        return f"{_markdown(exhibit.content)}\n{source}.\n"
    caption, stem = escape_markdown(exhibit.content.caption), f"{FIGURES}/{exhibit.content.name}"
    return f"**{caption}**\n\n![{caption}]({stem}.png)\n\n{source}. Also as [PDF]({stem}.pdf).\n"


def _overview(rulings: Sequence[Ruling]) -> str:
    """Each main claim under its first form, which is the nearest to its paper."""
    lines = ["| Paper | Claim (measure) | Verdict | Ours | Figure |", "|---" * 5 + "|"]
    for key, figure in MAIN_CLAIMS.items():
        paper, claim, _, (verdict, evidence) = next(it for it in rulings if it.claim.key == key)
        numbers = re.sub(r" \(t = [^)]*\)", "", evidence)
        link = f"[{figure}]({FIGURES}/{figure}.png)" if figure else ""
        lines.append(f"| {paper} | {claim.text} | **{verdict}** | {numbers} | {link} |")
    return "\n".join(lines)


def _tally(rulings: Sequence[Ruling]) -> Table:
    counts = Counter((each.paper, each.form, each.finding.verdict) for each in rulings)
    rows: list[list[Cell]] = [
        [paper, form or "either", *(counts[paper, form, v] for v in Verdict)]
        for paper in PAPERS
        for form in (*FORMS.values(), *AGENTS.values(), "")
        if any(counts[paper, form, verdict] for verdict in Verdict)
    ]
    columns = [Column("paper"), Column("under"), *(Column(verdict, "d") for verdict in Verdict)]
    return Table("Claims by verdict", columns, rows)


def _claim_table(rulings: Sequence[Ruling], paper: str) -> Table:
    rows: list[list[Cell]] = []
    previous = None
    for _, claim, form, (verdict, evidence) in (each for each in rulings if each.paper == paper):
        heading = ["", "", ""] if claim is previous else [claim.key, claim.section, claim.text]
        rows.append([*heading, f"{verdict} under {form}" if form else verdict, evidence])
        previous = claim
    columns = list(map(Column, ("name", "section", "claim (measure)", "verdict", "evidence")))
    return Table(f"Claims of the {paper} paper", columns, rows)


def _claims_csv(rulings: Sequence[Ruling]) -> str:
    heading = "paper", "name", "section", "claim", "form", "verdict", "evidence"
    rows = ((paper, *claim[:3], form, *finding) for paper, claim, form, finding in rulings)
    return csv_text([heading, *rows])


def _explanations(rulings: Sequence[Ruling]) -> str:
    """What is known of each group of claims, for those of them that failed in this run."""
    failed = [each.claim.key for each in rulings if each.finding.verdict != Verdict.REPRODUCED]
    groups = yaml.safe_load((HERE / "explanations.yaml").read_text("utf-8"))
    explained = {key for group in groups for key in group["claims"]}
    rest = [key for key in dict.fromkeys(failed) if key not in explained]
    items = []
    for group in [*groups, {"claims": rest, "known": "The cause has not been looked into."}]:
        if keys := [key for key in group["claims"] if key in failed]:
            items.append(f"- **{', '.join(keys)}.** {group['known'].strip()}")
    return "\n".join(items)


def _settings(studies: Studies) -> Table:
    runs = {f"{name}, TRENDI paper": studies.on_ab(name) for name in trendi_exhibits.LEARNERS}
    runs["TG on stack"] = studies.stack("TG")
    for name in ("TG", "TgR"):
        runs[f"{name} on Bongard scenes"] = studies.alternating(name)
        for form, agent in AGENTS.items():
            runs[f"{name} on blocks, {agent}"] = studies.under(form).blocks(f"{name}, transfer")
            runs[f"{name} on tic-tac-toe, {agent}"] = studies.under(form).game(f"{name}, transfer")
    runs["TgR on three blocks, plain Q-learning"] = studies.under(PRINTED).three_blocks()

    def spelt(block: dict[str, object]) -> str:
        return ", ".join(f"{k} {v}" for k, v in block.items() if k != "type" and v is not None)

    rows = [
        [name, *(spelt(run.record.config.get(block, {})) for block in ("regressor", "agent"))]
        for name, run in runs.items()
    ]
    return Table("Settings in force", list(map(Column, ("run", "regressor", "agent"))), rows)


def _mean_curves(studies: Studies) -> Iterable[Sequence[Cell]]:
    yield "experiment", "variant", "step", "stage", "score", "score ±95%", "nodes"
    for name, results in studies.experiments.items():
        for variant in results.variants:
            tests = (variant.columns[each].T for each in ("step", "stage", "score", "nodes"))
            for steps, stages, scores, nodes in zip(*tests, strict=True):
                yield name, variant.label, steps[0], stages[0], *estimate(scores), nodes.mean()
