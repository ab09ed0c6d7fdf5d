"""Writes a language bias from the signatures of predicates, for a task that comes without one."""

from __future__ import annotations

import graphlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from rrl.errors import InputError
from rrl.features.signatures import Signature, infer_signatures, placeholders
from rrl.logic.goals import Lookup
from rrl.logic.rules import Rules
from rrl.logic.terms import Predicate, Term, Value, Var, show_predicate, write

MAX_FREE_ARITY = 3  # past this, not every mix of old and new variables is tried
MAX_LOOKAHEADS = 1000  # past this, a second literal has one argument; past it again, there is none


class Names:
    """Hands out predicate names that are neither taken nor built into the logic."""

    def __init__(self, taken: Iterable[Predicate] = ()) -> None:
        self._taken = set(taken)

    def copy(self) -> Names:
        return Names(self._taken)

    def fresh(self, name: str, arity: int) -> str:
        while (name, arity) in self._taken or _is_built_in(Term(name, placeholders(arity))):
            name += "_"
        self._taken.add((name, arity))
        return name


def _is_built_in(literal: Term) -> bool:
    try:
        goals = Rules([]).unfold(literal, (), "")
    except InputError:
        return True
    return [type(goal) for goal in goals] != [Lookup]


class BiasWriter:
    """Collects the predicates that tests may use. `samples` show which relations form chains."""

    def __init__(self, names: Names, samples: Sequence[Sequence[Term]], rules: str = "") -> None:
        self._names = names
        self._rules = rules.splitlines()
        self._declarations: list[str] = []
        self._offered: list[Signature] = []
        self._pairs: dict[str, dict[int, list[tuple[Value, ...]]]] = defaultdict(dict)
        for number, facts in enumerate(samples):
            for fact in facts:
                if len(fact.args) == 2:
                    self._pairs[fact.name].setdefault(number, []).append(fact.args)

    def action(self, signature: Signature, parameters: Sequence[Var] = ()) -> None:
        schema = Term(signature.name, tuple(parameters)) if parameters else signature.literal
        self._declarations.append(f"action({schema}).")
        self._declare_type(signature)

    def offer(self, signature: Signature) -> None:
        """Lets tests use a predicate, and its transitive closure where that says more."""
        self._declare_type(signature)
        self._offered.append(signature)
        types, name = signature.types, write(signature.name)
        graphs = self._pairs.get(signature.name, {}).values()
        if len(types) == 2 and types[0] == types[1] and _forms_chains(graphs):
            closure = self.define(f"{signature.name}_plus", types, f"{name}(A,B)")
            self.add_rule(closure, f"{name}(A,C), {write(closure.name)}(C,B)")

    def offer_siblings(self, signature: Signature) -> None:
        """For a relation that puts objects into groups: whether two are in the same one."""
        graphs = self._pairs.get(signature.name, {}).values()
        if len(signature.types) == 2 and _groups(graphs):
            name, own = write(signature.name), signature.types[0]
            self.define(f"same_{signature.name}", (own, own), f"{name}(A,C), {name}(B,C)")

    def define(self, name: str, types: tuple[str, ...], *bodies: str) -> Signature:
        """Offers a new predicate, whose arguments the bodies call A, B and so on."""
        signature = Signature(self._names.fresh(name, len(types)), types)
        for body in bodies:
            self.add_rule(signature, body)
        self.offer(signature)
        return signature

    def add_rule(self, head: Signature, body: str) -> None:
        self._rules.append(f"{head.literal} :- {body}.")

    def compare(self, name: str, type_name: str, operator: str, other: str) -> None:
        """Offers a comparison, as a rule, so that it applies to the variables of one type only."""
        signature = Signature(self._names.fresh(name, 2), (type_name, type_name))
        self.add_rule(signature, f"A {operator} B")
        self._declare_type(signature)
        self._declarations.append(f"rmode({write(signature.name)}(+A,{other})).")

    def _declare_type(self, signature: Signature) -> None:
        if signature.types:
            self._declarations.append(f"type({Term(signature.name, signature.types)}).")

    def text(self) -> str:
        modes = [mode for signature in self._offered for mode in _modes(signature)]
        for arity in (MAX_FREE_ARITY, 1):
            lookaheads = list(_lookaheads(self._offered, arity))
            if len(lookaheads) <= MAX_LOOKAHEADS:
                modes += lookaheads
                break
        tests = [f"rmode({mode})." for mode in dict.fromkeys(modes)]
        parts = (self._rules, self._declarations, tests)
        return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def bias_from_examples(
    examples: Sequence[Sequence[Term]], actions: Iterable[Predicate] = (), rules: str = ""
) -> str:
    """A bias for facts like these. Among them, those of the predicates in `actions` are actions."""
    signatures = infer_signatures(examples)
    schemas = set(actions)
    stated = [predicate for predicate in sorted(signatures) if predicate not in schemas]
    declared = "".join(f":- dynamic {show_predicate(predicate)}.\n" for predicate in stated)
    writer = BiasWriter(Names(signatures), examples, declared + rules)
    for predicate in stated:
        writer.offer(signatures[predicate])
    for predicate in sorted(schemas):
        writer.action(signatures[predicate])
    _offer_comparisons(writer, [signatures[predicate] for predicate in sorted(signatures)], schemas)
    return writer.text()


def _offer_comparisons(
    writer: BiasWriter, signatures: Sequence[Signature], actions: set[Predicate]
) -> None:
    """Tests on bound variables: which label an action's argument is, and which number is less."""
    labels: dict[str, dict[Value, None]] = defaultdict(dict)
    numeric: list[str] = []
    for signature in signatures:
        for name, constants, thresholds in zip(*signature[1:], strict=True):
            numeric += [name] * bool(thresholds)
            if signature.literal.predicate in actions and constants:
                labels[name] |= dict.fromkeys(constants)
    for name, values in labels.items():
        writer.compare(f"is_{name}", name, "=", _choice(values))
    for name in dict.fromkeys(numeric):
        if numeric.count(name) > 1:
            writer.compare(f"less_{name}", name, "<", "+B")


def _forms_chains(graphs: Iterable[Sequence[tuple[Value, ...]]]) -> bool:
    """False for a relation that is transitive already, and for one with cycles, such as a road
    map, whose closure would be huge and say little."""
    lacks_a_shortcut = False
    for edges in graphs:
        following: dict[Value, set[Value]] = defaultdict(set)
        for start, end in edges:
            following[start].add(end)
        try:
            graphlib.TopologicalSorter(following).prepare()
        except graphlib.CycleError:
            return False
        lacks_a_shortcut |= any(not following[end] <= following[start] for start, end in edges)
    return lacks_a_shortcut


def _groups(graphs: Collection[Sequence[tuple[Value, ...]]]) -> bool:
    """Whether each object has one partner at most, which some of them share."""
    is_function = all(len({one for one, _ in edges}) == len(edges) for edges in graphs)
    return is_function and any(len({other for _, other in edges}) < len(edges) for edges in graphs)


def _literal(signature: Signature, sign: str, given: Mapping[int, str], suffix: str = "") -> str:
    """A mode with the given arguments, and variables with this sign for the others."""
    args = [
        given.get(place, f"{sign}{variable.name}{suffix}")
        for place, variable in enumerate(placeholders(len(signature.types)))
    ]
    return write(signature.name) + (f"({','.join(args)})" if args else "")


def _choice(values: Iterable[Value]) -> str:
    return f"#{Term('[]', tuple(values))}"


def _variants(signature: Signature, given: Mapping[int, str], suffix: str = "") -> Iterator[str]:
    """The literal with variables, then with a constant or a threshold at each place in turn."""
    free = len(signature.types) - len(given)
    sign = "+-" if free <= MAX_FREE_ARITY else "-"
    yield _literal(signature, sign, given, suffix)
    for place, constants in enumerate(signature.constants):
        if constants and place not in given:
            yield _literal(signature, sign, {**given, place: _choice(constants)}, suffix)
    for place, thresholds in enumerate(signature.thresholds):
        if thresholds and place not in given:
            literal = _literal(signature, sign, {**given, place: "-Number"}, suffix)
            # "Some value is above t" is not the negation of "some value is at most t".
            for comparison in ("=<", ">"):
                yield f"{literal}, Number {comparison} {_choice(thresholds)}"


def _modes(signature: Signature) -> Iterator[str]:
    arity = len(signature.types)
    anchors = [{place: "+Old"} for place in range(arity)] if arity > MAX_FREE_ARITY else []
    for given in ({}, *anchors):
        for mode in _variants(signature, given):
            yield f"({mode})" if ", Number " in mode else mode


def _lookaheads(signatures: Sequence[Signature], max_arity: int) -> Iterator[str]:
    """A literal that only brings in a variable often tells nothing until a second one tests it."""
    places = defaultdict(list)
    for signature in signatures:
        for place, name in enumerate(signature.types):
            places[name].append((signature, place))
    for of_one_type in places.values():
        for first, new_at in of_one_type:
            if len(first.types) > MAX_FREE_ARITY:
                continue
            opening = _literal(first, "+", {new_at: "-New"})
            for second, tested_at in of_one_type:
                if len(second.types) > max_arity or (first, new_at) == (second, tested_at):
                    continue
                for test in _variants(second, {tested_at: "New"}, "2"):
                    yield f"({opening}, {test})"
