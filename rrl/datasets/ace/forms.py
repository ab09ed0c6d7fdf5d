"""The two forms of a `.kb` file, both brought to one: a list of facts for each example.

In the models form, `begin(model(id))` and `end(model(id))` enclose an example. In the keys form, an
argument of each fact names its example; that argument is dropped from facts, rules and modes alike.
"""

from collections.abc import Iterable, Iterator, Sequence

from rrl.datasets.ace.declarations import label_text
from rrl.errors import InputError
from rrl.logic.engine import Engine, Query
from rrl.logic.modes import is_marked
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import Rule
from rrl.logic.syntax import COUNT, CUT, FOR_ALL, NEGATIONS, ONCE
from rrl.logic.terms import (
    COMPARISONS,
    Predicate,
    Term,
    Value,
    Var,
    variables,
)
from rrl.settings import SourceFile

Examples = dict[str, list[Term]]

_CONNECTIVES = (":-", ",", ";", "->", ":", "rmode", "lookahead", "root")


def read_clauses(file: SourceFile | None) -> Sequence[Clause]:
    return parse_program(file.text, file.name, lenient=True) if file else ()


def is_fact(clause: Clause) -> bool:
    term = clause.term
    return term.name not in (":-", ",", ";") and (_is_flat(term) or not variables(term))


def _is_flat(term: Term) -> bool:
    return {str, int, float}.issuperset(map(type, term.args))


def head_of(clause: Clause) -> Predicate | None:
    """None for a directive."""
    return None if clause.term.predicate == (":-", 1) else Rule(clause).head.predicate


def literals(value: Value) -> Iterator[Term]:
    """The literals of a rule or a mode, at any depth, less comparisons."""
    if isinstance(value, str):
        yield from [Term(value)] * (value != CUT.name)
    elif isinstance(value, Term) and holds_goals(value):
        for part in value.args[1:2] if value.predicate == COUNT else value.args:
            yield from literals(part)
    elif isinstance(value, Term) and value.name not in COMPARISONS:
        yield value


def holds_goals(term: Term) -> bool:
    return term.name in _CONNECTIVES or term.predicate in (*NEGATIONS, COUNT, FOR_ALL, ONCE)


def _marker(term: Term) -> tuple[str, str] | None:
    match term:
        case Term("begin" | "end" as side, (Term("model", (name,)),)):
            return side, label_text(name)
    return None


def has_models(clauses: Iterable[Clause]) -> bool:
    return any(_marker(clause.term) for clause in clauses if clause.term.name in ("begin", "end"))


def split_models(clauses: Iterable[Clause]) -> tuple[Examples, list[Clause]]:
    """The examples of the models form, and the clauses outside them."""
    examples: Examples = {}
    outside, current, begun = [], None, ""
    for clause in clauses:
        marker = _marker(clause.term) if clause.term.name in ("begin", "end") else None
        if current is None and marker is None:
            if clause.term.predicate not in (("begin", 1), ("end", 1)):  # of `background`
                outside.append(clause)
        elif current is None and marker:
            side, current = marker
            if side == "end" or current in examples:
                problem = "ends, but never began" if side == "end" else "is given twice"
                raise InputError(f"{clause.where}: model {current} {problem}")
            examples[current], begun = [], clause.where
        elif marker == ("end", current):
            current = None
        elif marker:
            raise InputError(f"{clause.where}: end(model({current})) must come first")
        elif is_fact(clause):
            examples[str(current)].append(clause.term)
        else:
            raise InputError(f"{clause.where}: a model holds only facts without variables")
    if current is not None:
        raise InputError(f"{begun}: model {current} never ends")
    return examples, outside


def unmarked(value: Value) -> Value:
    return value.args[0] if is_marked(value) else value


def listed(predicates: Iterable[Predicate]) -> str:
    return ", ".join(sorted({name for name, _ in predicates}))


def listing(engine: Engine, predicate: Predicate) -> Query:
    """The query for all answers of a predicate."""
    literal = Term(predicate[0], tuple(Var(f"A{place + 1}") for place in range(predicate[1])))
    return engine.compile(literal, output=literal)
