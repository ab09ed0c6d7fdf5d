"""A policy as it is tested, saved and shown: a first-order tree whose leaves rank the actions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rrl.compilation import Floats
from rrl.logic.facts import Situation
from rrl.logic.goals import linked
from rrl.logic.language import Language
from rrl.logic.refinement import Test
from rrl.logic.syntax import literals
from rrl.logic.terms import Term, conjunction, variables
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Node, SavedTree, Tree


class Condition(NamedTuple):
    goal: Term
    holds: bool


class Clause(NamedTuple):
    """One rule of a decision list."""

    kind: int
    conditions: tuple[Condition, ...]


class SavedPolicy(SavedTree):
    is_list: bool = False


class Policy:
    def __init__(self, language: Language) -> None:
        self.tree, self.is_list = Tree(language.bias, language=language), True
        self._summaries: dict[int, tuple[float, float]] = {}
        self._scores = np.zeros(self.tree.size)

    def add_rule(self, kind: int, test: Term, score: float, count: float) -> None:
        """In the tree a list is a chain of no-branches, for each kind of action."""
        *_, node = self.tree.roots[kind].walk()
        if test != Term("true"):
            node, _ = self.tree.split(node, Test(test))
        self._summaries[node.id] = score, count
        self._scores = np.array([self._summary(each)[0] for each in self.tree.by_id])

    def _summary(self, node: Node) -> tuple[float, float]:
        return self._summaries.get(node.id, (0.0, 0.0))

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self._scores[self.tree.route(situations)]

    @property
    def rules(self) -> int:
        """A list's last rule, for all other actions, counts once."""
        leaves = self.tree.leaves()
        return 1 + sum(self._summary(it)[0] > 0 for it in leaves) if self.is_list else len(leaves)

    def tests(self, kind: int) -> list[Term]:
        """Its queries, cut into parts that share no variables of their own."""
        root, found = self.tree.roots[kind], []
        for node in (node for node in root.walk() if node.test):
            test = node.children[0].scope.path[-1]
            goals = literals(conjunction([*node.scope.path_to(variables(test)), test]))
            parts = linked([set(variables(goal)).difference(root.scope.types) for goal in goals])
            found += [conjunction(goals[place] for place in part) for part in parts]
        return found

    def shown(self) -> ShownTree:
        return ShownTree(self.tree, self._summary, is_policy=True, is_list=self.is_list)

    def to_json(self) -> dict[str, Any]:
        saved = SavedPolicy(nodes=self.tree.save(self._summary), is_list=self.is_list)
        return saved.model_dump(exclude_defaults=True)

    def restore(self, saved: Any) -> None:
        model = SavedPolicy.model_validate(saved)
        pairs = zip(self.tree.restore(model.nodes), model.nodes, strict=True)
        self._summaries = {node.id: (entry.value, entry.count) for node, entry in pairs}
        self._scores = np.array([self._summary(each)[0] for each in self.tree.by_id])
        self.is_list = model.is_list
