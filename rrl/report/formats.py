"""Tables, and how they are written as text, Markdown, CSV and LaTeX. Text in a cell stays text."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rrl.errors import InputError, did_you_mean
from rrl.report.statistics import Estimate

type Cell = str | float | Estimate


BY_INTERVAL = "by interval"
"""A spec: an estimate has the digits that its margin can vouch for."""


class Column(NamedTuple):
    heading: str
    spec: str = ""  # how its numbers are formatted; none for a column of text


class Table(NamedTuple):
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""


def render(tables: Sequence[Table], format: str = "text") -> str:
    if format == "csv":
        return _csv(tables)
    if format not in _WRITERS:
        raise InputError(f"no format {format}; {did_you_mean(format, [*_WRITERS, 'csv'])}")
    return "\n\n".join("\n".join(_WRITERS[format](table)) for table in tables) + "\n"


def _shown(cell: Cell, spec: str) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Estimate):
        if math.isnan(cell.margin):
            return _shown(cell.mean, spec)
        spec = _as_precise_as(cell.margin) if spec == BY_INTERVAL and cell.margin > 1e-12 else spec
        return f"{_shown(cell.mean, spec)} ± {_shown(cell.margin, spec)}"
    if spec == BY_INTERVAL:
        spec = "z.3f" if abs(cell) < 100 else ".1f"
    return "-" if math.isnan(cell) else f"{cell:{spec}}"


def _as_precise_as(margin: float) -> str:
    """The decimals that give a margin two significant digits."""
    return f"z.{max(0, 1 - math.floor(math.log10(float(f'{margin:.2g}'))))}f"


def _grid(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    """The headings and the rows, escaped and padded to their columns' widths."""
    columns = []
    for index, (heading, spec) in enumerate(table.columns):
        cells = [escape(heading), *(escape(_shown(row[index], spec)) for row in table.rows)]
        width = max(3, *map(_width, cells))
        pads = [" " * (width - _width(cell)) for cell in cells]
        columns.append([p + c if spec else c + p for c, p in zip(cells, pads, strict=True)])
    return [list(row) for row in zip(*columns, strict=True)]


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)


def _text(table: Table) -> list[str]:
    headings, *rows = _grid(table, str)
    rule = ["-" * _width(heading) for heading in headings]
    lines = ["  ".join(row).rstrip() for row in (headings, rule, *rows)]
    sentences = re.split(r"(?<=\.) (?=[A-Z±])", table.note)
    return [table.title, *lines, *filter(None, sentences)]


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]$&~#]", r"\\\g<0>", text)


def _markdown(table: Table) -> list[str]:
    headings, *rows = _grid(table, escape_markdown)
    rule = [
        "-" * (_width(heading) - 1) + (":" if column.spec else "-")
        for heading, column in zip(headings, table.columns, strict=True)
    ]
    lines = [f"| {' | '.join(row)} |" for row in (headings, rule, *rows)]
    note = ["", escape_markdown(table.note)] if table.note else []
    return [f"**{escape_markdown(table.title)}**", "", *lines, *note]


def _latex(table: Table) -> list[str]:
    headings, *rows = (" & ".join(row) + r" \\" for row in _grid(table, escape_latex))
    alignment = "".join("r" if column.spec else "l" for column in table.columns)
    caption = " ".join(filter(None, [f"{table.title}.", table.note]))
    return [
        r"% needs \usepackage{booktabs}",
        r"\begin{table}[htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{escape_latex(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", headings, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]


_WRITERS = {"text": _text, "markdown": _markdown, "latex": _latex}

_LATEX = {char: f"\\{char}" for char in "&%$#_{}"}
_LATEX |= {char: f"{{{char}}}" for char in "[]*"}  # which `\\` would take for its own
_LATEX |= {char: f"${char}$" for char in "<>|"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {'"': r"\texttt{\char34}", "`": r"\`{}", "²": "$^2$", "ß": r"\ss{}", "ø": r"\o{}"}
_LATEX |= {"–": "--", "—": "---", "−": "$-$", "’": "'", "…": r"\ldots{}", "°": r"$^\circ$"}
_MATH = "±pm ×times ÷div ≤leq ≥geq ≠neq ≈approx →to ∞infty ·cdot µmu"
_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta κkappa λlambda μmu νnu ξxi πpi ρrho "
    "σsigma τtau φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΠPi ΣSigma ΦPhi ΩOmega"
)
_LATEX |= {entry[0]: f"$\\{entry[1:]}$" for entry in f"{_MATH} {_GREEK}".split()}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def escape_latex(text: str) -> str:
    """Text that plain pdflatex accepts. A character that it has no glyph for shows as its code."""
    pieces = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", text))  # -- would be a dash
    return "{}".join("".join(map(_latex_character, piece)) for piece in pieces)


def _latex_character(char: str) -> str:
    if char in _LATEX or char.isascii():
        return _LATEX.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isalpha() and parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[U+{ord(char):04X}]}}"


def _csv(tables: Sequence[Table]) -> str:
    """One rectangle for all tables, with unrounded numbers and each margin in a column."""
    rows = []
    for table in tables:
        for row in table.rows:
            values: dict[str, Cell] = {"table": table.title}
            for (heading, _), cell in zip(table.columns, row, strict=True):
                if isinstance(cell, Estimate):
                    values |= {heading: cell.mean, f"{heading} ±95%": cell.margin}
                else:
                    values[heading] = cell
            rows.append(values)
    headings = list(dict.fromkeys(heading for values in rows for heading in values))
    return csv_text([headings, *([row.get(heading, "") for heading in headings] for row in rows)])


def csv_text(lines: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, line) for line in lines)
    return text.getvalue()


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):  # a spreadsheet would run text that starts like a formula
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
    assert not isinstance(cell, Estimate)
    return "" if math.isnan(cell) else f"{cell:.10g}"
