"""Finds the predicates that would give an example's label away."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from rrl.datasets.ace.declarations import label_text
from rrl.datasets.ace.forms import Examples
from rrl.logic.rules import Rules
from rrl.logic.terms import Predicate, Value

MIN_EXAMPLES = 10  # among fewer, a coincidence is too likely

Labels = Mapping[str, Value]
Rows = dict[str, list[tuple[Value, ...]]]  # the arguments of one predicate, by example


def aliases(
    examples: Examples, labels: Labels, rules: Rules, targets: Collection[Predicate]
) -> set[Predicate]:
    """The target, what its rules read, flags named after a class, copies of the label or of the
    example's name, and whatever reads any of these."""
    by_predicate = _rows(examples)
    hidden = set(targets) | (rules.needed_by(targets) & by_predicate.keys())
    names = {"pos", "neg", *map(label_text, labels.values())}
    for predicate in readers(rules, hidden):
        heads = (rule.head for rule in rules.clauses.get(predicate, ()))
        names.update(arg for head in heads for arg in head.args if isinstance(arg, str))
    for predicate, rows in by_predicate.items():
        is_flag = predicate[1] == 0 and predicate[0] in names
        if is_flag or _copies(rows, labels) or _identifies(rows, len(examples)):
            hidden.add(predicate)
    return readers(rules, hidden)


def readers(rules: Rules, predicates: set[Predicate]) -> set[Predicate]:
    """These predicates, and those whose rules depend on them."""
    return predicates | {p for p in rules.clauses if predicates & rules.needed_by([p])}


def perfect_flags(examples: Examples, labels: Labels) -> list[Predicate]:
    """Flags that hold in just the examples of one class: aliases, or else very good features."""
    members = defaultdict(set)
    for name, label in labels.items():
        members[label].add(name)
    classes = [names for names in members.values() if len(names) >= MIN_EXAMPLES]
    return [p for p, rows in _rows(examples).items() if p[1] == 0 and set(rows) in classes]


def _rows(examples: Examples) -> dict[Predicate, Rows]:
    by_predicate: dict[Predicate, Rows] = defaultdict(dict)
    for name, facts in examples.items():
        for fact in facts:
            by_predicate[fact.predicate].setdefault(name, []).append(fact.args)
    return by_predicate


def _copies(rows: Rows, labels: Labels) -> bool:
    """Whether some argument is the label in every fact."""
    if len({labels[name] for name in rows}) < 2:
        return False
    matches: Iterable[set[int]] = (
        {place for place, arg in enumerate(args) if arg == labels[name]}
        for name, facts in rows.items()
        for args in facts
    )
    return bool(set.intersection(*matches))


def _identifies(rows: Rows, examples: int) -> bool:
    """Whether each example has one value of its own: its name, a symbol or a serial number."""
    if len(rows) < examples or any(len(facts) > 1 or len(facts[0]) != 1 for facts in rows.values()):
        return False
    values = {name: facts[0][0] for name, facts in rows.items()}
    if all(label_text(value) == name for name, value in values.items()):
        return True
    serials = [value for value in values.values() if isinstance(value, int)]
    is_run = len(serials) == examples and max(serials) - min(serials) < examples
    is_named = all(isinstance(value, str) for value in values.values())
    return (is_run or is_named) and len(set(values.values())) == examples >= MIN_EXAMPLES
