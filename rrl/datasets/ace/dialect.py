"""Tilde's ways of writing a mode, brought to ours, and the files of other systems."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rrl.errors import InputError
from rrl.logic.modes import CONSTANT, is_marked
from rrl.logic.parser import Clause, Sign
from rrl.logic.syntax import as_goal, literals
from rrl.logic.terms import Term, Value, Var, conjunction, substitute, subterms, variables, write
from rrl.settings import SourceFile

MAX_CONSTANTS = 100  # that one mode takes from the data
THRESHOLDS = 9

_OTHER_SYSTEMS = {
    "Aleph or Progol": r"(:-\s*)?(mode[hb]|determination)\(",
    "BoostSRL": r"(mode|setParam|import|useStdLogicVariables|usePrologVariables)\s*:\s*[\w\"]",
    "Popper": r"(head_pred|body_pred)\(",
    "Metagol": r"metarule\(",
}

Answers = Counter[tuple[Value, ...]]
Ask = Callable[[Term, Sequence[Var], str], Answers]
"""The values that a goal gives to some variables, and in how many examples."""


def refuse_other_systems(file: SourceFile) -> None:
    if not re.search(r"^\s*(classes|predict)\(", file.text, re.MULTILINE):
        for system, line in _OTHER_SYSTEMS.items():
            if re.search(rf"^[ \t]*{line}", file.text, re.MULTILINE):
                raise InputError(
                    f"{file.name} is in the format of {system}, which is not read; "
                    "`type: ace` takes the .kb, .s and .bg files of ACE and Tilde"
                )


def with_plain_modes(clause: Clause) -> Clause:
    """Gives a variable to a sign that stands alone or before a type, as in `p(+,-object)`. A lone
    `#` becomes the generator that lists the values of its place."""
    fresh = (v for n in itertools.count(1) if (v := Var(f"A{n}")) not in variables(clause.term))
    wanted: list[tuple[Var, Term]] = []

    def plain(value: Value) -> Value:
        match value:
            case Term("#", (Term("[]"),)):
                return value
            case Term(sign, (str(),)) if is_marked(value) and sign != CONSTANT:
                return Term(sign, (next(fresh),))
            case Sign() if value != CONSTANT:
                return Term(str(value), (next(fresh),))
            case Term(name, args) if any(map(_is_open_constant, args)):
                slots = [next(fresh) for _ in args]
                pairs = list(zip(slots, args, strict=True))
                goal = Term(name, tuple(a if type(a) in (str, int) else s for s, a in pairs))
                wanted.extend((slot, goal) for slot, arg in pairs if _is_open_constant(arg))
                return Term(name, tuple(s if _is_open_constant(a) else plain(a) for s, a in pairs))
            case Term(name, args):
                return Term(name, tuple(map(plain, args)))
        return value

    if clause.term.name not in ("rmode", "lookahead"):
        return clause
    *pattern, mode = (plain(arg) for arg in clause.term.args)
    if wanted:
        limit, mode = _limit_of(mode)
        slots, goals = zip(*wanted, strict=True)
        source = Term(":", (Term(",", slots), conjunction(dict.fromkeys(goals))))
        mode = _limited(limit, Term(CONSTANT, (Term(",", (source, mode)),)))
    return clause._replace(term=Term(clause.term.name, (*pattern, mode)))


def _is_open_constant(value: Value) -> bool:
    match value:
        case Term("#", (str() | Var(),)):
            return True
    return isinstance(value, Sign) and value == CONSTANT


def _limit_of(mode: Value) -> tuple[int | None, Value]:
    match mode:
        case Term(":", (int(limit), template)):
            return limit, template
    return None, mode


def _limited(limit: int | None, template: Value) -> Value:
    return template if limit is None else Term(":", (limit, template))


def generator_of(clause: Clause) -> tuple[list[Var], Term, Term] | None:
    """Of a line with `#(C: goal, template)` or `#(N*M*C: goal, template)`, these three parts."""
    match _limit_of(clause.term.args[-1])[1] if clause.term.args else None:
        case Term("#", (Term(",", (Term(":", (slots, goal)), *template)),)):
            parts = (as_goal(part, clause.where) for part in template)
            return variables(slots), as_goal(goal, clause.where), conjunction(parts)
    return None


def with_constants(clause: Clause, ask: Ask) -> Iterator[Clause]:
    """Fills a generator's template with the constants that its goal finds in the examples."""
    if not (generator := generator_of(clause)):
        yield clause
        return
    slots, goal, template = generator
    goal, is_threshold = source_of(goal, slots)
    rows = _chosen(ask(goal, slots, clause.where), THRESHOLDS if is_threshold else MAX_CONSTANTS)
    if not rows:
        raise InputError(f"{clause.where}: {goal} gives no constant in any example")
    if len(slots) == 1 and list(subterms(template)).count(slots[0]) == 1:
        rows = [(Term(CONSTANT, (Term("[]", tuple(value for (value,) in rows)),)),)]
    *pattern, mode = clause.term.args
    for row in rows:
        filled = substitute(template, dict(zip(slots, row, strict=True)))
        term = Term(clause.term.name, (*pattern, _limited(_limit_of(mode)[0], filled)))
        yield clause._replace(term=term)


def source_of(goal: Term, slots: Sequence[Var]) -> tuple[Term, bool]:
    """The goal that lists a generator's values, and whether Tilde would discretise them."""
    match literals(goal):
        case [
            Term("threshold" | "discretized", (Term() as query, Term("[]", (Var() as x,)), _)),
            *_,
        ]:
            return substitute(query, {x: slots[0]}), True
    return goal, False


def _chosen(answers: Answers, most: int) -> list[tuple[Value, ...]]:
    """Of too many numbers, evenly spaced quantiles; of too many names, the most frequent."""
    if not all(isinstance(value, int | float) for row in answers for value in row):
        frequent = sorted(answers, key=lambda row: (-answers[row], [*map(write, row)]))[:most]
        return sorted(frequent, key=lambda row: [*map(write, row)])
    if len(answers) <= most:
        return sorted(answers)
    ordered = sorted(answers.elements())
    return sorted({ordered[len(ordered) * k // (most + 1)] for k in range(1, most + 1)})
