"""The three files of a training set, taken apart into examples, background and language."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rrl.datasets.ace import dialect
from rrl.datasets.ace.declarations import Declarations
from rrl.datasets.ace.forms import (
    Examples,
    has_models,
    head_of,
    is_fact,
    read_clauses,
    split_models,
)
from rrl.datasets.ace.keys import Keys
from rrl.datasets.ace.reading import (
    Reading,
    names_of,
    read_labels,
    refuse_unlabelled,
    stated_in,
)
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import Rules
from rrl.logic.terms import Predicate, Value, show_predicate
from rrl.settings import SourceFile


class Files(NamedTuple):
    data: SourceFile
    settings: SourceFile
    background: SourceFile | None
    bias: SourceFile | None


class ParsedSet:
    """The examples with all their facts, and the background and the language without their keys."""

    def __init__(self, files: Files) -> None:
        dialect.refuse_other_systems(files.settings)
        self.declared = Declarations(read_clauses(files.settings), files.settings.name)
        if files.bias:
            self.declared.replace_language(read_clauses(files.bias))
        self.declared.language = list(map(dialect.with_plain_modes, self.declared.language))
        self.keys, data, self._file = Keys(), read_clauses(files.data), files.data.name
        self.keyed = not has_models(data)
        self.declared.drop_target_from_roots(self.keyed)
        rest = [*read_clauses(files.background), *self.declared.others]
        self.apart: set[Predicate] = set()
        if self.keyed:
            self.everything, self._original = self._split_by_keys(data, rest)
        else:
            self.everything, outside = split_models(data)
            self._original = outside + rest
        self.stated = stated_in(self.everything)
        self.background = [self.keys.drop(clause) for clause in self._original]
        self.directives = self._directives()
        self.rules = Rules(self.background + list(self.directives.values()))
        self.targets = [self.keys.shortened(p) for p in self.declared.targets(self.keyed)]
        self.label_place = self.declared.label_place_without_key(self.keyed)

    def _split_by_keys(
        self, data: Sequence[Clause], rest: list[Clause]
    ) -> tuple[Examples, list[Clause]]:
        if self.declared.target and self.declared.key_place is None:
            raise InputError(
                "the examples have no begin(model(...)) lines, and predict has no +key"
            )
        self.keys.find(self.declared, data, rest)
        examples, outside = self.keys.split(data)
        more, shared = self.keys.split(rest)
        self.apart = stated_in(more) - stated_in(examples) if more else set()
        for key, facts in more.items():
            examples.setdefault(key, []).extend(facts)
        return examples, outside + shared

    def _directives(self) -> dict[Predicate, Clause]:
        """They let the examples' predicates bear the names of Prolog's, and have rules as well."""
        ruled = {head_of(clause) for clause in self.background if not is_fact(clause)}
        stated = sorted(self.stated)
        lines = (
            f":- {'table' if p in ruled else 'dynamic'} {show_predicate(p)}.\n" for p in stated
        )
        return dict(zip(stated, parse_program("".join(lines), "the examples"), strict=True))

    def labels(self) -> dict[str, Value]:
        self.check_keys(self.rules.needed_by(self.targets))
        labels = read_labels(
            self.everything, self.rules, self.targets, self.label_place, self._file
        )
        if not self.keyed:
            refuse_unlabelled(self.everything, labels, self._file)
        return labels

    def check_keys(self, needed: set[Predicate]) -> None:
        for original, clause in zip(self._original, self.background, strict=True):
            if not is_fact(original) and head_of(clause) in needed:
                self.keys.check(original)

    def program(self, needed: set[Predicate], seen: Iterable[Predicate] = ()) -> list[Clause]:
        """The background of some predicates, with directives for these and the `seen` ones."""
        declared, wanted = needed.union(seen), {None, *needed}
        clauses = [clause for p, clause in self.directives.items() if p in declared]
        clauses += [clause for clause in self.background if head_of(clause) in wanted]
        return list({clause.term: clause for clause in clauses}.values())

    def reading(self, bias: Bias, classes: Sequence[str]) -> Reading:
        """A bias declares just the stated predicates that the learners see."""
        places, seen = self.keys.places, self.stated & bias.rules.declared
        needed = {*bias.rules.clauses, *bias.given_predicates()}
        program = self.program(needed | self.rules.needed_by(self.targets))
        return Reading(
            keys=tuple((names_of([p])[0], places[p]) for p in sorted(places))
            if self.keyed
            else None,
            targets=names_of(self.targets),
            label_place=self.label_place,
            classes=tuple(classes),
            seen=names_of(seen),
            known=names_of({*self.stated, *self.rules.clauses, *needed, *self.targets}),
            apart=names_of(self.apart & seen),
            rules="".join(f"{clause.term}.\n" for clause in program),
        )
