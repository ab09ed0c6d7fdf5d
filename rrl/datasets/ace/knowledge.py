"""Puts the three files of a set together: labelled examples, and a bias that hides the target."""

import difflib
from collections.abc import Iterable, Sequence
from functools import cached_property

from rrl.datasets.ace.declarations import Declarations, label_text
from rrl.datasets.ace.forms import (
    Examples,
    Keys,
    has_models,
    is_fact,
    literals,
    read_clauses,
    split_models,
)
from rrl.datasets.ace.leaks import aliases, perfect_flags, readers
from rrl.errors import InputError, did_you_mean
from rrl.features.derived_bias import bias_from_examples
from rrl.features.signatures import placeholders
from rrl.logic.bias import Bias
from rrl.logic.engine import Engine, Query
from rrl.logic.facts import pack, unpack
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import Rule, Rules
from rrl.logic.terms import Predicate, Term, Value, show_predicate
from rrl.settings import SourceFile


class KnowledgeBase:
    def __init__(
        self,
        data: SourceFile,
        settings: SourceFile,
        background: SourceFile | None,
        bias: SourceFile | None,
        ignored: Sequence[str],
    ) -> None:
        self.notes: list[str] = []
        self.declared = Declarations(read_clauses(settings), settings.name)
        if bias:
            self.declared.replace_language(read_clauses(bias))
        self._keys = Keys()
        rest = [*read_clauses(background), *self.declared.others]
        examples, self._original = self._split(read_clauses(data), rest)
        self._stated = {fact.predicate for facts in examples.values() for fact in facts}
        self._background = [self._keys.drop(clause) for clause in self._original]
        self._language = [self._keys.drop(clause) for clause in self.declared.language]
        self._rules = Rules(self._background + self._directives(self._background))
        self._targets = [self._keys.shortened(p) for p in self.declared.targets(self._keyed)]
        self.labels = self._read_labels(examples, data.name)
        labelled = {name: examples[name] for name in self.labels}
        self._tested = self._tested_predicates()
        self._hidden = self._hide(labelled, ignored)
        self.examples = self._visible(labelled)
        self._note_the_rest()

    def _split(self, data: Sequence[Clause], rest: list[Clause]) -> tuple[Examples, list[Clause]]:
        self._keyed = not has_models(data)
        if not self._keyed:
            examples, outside = split_models(data)
            return examples, outside + rest
        if self.declared.target and self.declared.key_place is None:
            raise InputError(
                "the examples have no begin(model(...)) lines, and predict has no +key"
            )
        self._keys.find(self.declared, data, rest)
        self._more_facts = self._keys.split(rest)[0]
        return self._keys.split([*data, *rest])

    def _directives(self, clauses: Iterable[Clause]) -> list[Clause]:
        """Lets the examples' predicates bear the names of Prolog's, and have rules as well."""
        ruled = {head for clause in clauses if not is_fact(clause) and (head := _head(clause))}
        lines = (
            f":- {'table' if predicate in ruled else 'dynamic'} {show_predicate(predicate)}.\n"
            for predicate in sorted(self._stated)
        )
        return parse_program("".join(lines), "the examples")

    def _check_keys(self, needed: set[Predicate]) -> None:
        for original, clause in zip(self._original, self._background, strict=True):
            if not is_fact(original) and _head(clause) in needed:
                self._keys.check(original)

    def _read_labels(self, examples: Examples, file: str) -> dict[str, Value]:
        self._check_keys(self._rules.needed_by(self._targets))
        engine = Engine(self._rules)
        queries = [_listing(engine, target) for target in self._targets]
        key = self.declared.key_place
        place = self.declared.label_place
        place -= self._keyed and key is not None and key < place
        labels = {}
        for name, facts in examples.items():
            answers = unpack(b"".join(engine.answers(queries, pack(facts))))
            found = list({a.args[place] if self.declared.target else a.name: 0 for a in answers})
            if len(found) > 1 or not (found or self._keyed):
                listed = " and ".join(map(label_text, found)) or "none"
                raise InputError(f"{file}: example {name} must have one label, but has {listed}")
            if found:
                labels[name] = found[0]
        if not labels:
            targets = _listed(self.declared.targets(self._keyed))
            raise InputError(f"{file} has no example with a label, which {targets} should give")
        if unlabelled := [name for name in examples if name not in labels]:
            self.notes.append(f"{len(unlabelled)} keys have no label, such as {unlabelled[0]}")
        return labels

    def _tested_predicates(self) -> set[Predicate]:
        """What the declared modes need."""
        tested: set[Predicate] = set()
        for original, clause in zip(self.declared.language, self._language, strict=True):
            if clause.term.name in ("rmode", "lookahead", "root"):
                self._keys.check(original)
                needed = self._rules.needed_by(term.predicate for term in literals(clause.term))
                if leaked := needed.intersection(self._targets):
                    raise InputError(f"{clause.where}: this tests the target, {_listed(leaked)}")
                tested |= needed
        return tested

    def _hide(self, examples: Examples, ignored: Sequence[str]) -> set[Predicate]:
        known = self._stated | self._rules.clauses.keys()
        for name in set(ignored) - (names := {name for name, _ in known}):
            raise InputError(f"ignore: there is no predicate {name}; {did_you_mean(name, names)}")
        unwanted = readers(self._rules, {p for p in known if p[0] in ignored})
        if clash := unwanted & self._tested:
            raise InputError(f"ignore: the modes test {_listed(clash)}")
        suspect = aliases(examples, self.labels, self._rules, self._targets)
        if hidden := suspect - self._tested - set(self._targets):
            self.notes.append(f"hidden as aliases of the target or the example: {_listed(hidden)}")
        if kept := suspect & self._tested:
            self.notes.append(f"the modes test {_listed(kept)}, which may give the target away")
        return (suspect - self._tested) | unwanted

    def _visible(self, examples: Examples) -> Examples:
        return {
            name: [fact for fact in facts if fact.predicate not in self._hidden]
            for name, facts in examples.items()
        }

    def _note_the_rest(self) -> None:
        settings = (c for c in self.declared.others if is_fact(c))
        used = self._tested | self._rules.needed_by(self._targets)
        if names := {c.term.name: 0 for c in settings if c.term.predicate not in used}:
            self.notes.append(f"these ACE settings do not apply here: {', '.join(names)}")
        known = self._stated | self._rules.clauses.keys() | {("true", 0), ("fail", 0)}
        if missing := self._tested - known:
            self.notes.append(f"the modes test {_listed(missing)}, which no fact or rule gives")
        if flags := perfect_flags(self.examples, self.labels):
            self.notes.append(
                f"{_listed(flags)} holds in just the examples of one class; if it is an alias of "
                "the target, list it under data.ignore"
            )

    @cached_property
    def bias_clauses(self) -> list[Clause]:
        """The declared bias or else a derived one, with the background that it needs."""
        language = self._language
        if not any(clause.term.name == "rmode" for clause in language):
            language = parse_program(bias_from_examples(self._samples()), "the derived bias")
        called = (term.predicate for clause in language for term in literals(clause.term))
        needed = self._rules.needed_by(called) - self._hidden
        self._check_keys(needed)
        background = [c for c in self._background if _head(c) is None or _head(c) in needed]
        clauses = self._directives(background) + background + language
        clauses = [c for c in clauses if not self._declares_hidden(c)]
        Bias.from_clauses(clauses).check()
        return list({clause.term: clause for clause in clauses}.values())

    def _declares_hidden(self, clause: Clause) -> bool:
        match clause.term:
            case Term(":-", (Term(_, (Term("/", (str(name), int(arity))),)),)):
                return (name, arity) in self._hidden
            case Term("type", (Term() as typed,)):
                return typed.predicate in self._hidden
        return False

    def _samples(self) -> list[list[Term]]:
        """Each example, with the background's facts and what its rules can list."""
        settings = {clause.term.predicate for clause in self.declared.others if is_fact(clause)}
        queries = []
        for predicate in sorted(self._rules.clauses.keys() - self._hidden - settings):
            try:
                self._check_keys(self._rules.needed_by([predicate]))
                _listing(Engine(self._rules), predicate)
            except InputError:
                continue  # a derived bias does without it
            queries.append(predicate)
        engine = Engine(self._rules)
        listings = [_listing(engine, predicate) for predicate in queries]
        return [
            facts + unpack(b"".join(engine.answers(listings, pack(facts))))
            for facts in self.examples.values()
        ]

    def new_examples(self, file: SourceFile) -> Examples:
        """The examples of another file, with or without labels, as a learner is to see them."""
        clauses = read_clauses(file)
        if has_models(clauses) or not self._keyed:
            examples, outside = split_models(clauses)
        else:
            examples, outside = self._keys.split_new(clauses)
            examples = {key: own + self._more_facts.get(key, []) for key, own in examples.items()}
        known = {str(clause.term) for clause in self._original}
        for clause in outside:
            if str(clause.term) not in known:
                raise InputError(f"{clause.where}: {clause.term} belongs to no example")
        if not examples:
            raise InputError(f"{file.name} holds no example")
        self._refuse_misspellings(examples, file.name)
        return self._visible(examples)

    def _refuse_misspellings(self, examples: Examples, file: str) -> None:
        """A predicate that is wholly new is harmless, but a misspelt one would change the label."""
        known = list(map(show_predicate, {*self._stated, *self._tested, *self._targets}))
        given = {show_predicate(fact.predicate) for facts in examples.values() for fact in facts}
        for name in sorted(given.difference(known)):
            if meant := difflib.get_close_matches(name, known, n=1, cutoff=0.8):
                raise InputError(
                    f"{file}: the training set has no {name}; write {meant[0]}, or leave it out"
                )


def _head(clause: Clause) -> Predicate | None:
    """None for a directive."""
    return None if clause.term.predicate == (":-", 1) else Rule(clause).head.predicate


def _listing(engine: Engine, predicate: Predicate) -> Query:
    literal = Term(predicate[0], placeholders(predicate[1]))
    return engine.compile(literal, output=literal)


def _listed(predicates: Iterable[Predicate]) -> str:
    return ", ".join(sorted({name for name, _ in predicates}))
