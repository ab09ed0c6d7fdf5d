"""Writes trees as a program for SWI-Prolog that makes the same predictions."""

import itertools
from collections.abc import Iterator, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Protocol, runtime_checkable

from rrl.compilation import Ints
from rrl.errors import InputError
from rrl.logic.bias import ABSENT, Bias
from rrl.logic.facts import unpack
from rrl.logic.refinement import Scope, Test
from rrl.logic.syntax import called
from rrl.logic.terms import Term, Value, conjunction, variables
from rrl.trees.display import labels
from rrl.trees.display.clauses import Translator, clause, listed
from rrl.trees.shown import Neighbours, ShownTree
from rrl.trees.tree import Node


@runtime_checkable
class MetricInProlog(Protocol):
    prolog_file: Traversable
    """Defines `point(+Facts, +Action, -Point)` and `distance(+Point, +Point, -Distance)`."""

    def prolog_settings(self) -> list[Term]:
        """The facts that the file relies on."""


@runtime_checkable
class MetricOfTests(Protocol):
    """A distance that adds up the weights of the tests on which two examples differ."""

    prolog_file: Traversable
    scopes: list[Scope]  # for each kind of action, as is the next
    chosen: list[list[tuple[Test, float]]]
    far: float  # from one kind to another

    def truths_of(self, point: Ints) -> tuple[int, list[bool]]: ...


def as_prolog(trees: Sequence[ShownTree], classes: Sequence[str]) -> str:
    program = _Program(trees[0].tree.bias)
    lines = [_source("header.pl"), _fact("classes", listed(*classes)), program.context()]
    for number, shown in enumerate(trees):
        lines += program.tree(shown, number + 1, labels.caption(shown, number, classes))
    lines += ["", *program.background(), "", _source("runtime.pl")]
    if neighbours := trees[0].neighbours:
        lines += [*_instance_based(neighbours), "", *program.stored]
    return "\n".join(lines)


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _fact(name: str, *arguments: Value) -> str:
    return clause(Term(name, arguments))


def _instance_based(neighbours: Neighbours) -> Iterator[str]:
    own, metric = neighbours.settings, neighbours.metric
    if not isinstance(metric, MetricInProlog | MetricOfTests):
        raise InputError("this model's distance exists only in Python; use the text or svg format")
    yield _source("neighbours.pl")
    yield _fact("prediction", own.prediction)
    yield _fact("max_variance", neighbours.max_variance)
    yield _fact("delta", own.delta)
    yield _fact("neighbours", own.neighbours or "all")
    yield _fact("tolerance", neighbours.tolerance)
    yield ""
    yield metric.prolog_file.read_text("utf-8")
    if isinstance(metric, MetricInProlog):
        yield from map(clause, metric.prolog_settings())


def _test_number(kind: int, place: int) -> int:
    return 100 * kind + place


class _Program:
    def __init__(self, bias: Bias) -> None:
        self.bias, self.translator = bias, Translator(bias.rules)
        self.stored: list[str] = []
        self._of_state = bias.state_variables
        self._asked = list(bias.roots)
        self._statics: dict[bytes, int] = {}
        self._numbers = itertools.count(1)

    def context(self) -> str:
        choices = []
        for root in self.bias.roots:
            found = conjunction(self.translator.body(root, (), variables(root)))
            absent = conjunction(Term("=", (variable, ABSENT)) for variable in variables(root))
            choices.append(Term(";", (Term("->", (found, "true")), absent)))
        return clause(Term("context", (listed(*self._of_state),)), *choices)

    def tree(self, shown: ShownTree, number: int, caption: str) -> Iterator[str]:
        numbers = {node: next(self._numbers) for node in shown.tree.nodes()}
        yield f"\n% Tree {number}. {caption}".rstrip()
        for root in shown.tree.roots:
            yield _fact("root", number, root.scope.action, numbers[root])
        metric = shown.neighbours and shown.neighbours.metric
        if isinstance(metric, MetricOfTests):
            if number > 1:
                raise InputError(
                    "with several classes, `distance: tests` shows only as text or svg"
                )
            self.stored += self._chosen_tests(metric)
        for node, own in numbers.items():
            if node.children:
                yield f"\n% {labels.question(node)}"
                yield _fact("split", own, *(numbers[child] for child in node.children))
                yield self._test("test", own, node.scope, node.children[0].scope.path[-1])
                continue
            value, count = shown.summary(node)
            leaf = _fact("leaf", own, value if shown.stores is None else "neighbours")
            yield f"{leaf}  % {labels.count(count, shown)}"
            if shown.stores is not None:
                self.stored += self._examples(shown, node, own)

    def _test(self, name: str, number: int, scope: Scope, test: Term) -> str:
        self._asked.append(test)
        known = frozenset(variables(scope.action) + self._of_state)
        goals = self.bias.unfold(conjunction([*scope.path_to(variables(test)), test]), known)
        body = self.translator.goals(goals, known, frozenset())
        return clause(Term(name, (number, scope.action, listed(*self._of_state))), *body)

    def _chosen_tests(self, metric: MetricOfTests) -> Iterator[str]:
        yield _fact("far", metric.far)
        yield _fact("shared_facts", 0, listed())
        for kind, (scope, tests) in enumerate(zip(metric.scopes, metric.chosen, strict=True)):
            yield _fact("kind", scope.action, kind)
            for place, (test, weight) in enumerate(tests):
                number = _test_number(kind, place)
                yield self._test("chosen", number, scope, scope.extend(test).path[-1])
                yield _fact("weight", number, weight)

    def _examples(self, shown: ShownTree, leaf: Node, number: int) -> Iterator[str]:
        assert shown.stores is not None and shown.neighbours
        store, metric = shown.stores[leaf.id], shown.neighbours.metric
        rows = zip(store.values.tolist(), store.counts.tolist(), strict=True)
        for example, point, row in zip(store.examples, store.points, rows, strict=True):
            if isinstance(metric, MetricOfTests):
                kind, truths = metric.truths_of(point)
                held = (_test_number(kind, place) for place, holds in enumerate(truths) if holds)
                yield _fact(
                    "stored", number, *row, Term("$point", (kind, listed(*held))), listed(), 0
                )
                continue
            if example.static not in self._statics:
                self._statics[example.static] = len(self._statics) + 1
                yield _fact("shared_facts", len(self._statics), listed(*unpack(example.static)))
            facts, (action,) = listed(*unpack(example.facts)), unpack(example.actions)
            yield _fact("stored", number, *row, action, facts, self._statics[example.static])

    def background(self) -> Iterator[str]:
        rules = self.bias.rules
        needed = rules.needed_by(callee for goal in self._asked for callee, _ in called(goal))
        if inlined := [each for each in rules.clauses if each in needed and each in rules.inlined]:
            yield "% These background rules are written out in full wherever they are called:"
        for rule in (rule for predicate in inlined for rule in rules.clauses[predicate]):
            yield f"%   {rule.head}{f' :- {rule.body}' * (rule.body != Term('true'))}."
        yield from self.translator.definitions()
