"""A position may be one argument, as in ("at", "cat", (2, 3)). Rules take such tuples apart, so
that generators see the same facts as for ("at", "cat", 2, 3)."""

from collections import defaultdict
from collections.abc import Iterable

from rrl.features.signatures import placeholders
from rrl.features.writer import Names
from rrl.logic.syntax import is_list
from rrl.logic.terms import Predicate, Term, Value, Var, conjunction, show_predicate

MAX_PARTS = 4


def parts_of(value: Value) -> tuple[Value, ...]:
    """Empty, unless it is a short tuple of whole numbers. Those with fractions never recur."""
    if isinstance(value, Term) and is_list(value) and len(value.args) <= MAX_PARTS:
        return value.args if all(isinstance(part, int) for part in value.args) else ()
    return ()


class Tuples:
    """The predicates that have tuples of the same lengths in the same places in all these facts."""

    def __init__(self, facts: Iterable[Term]) -> None:
        shapes: dict[Predicate, set[tuple[int, ...]]] = defaultdict(set)
        for fact in facts:
            shapes[fact.predicate].add(tuple(len(parts_of(arg)) for arg in fact.args))
        names = Names(shapes)
        self._names: dict[Predicate, str] = {}
        self.rules = ""
        for (name, arity), (lengths, *others) in sorted(shapes.items()):
            if any(lengths) and not others:
                parts = sum(length or 1 for length in lengths)
                self._names[name, arity] = names.fresh(f"{name}_parts", parts)
                self.rules += _definition(self._names[name, arity], name, lengths)

    def spread(self, fact: Term) -> Term:
        if fact.predicate not in self._names:
            return fact
        parts = (part for arg in fact.args for part in parts_of(arg) or (arg,))
        return Term(self._names[fact.predicate], tuple(parts))


def _definition(name: str, given: str, lengths: tuple[int, ...]) -> str:
    whole = Term(given, placeholders(len(lengths)))
    arguments, body = list[Value](), [whole]
    for variable, length in zip(placeholders(len(lengths)), lengths, strict=True):
        parts = [Var(f"{variable.name}_{place + 1}") for place in range(length)]
        arguments += parts or [variable]
        body += [Term("nth1", (place, variable, part)) for place, part in enumerate(parts, 1)]
    head = Term(name, tuple(arguments))
    return f":- table {show_predicate(head.predicate)}.\n{head} :- {conjunction(body)}.\n"
