"""How a set's examples are read. The training set decides it, and a model keeps it."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from rrl.datasets.ace.declarations import label_text
from rrl.datasets.ace.forms import (
    Examples,
    has_models,
    head_of,
    is_fact,
    listed,
    listing,
    read_clauses,
    split_models,
)
from rrl.datasets.ace.keys import Keys
from rrl.errors import InputError
from rrl.logic.engine import Engine
from rrl.logic.facts import pack, unpack
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import Rules
from rrl.logic.spelling import refuse_misspelt
from rrl.logic.terms import Predicate, Term, Value
from rrl.settings import Settings, SourceFile


class Reading(Settings):
    """It holds names and rules, and no example. A predicate is written `name/arity`."""

    keys: tuple[tuple[str, int], ...] | None = None  # the key's place, in the keys form
    targets: tuple[str, ...]  # these and all below are without their keys
    label_place: int | None = None  # None if the name of a target is the label
    classes: tuple[str, ...] = ()
    seen: tuple[str, ...]  # by the learners
    known: tuple[str, ...]  # all that the training set states or tests
    apart: tuple[str, ...] = ()  # seen ones whose facts stood in the background file
    rules: str = ""  # the background that the target or the bias needs


def names_of(predicates: Iterable[Predicate]) -> tuple[str, ...]:
    return tuple(f"{name}/{arity}" for name, arity in sorted(predicates))


def _predicate(text: str) -> Predicate:
    name, _, arity = text.rpartition("/")
    if not arity.isdecimal():
        raise InputError(f"reading: {text!r} is not of the form name/arity")
    return name, int(arity)


def stated_in(examples: Examples) -> set[Predicate]:
    return {(name, len(args)) for facts in examples.values() for name, args in facts}


def only(predicates: Collection[Predicate], examples: Examples) -> Examples:
    return {
        example: [fact for fact in facts if (fact[0], len(fact[1])) in predicates]
        for example, facts in examples.items()
    }


def read_labels(
    examples: Examples, rules: Rules, targets: Sequence[Predicate], place: int | None, file: str
) -> dict[str, Value]:
    """Of those examples that have one."""
    engine = Engine(rules)
    queries = [listing(engine, target) for target in targets]
    is_derived = any(target in rules.clauses for target in targets)
    labels = {}
    for example, facts in only(rules.needed_by(targets), examples).items():
        answers = unpack(b"".join(engine.answers(queries, pack(facts)))) if is_derived else facts
        found = list({fact.name if place is None else fact.args[place]: 0 for fact in answers})
        if found[1:]:
            both = " and ".join(sorted(map(label_text, found)))
            raise InputError(f"{file}: example {example} must have one label, but has {both}")
        if found:
            labels[example] = found[0]
    if not labels:
        raise InputError(f"{file} has no example with a label, which {listed(targets)} should give")
    return labels


def refuse_unlabelled(examples: Examples, labels: Collection[str], file: str) -> None:
    for example in examples:
        if example not in labels:
            raise InputError(f"{file}: example {example} must have one label, but has none")


class OtherFile:
    """Examples that are read as the training set was: a test set, or some to be labelled."""

    def __init__(self, reading: Reading, file: SourceFile, background: SourceFile | None) -> None:
        self._reading, self._file = reading, file
        self._keys = Keys({_predicate(name): at for name, at in reading.keys or ()})
        clauses = read_clauses(file)
        self._keyed = reading.keys is not None and not has_models(clauses)
        self._all, outside = self._keys.split_new(clauses) if self._keyed else split_models(clauses)
        more, shared = self._keys.split(read_clauses(background))
        for key in self._all.keys() & more.keys():
            self._all[key] += more[key]
        self._refuse_new_background([*outside, *shared], len(outside))
        if not self._all:
            raise InputError(f"{file.name} holds no example")
        stated = names_of(stated_in(self._all))
        refuse_misspelt(set(stated) - set(reading.known), reading.seen + reading.targets, file.name)
        if reading.apart and not background and set(stated).isdisjoint(reading.apart):
            raise InputError(
                f"{file.name} has no facts of {', '.join(reading.apart)}, which the training set "
                "had in its background file; a model keeps no examples, so add them to this file"
            )
        self.examples = only(set(map(_predicate, reading.seen)), self._all)

    @cached_property
    def _background(self) -> list[Clause]:
        return parse_program(self._reading.rules, "the training set's background")

    def _refuse_new_background(self, clauses: Sequence[Clause], in_the_file: int) -> None:
        """What the learner was given is fixed, so another fact or rule would count for nothing."""
        if not clauses:
            return
        same = {str(clause.term) for clause in self._background}
        needed = {*map(head_of, self._background), *map(_predicate, self._reading.seen)} - {None}
        for number, clause in enumerate(map(self._keys.drop, clauses)):
            is_stray = number < in_the_file and is_fact(clause)
            is_stray &= names_of([clause.term.predicate])[0] not in self._reading.known
            if is_stray or (head_of(clause) in needed and str(clause.term) not in same):
                term: Term = clauses[number].term
                raise InputError(
                    f"{clause.where}: {term} belongs to no example, nor to the training set's "
                    "background"
                )

    def labels(self) -> dict[str, Value]:
        targets, name = list(map(_predicate, self._reading.targets)), self._file.name
        rules = Rules(self._background)
        labels = read_labels(self._all, rules, targets, self._reading.label_place, name)
        if not self._keyed:
            refuse_unlabelled(self._all, labels, name)
        return labels
