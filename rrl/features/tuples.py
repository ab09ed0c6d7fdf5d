"""A position may be one argument, as in ("at", "cat", (2, 3)). Rules take such tuples apart, so
that generators see the same facts as for ("at", "cat", 2, 3)."""

from collections import defaultdict
from collections.abc import Iterable

from rrl.features.signatures import placeholders
from rrl.features.writer import Names
from rrl.logic.syntax import NTH, is_list
from rrl.logic.terms import Predicate, Term, Value, Var, conjunction, show_predicate

MAX_PARTS = 4


def parts_of(value: Value) -> tuple[Value, ...]:
    """Empty, unless it is a short tuple of whole numbers. Those with fractions never recur."""
    if isinstance(value, Term) and is_list(value) and len(value.args) <= MAX_PARTS:
        return value.args if all(isinstance(part, int) for part in value.args) else ()
    return ()


class Tuples:
    """The predicates whose tuples have one length in each place. Other values may stand there too,
    such as `none`, and those facts stay as they are."""

    def __init__(self, facts: Iterable[Term]) -> None:
        shapes: dict[Predicate, set[tuple[int, ...]]] = defaultdict(set)
        for fact in facts:
            shapes[fact.predicate].add(_lengths(fact))
        names = Names(shapes)
        self._names: dict[tuple[Predicate, tuple[int, ...]], str] = {}
        self.rules = ""
        for (name, arity), own in sorted(shapes.items()) if NTH not in shapes else ():
            if len(with_tuples := list(filter(any, own))) == 1:
                (lengths,) = with_tuples
                spread = names.fresh(f"{name}_parts", sum(length or 1 for length in lengths))
                self._names[(name, arity), lengths] = spread
                self.rules += _definition(spread, name, lengths)

    def spread(self, fact: Term) -> Term:
        if name := self._names and self._names.get((fact.predicate, _lengths(fact))):
            return Term(name, tuple(part for arg in fact.args for part in parts_of(arg) or (arg,)))
        return fact


def are_objects(facts: Iterable[Term], actions: Iterable[Term]) -> bool:
    """Whether some action names a tuple, or some fact links two."""
    links = (sum(map(bool, _lengths(fact))) > 1 for fact in facts)
    return any(any(_lengths(action)) for action in actions) or any(links)


def _lengths(fact: Term) -> tuple[int, ...]:
    return tuple(len(parts_of(arg)) for arg in fact.args)


def _definition(name: str, given: str, lengths: tuple[int, ...]) -> str:
    whole = Term(given, placeholders(len(lengths)))
    arguments, body = list[Value](), [whole]
    for variable, length in zip(placeholders(len(lengths)), lengths, strict=True):
        parts = [Var(f"{variable.name}_{place + 1}") for place in range(length)]
        arguments += parts or [variable]
        body += [Term("nth1", (place, variable, part)) for place, part in enumerate(parts, 1)]
    head = Term(name, tuple(arguments))
    return f":- table {show_predicate(head.predicate)}.\n{head} :- {conjunction(body)}.\n"
