"""Writes trees as a program for SWI-Prolog that makes the same predictions."""

import itertools
from collections.abc import Iterator, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Protocol, runtime_checkable

from rrl.errors import InputError
from rrl.logic.bias import ABSENT, Bias
from rrl.logic.facts import unpack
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
    if not isinstance(metric, MetricInProlog):
        raise InputError("this model's distance exists only in Python; use the text or svg format")
    yield _source("neighbours.pl")
    yield _fact("prediction", own.prediction)
    yield _fact("max_variance", own.max_variance)
    yield _fact("delta", own.delta)
    yield _fact("neighbours", own.neighbours or "all")
    yield _fact("tolerance", neighbours.tolerance)
    yield ""
    yield metric.prolog_file.read_text("utf-8")
    yield from map(clause, metric.prolog_settings())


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
        for node, own in numbers.items():
            if node.children:
                yield f"\n% {labels.question(node)}"
                yield _fact("split", own, *(numbers[child] for child in node.children))
                yield self._test(node, own)
                continue
            value, count = shown.summary(node)
            leaf = _fact("leaf", own, value if shown.stores is None else "neighbours")
            yield f"{leaf}  % {labels.examples(count)}"
            if shown.stores is not None:
                self.stored += self._examples(shown, node, own)

    def _test(self, node: Node, number: int) -> str:
        scope, test = node.scope, node.children[0].scope.path[-1]
        self._asked.append(test)
        known = frozenset(variables(scope.action) + self._of_state)
        goals = self.bias.unfold(conjunction([*scope.path_to(variables(test)), test]), known)
        body = self.translator.goals(goals, known, frozenset())
        return clause(Term("test", (number, scope.action, listed(*self._of_state))), *body)

    def _examples(self, shown: ShownTree, leaf: Node, number: int) -> Iterator[str]:
        assert shown.stores is not None
        store = shown.stores[leaf.id]
        for example, value in zip(store.examples, store.values.tolist(), strict=True):
            if example.static not in self._statics:
                self._statics[example.static] = len(self._statics) + 1
                yield _fact("shared_facts", len(self._statics), listed(*unpack(example.static)))
            facts, (action,) = listed(*unpack(example.facts)), unpack(example.actions)
            yield _fact("stored", number, value, action, facts, self._statics[example.static])

    def background(self) -> Iterator[str]:
        rules = self.bias.rules
        needed = rules.needed_by(callee for goal in self._asked for callee, _ in called(goal))
        if inlined := [each for each in rules.clauses if each in needed and each in rules.inlined]:
            yield "% These background rules are written out in full wherever they are called:"
        for rule in (rule for predicate in inlined for rule in rules.clauses[predicate]):
            yield f"%   {rule.head}{f' :- {rule.body}' * (rule.body != Term('true'))}."
        yield from self.translator.definitions()
