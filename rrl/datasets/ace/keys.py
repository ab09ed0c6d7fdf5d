"""The keys form: which argument of each predicate names an example, and how it is dropped."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from rrl.datasets.ace.declarations import Declarations, label_text
from rrl.datasets.ace.dialect import generator_of
from rrl.datasets.ace.forms import Examples, holds_goals, is_fact, literals, unmarked
from rrl.errors import InputError
from rrl.logic.modes import CONSTANT, NEW, is_marked
from rrl.logic.parser import Clause
from rrl.logic.terms import Predicate, Term, Value, Var, is_anonymous, show_predicate, variables

_ALSO_HOLD_GOALS = ("table", "dynamic", "#", "threshold", "discretized")

Columns = dict[Predicate, list[tuple[Value, ...]]]  # each argument's values, in all its facts


class Keys:
    """Where each predicate holds its example's key. In the models form, none does."""

    def __init__(self, places: Mapping[Predicate, int] | None = None) -> None:
        self.places = dict(places or {})
        self.relating: set[Predicate] = set()  # these hold two keys

    def find(self, declared: Declarations, data: Sequence[Clause], rest: Sequence[Clause]) -> None:
        """Goes by the target, the declared types, the variables that rules share, and last by the
        argument of a predicate's facts that is mostly a key."""
        self.places = dict.fromkeys(declared.targets(keyed=True), declared.key_place or 0)
        typed = declared.key_places()
        for predicate, places in typed.items():
            if places:
                self.places.setdefault(predicate, places[0])
            if places[1:]:
                self.relating.add(predicate)
        clauses = [*data, *rest]
        rules = [clause for clause in clauses if clause.term.predicate == (":-", 2)]
        modes = [clause for clause in declared.language if clause.term.name != "type"]
        self._spread(rules)
        stated, everywhere = _columns(data), _columns(clauses)
        keys = {
            key for p, at in self.places.items() if p in everywhere for key in everywhere[p][at]
        }
        self._guess({p: stated[p] for p in stated if p not in typed}, keys, modes, doubted_from=1)
        elsewhere = everywhere.keys() - stated.keys() - typed.keys()
        self._guess({p: everywhere[p] for p in sorted(elsewhere)}, keys, modes, doubted_from=0)
        self._spread(rules + modes)
        self._find_links({p: everywhere[p] for p in everywhere if p not in typed}, keys, modes)

    def _guess(
        self, columns: Columns, keys: Collection[Value], modes: Sequence[Clause], doubted_from: int
    ) -> None:
        """From the place `doubted_from` on, numbers are too easily keys by chance, unless all of
        them are, they are many, and no mode makes that place an output or a constant."""
        signs = _signs(modes)
        for predicate, own in columns.items():
            shares = [_share(column, keys) for column in own]
            for place, column in enumerate(own):
                is_output = signs[predicate, place] and signs[predicate, place] <= {NEW, CONSTANT}
                is_sure = shares[place] == 1 and 4 * len(set(column)) >= len(keys)
                if place >= doubted_from and not _has_names(column) and (is_output or not is_sure):
                    shares[place] = 0
                elif is_output:
                    shares[place] *= 0.9  # of two places that hold keys, the input is the example
            if max(shares, default=0) > 0.5:
                self.places.setdefault(predicate, shares.index(max(shares)))

    def _find_links(
        self, columns: Columns, keys: Collection[Value], modes: Sequence[Clause]
    ) -> None:
        """Numbers count as keys of other examples if a mode calls them what it calls a key."""
        terms = list(_literals_of(modes))
        names = set(self._keys(terms))
        named = {
            (t.predicate, at) for t in terms for at, a in enumerate(t.args) if unmarked(a) in names
        }
        for predicate in self.places.keys() & columns.keys():
            own = columns[predicate][self.places[predicate]]
            for place, column in enumerate(columns[predicate]):
                may_link = column != own and (_has_names(column) or (predicate, place) in named)
                if may_link and _share(column, keys) > 0.5:
                    self.relating.add(predicate)

    def _spread(self, clauses: Sequence[Clause]) -> None:
        by_clause = [list(_literals_of([clause])) for clause in clauses]
        known = -1
        while known != len(self.places):
            known = len(self.places)
            for terms in by_clause:
                keys = {key for key in self._keys(terms) if isinstance(key, Var)}
                for term in terms:
                    places = [at for at, arg in enumerate(term.args) if unmarked(arg) in keys]
                    if places:
                        self.places.setdefault(term.predicate, places[0])

    def _keys(self, terms: Iterable[Term]) -> list[Value]:
        keyed = (term for term in terms if term.predicate in self.places)
        return [unmarked(term.args[self.places[term.predicate]]) for term in keyed]

    def split(self, clauses: Iterable[Clause]) -> tuple[Examples, list[Clause]]:
        """The facts of each key, and the clauses that belong to no example."""
        examples: Examples = {}
        others = []
        for clause in clauses:
            name, args = clause.term
            place = self.places.get((name, len(args)))
            if place is not None and is_fact(clause):
                fact = Term(name, args[:place] + args[place + 1 :])
                examples.setdefault(label_text(args[place]), []).append(fact)
            else:
                others.append(clause)
        return examples, others

    def split_new(self, clauses: Sequence[Clause]) -> tuple[Examples, list[Clause]]:
        """Like `split`, for a file that may have predicates that the training set lacks."""
        extended, columns = Keys(self.places), _columns(clauses)
        keys = {key for p, at in self.places.items() if p in columns for key in columns[p][at]}
        extended._guess(columns, keys, (), doubted_from=1)
        return extended.split(clauses)

    def shortened(self, predicate: Predicate) -> Predicate:
        return predicate[0], predicate[1] - (predicate in self.places)

    def drop(self, clause: Clause) -> Clause:
        """A rule, directive or declaration without its keys."""
        return clause._replace(term=self._drop(clause.term)) if self.places else clause

    def _drop(self, term: Term) -> Term:
        match term:
            case Term("/", (str(name), int(arity))):  # in `:- table name/arity`
                return Term("/", self.shortened((name, arity)))
            case Term(name, args) if holds_goals(term) or (
                name in _ALSO_HOLD_GOALS and term.predicate not in self.places
            ):
                return Term(name, tuple(self._drop(a) if isinstance(a, Term) else a for a in args))
            case Term("type", (Term() as typed,)) if term.predicate not in self.places:
                return Term("type", (self._drop(typed),))
        key = self.places.get(term.predicate)
        return Term(term.name, tuple(arg for place, arg in enumerate(term.args) if place != key))

    def check(self, clause: Clause) -> None:
        """Refuses a rule or mode whose meaning would change without its keys."""
        terms = list(_literals_of([clause]))
        keys = {k for k in self._keys(terms) if not (isinstance(k, Var) and is_anonymous(k))}
        elsewhere = keys.intersection(variables(self._drop(clause.term)))
        relating = [show_predicate(t.predicate) for t in terms if t.predicate in self.relating]
        if len(keys) > 1 or elsewhere or relating or not all(isinstance(k, Var) for k in keys):
            raise InputError(
                f"{clause.where}: {relating[0] if relating else 'this'} relates examples or uses a "
                "key as a value, which is not supported; a test sees one example at a time"
            )


def _columns(clauses: Iterable[Clause]) -> Columns:
    rows = defaultdict(list)
    for name, args in (clause.term for clause in clauses if is_fact(clause)):
        rows[name, len(args)].append(args)
    return {predicate: list(zip(*own, strict=True)) for predicate, own in rows.items()}


def _share(column: Sequence[Value], keys: Collection[Value]) -> float:
    return sum(map(keys.__contains__, column)) / len(column)


def _has_names(column: Sequence[Value]) -> bool:
    return not isinstance(column[0], int | float)


def _signs(modes: Iterable[Clause]) -> dict[tuple[Predicate, int], set[str]]:
    signs = defaultdict(set)
    for term in _literals_of(modes):
        for place, arg in enumerate(term.args):
            if is_marked(arg):
                signs[term.predicate, place].add(arg.name)
    return signs


def _literals_of(clauses: Iterable[Clause]) -> Iterator[Term]:
    for clause in clauses:
        generator = generator_of(clause)
        yield from literals(generator[2] if generator else clause.term)
