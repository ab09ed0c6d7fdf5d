"""The two forms of a `.kb` file, both brought to one: a list of facts for each example.

In the models form, `begin(model(id))` and `end(model(id))` enclose an example. In the keys form, an
argument of each fact names its example; that argument is dropped from facts, rules and modes alike.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from rrl.datasets.ace.declarations import Declarations, label_text
from rrl.errors import InputError
from rrl.logic.modes import is_marked
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import COUNT, NEGATIONS
from rrl.logic.terms import (
    COMPARISONS,
    Predicate,
    Term,
    Value,
    Var,
    is_anonymous,
    show_predicate,
    variables,
)
from rrl.settings import SourceFile

Examples = dict[str, list[Term]]

_CONNECTIVES = (":-", ",", ";", "->", ":", "rmode", "lookahead", "root")


@lru_cache(maxsize=16)
def read_clauses(file: SourceFile | None) -> Sequence[Clause]:
    return parse_program(file.text, file.name) if file else ()


def is_fact(clause: Clause) -> bool:
    return clause.term.name not in (":-", ",", ";") and not variables(clause.term)


def literals(value: Value) -> Iterator[Term]:
    """The literals of a rule or a mode, at any depth, less comparisons."""
    if isinstance(value, str):
        yield Term(value)
    elif isinstance(value, Term) and _holds_goals(value):
        for part in value.args[1:2] if value.predicate == COUNT else value.args:
            yield from literals(part)
    elif isinstance(value, Term) and value.name not in COMPARISONS:
        yield value


def _holds_goals(term: Term) -> bool:
    return term.name in _CONNECTIVES or term.predicate in (*NEGATIONS, COUNT)


def _marker(term: Term) -> tuple[str, str] | None:
    match term:
        case Term("begin" | "end" as side, (Term("model", (name,)),)):
            return side, label_text(name)
    return None


def has_models(clauses: Iterable[Clause]) -> bool:
    return any(_marker(clause.term) for clause in clauses)


def split_models(clauses: Iterable[Clause]) -> tuple[Examples, list[Clause]]:
    """The examples of the models form, and the clauses outside them."""
    examples: Examples = {}
    outside, current, begun = [], None, ""
    for clause in clauses:
        marker = _marker(clause.term)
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


class Keys:
    """Where each predicate holds its example's key. In the models form, none does."""

    def __init__(self) -> None:
        self.places: dict[Predicate, int] = {}
        self._relating: set[Predicate] = set()  # these hold two keys

    def find(self, declared: Declarations, data: Sequence[Clause], rest: Sequence[Clause]) -> None:
        """Goes by the target, the declared types, the variables that rules share, and last by the
        facts in `data` whose first argument is mostly a key."""
        self.places = dict.fromkeys(declared.targets(keyed=True), declared.key_place or 0)
        for clause in declared.language:
            match clause.term:
                case Term("type", (Term(_, types) as typed,)) if declared.key_type in types:
                    self.places.setdefault(typed.predicate, types.index(declared.key_type))
                    if types.count(declared.key_type) > 1:
                        self._relating.add(typed.predicate)
        clauses = [*data, *rest]
        rules = [clause for clause in clauses if clause.term.predicate == (":-", 2)]
        self._spread(rules)
        self._guess(data, self.split(clauses)[0])
        self._spread(rules + [c for c in declared.language if c.term.name != "type"])

    def _guess(self, clauses: Iterable[Clause], keys: Collection[str]) -> None:
        votes: dict[Predicate, int] = defaultdict(int)
        for term in (clause.term for clause in clauses if is_fact(clause) and clause.term.args):
            votes[term.predicate] += 1 if label_text(term.args[0]) in keys else -1
        self.places = {predicate: 0 for predicate, net in votes.items() if net > 0} | self.places

    def _spread(self, clauses: Sequence[Clause]) -> None:
        by_clause = [list(literals(clause.term)) for clause in clauses]
        known = -1
        while known != len(self.places):
            known = len(self.places)
            for terms in by_clause:
                keys = {key for key in self._keys(terms) if isinstance(key, Var)}
                for term in terms:
                    places = [at for at, arg in enumerate(term.args) if _unmarked(arg) in keys]
                    if places:
                        self.places.setdefault(term.predicate, places[0])

    def _keys(self, terms: Iterable[Term]) -> list[Value]:
        keyed = (term for term in terms if term.predicate in self.places)
        return [_unmarked(term.args[self.places[term.predicate]]) for term in keyed]

    def split(self, clauses: Iterable[Clause]) -> tuple[Examples, list[Clause]]:
        """The facts of each key, and the clauses that belong to no example."""
        examples: Examples = {}
        others = []
        for clause in clauses:
            term = clause.term
            if term.predicate in self.places and is_fact(clause):
                key = label_text(term.args[self.places[term.predicate]])
                examples.setdefault(key, []).append(self._drop(term))
            else:
                others.append(clause)
        return examples, others

    def split_new(self, clauses: Sequence[Clause]) -> tuple[Examples, list[Clause]]:
        """Like `split`, for a file that may have predicates that the training set lacks."""
        extended = Keys()
        extended.places = self.places
        extended._guess(clauses, self.split(clauses)[0])
        return extended.split(clauses)

    def shortened(self, predicate: Predicate) -> Predicate:
        return predicate[0], predicate[1] - (predicate in self.places)

    def drop(self, clause: Clause) -> Clause:
        """A rule, directive or declaration without its keys."""
        return clause._replace(term=self._drop(clause.term))

    def _drop(self, term: Term) -> Term:
        match term:
            case Term("/", (str(name), int(arity))):  # in `:- table name/arity`
                return Term("/", self.shortened((name, arity)))
            case Term(name, args) if _holds_goals(term) or name in ("table", "dynamic"):
                return Term(name, tuple(self._drop(a) if isinstance(a, Term) else a for a in args))
            case Term("type", (Term() as typed,)) if term.predicate not in self.places:
                return Term("type", (self._drop(typed),))
        key = self.places.get(term.predicate)
        return Term(term.name, tuple(arg for place, arg in enumerate(term.args) if place != key))

    def check(self, clause: Clause) -> None:
        """Refuses a rule or mode whose meaning would change without its keys."""
        terms = list(literals(clause.term))
        keys = {k for k in self._keys(terms) if not (isinstance(k, Var) and is_anonymous(k))}
        elsewhere = keys.intersection(variables(self._drop(clause.term)))
        relating = [show_predicate(t.predicate) for t in terms if t.predicate in self._relating]
        if len(keys) > 1 or elsewhere or relating or not all(isinstance(k, Var) for k in keys):
            raise InputError(
                f"{clause.where}: {relating[0] if relating else 'this'} relates examples or uses a "
                "key as a value, which is not supported; a test sees one example at a time"
            )


def _unmarked(value: Value) -> Value:
    return value.args[0] if isinstance(value, Term) and is_marked(value) else value
