"""Why a tree gives an action its value: the rule of its leaf, and that rule's bindings."""

from typing import NamedTuple

from rrl.logic.engine import Engine
from rrl.logic.facts import Situation, unpack
from rrl.logic.terms import Term, Value, Var, conjunction, substitute, variables, write
from rrl.trees.display.labels import single_variables, without_names
from rrl.trees.display.text import conditions_of, paths_below
from rrl.trees.shown import ShownTree


class Explanation(NamedTuple):
    value: float
    rule: str  # empty for a learner without a tree
    bindings: dict[str, Value]

    def __str__(self) -> str:
        bound = ", ".join(f"{name} = {write(value)}" for name, value in self.bindings.items())
        return "\n".join(
            filter(None, [self.rule, bound and f"with {bound}", f"value {self.value:.4g}"])
        )


class Explainer:
    def __init__(self, shown: ShownTree) -> None:
        self._tree, self._is_list = shown.tree, shown.is_list
        self._engine = Engine(shown.tree.bias.rules)
        self._paths = {
            leaf.id: (leaf, path)
            for root in shown.tree.roots
            for leaf, path in paths_below(root, ())
        }

    def explain(self, example: Situation, value: float) -> Explanation:
        leaf, path = self._paths[int(self._tree.route([example])[0])]
        action, roots = leaf.scope.action, self._tree.bias.roots
        conditions = list(leaf.scope.path if self._is_list else conditions_of(leaf, path))
        used = set(variables(*conditions))
        given = [root for root in roots if used.intersection(variables(root))]
        bindings = dict(zip(variables(action), unpack(example.actions)[0].args, strict=True))
        for goal in [*given, conjunction(leaf.scope.path)]:
            wanted = [v for v in variables(goal) if v in leaf.scope.types and v not in bindings]
            bindings |= self._first_solution(substitute(goal, bindings), wanted, example)
        body = conjunction([*given, *conditions])
        body = without_names(body, [it for it in single_variables(body) if it not in bindings])
        rule = f"{action} :- {body}." if conditions else f"{action}."
        if self._is_list and value <= 0:
            rule = f"{action} meets no rule."
        return Explanation(value, rule, {var.name: bound for var, bound in bindings.items()})

    def _first_solution(
        self, goal: Term, wanted: list[Var], example: Situation
    ) -> dict[Var, Value]:
        """Nothing where a root line has none."""
        if not wanted:
            return {}
        query = self._engine.compile(goal, output=Term("solution", tuple(wanted)))
        (answers,) = self._engine.answers([query], example.facts, example.static)
        first = unpack(answers[: 8 * (1 + len(wanted))])
        return dict(zip(wanted, first[0].args, strict=True)) if first else {}
