"""A tree as indented text, and a policy as ranked rules."""

import itertools
import re
from collections.abc import Iterator, Sequence

from rrl.logic.bias import Bias
from rrl.logic.syntax import called
from rrl.logic.terms import Term, Var, conjunction, substitute, variables, write
from rrl.trees.display import labels
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Node

Path = tuple[tuple[Node, bool], ...]
"""The nodes above a leaf, each with whether its test held."""


def as_text(trees: Sequence[ShownTree], classes: Sequence[str]) -> str:
    parts = (
        _policy(shown) if shown.is_policy else _tree(shown, labels.caption(shown, number, classes))
        for number, shown in enumerate(trees)
    )
    return "\n\n".join("\n".join(lines) for lines in parts)


def _tree(shown: ShownTree, caption: str) -> Iterator[str]:
    if caption:
        yield caption
    for root in shown.tree.roots:
        yield f"{labels.heading(root)}:"
        yield from _branch(root, shown, labels.digits_of(shown), "", "")


def _branch(node: Node, shown: ShownTree, digits: int, lead: str, indent: str) -> Iterator[str]:
    if not node.children:
        value, count = shown.summary(node)
        yield f"{lead}{value:.{digits}g}  ({labels.count(count, shown)})"
        return
    yes, no = node.children
    yield lead + labels.question(node)
    yield from _branch(yes, shown, digits, f"{indent}+-yes: ", f"{indent}|      ")
    yield from _branch(no, shown, digits, f"{indent}+-no:  ", f"{indent}       ")


def _policy(shown: ShownTree) -> Iterator[str]:
    if shown.is_list:
        yield from _decision_list(shown)
        return
    yield "Take the action with the highest-ranked rule. Each action meets exactly one rule."
    if shown.tree.bias.roots:
        yield f"Given {conjunction(shown.tree.bias.roots)}:"
    rules = [rule for root in shown.tree.roots for rule in paths_below(root, ())]
    rules.sort(key=lambda rule: -shown.summary(rule[0])[0])
    ranks: dict[float, int] = {}
    for leaf, path in rules:
        score, count = shown.summary(leaf)
        rank = ranks.setdefault(score, len(ranks) + 1)
        conditions = [write(condition, 1000) for condition in conditions_of(leaf, path)]
        yield ""
        yield f"{rank}. score {score:.3g}, from {labels.count(count, shown)}"
        yield f"   {leaf.scope.action}{' :- ' * bool(path)}{', '.join(conditions)}."


def _decision_list(shown: ShownTree) -> Iterator[str]:
    bias = shown.tree.bias
    leaves = [leaf for leaf in shown.tree.leaves() if shown.summary(leaf)[0] > 0]
    leaves.sort(key=lambda leaf: -shown.summary(leaf)[0])
    tests = [test for leaf in leaves for test in leaf.scope.path]
    yield "Take an action that meets the first rule that any action meets."
    if roots := [it for it in bias.roots if set(variables(it)).intersection(variables(*tests))]:
        yield f"Given {conjunction(roots)}:"
    yield ""
    for rank, leaf in enumerate(leaves, 1):
        body = conjunction(leaf.scope.path)
        single = [it for it in labels.single_variables(body) if it not in leaf.scope.action.args]
        body = labels.without_names(body, [it for it in single if it not in bias.state_variables])
        rule = f"{leaf.scope.action} :- {body}" if leaf.scope.path else leaf.scope.action
        yield f"{rank}. {rule}.  % decides {shown.summary(leaf)[1]:,.0f} sampled states"
    yield f"{len(leaves) + 1}. Any action."
    if meanings := _meanings(bias, tests):
        yield from ("", "Where:", *meanings)


def _meanings(bias: Bias, tests: Sequence[Term]) -> list[str]:
    """What the bias says, in comments such as `% near(A,B): …`, of the predicates in use."""
    needed = bias.rules.needed_by(callee for test in tests for callee, _ in called(test))
    names = {write(name) for name, _ in needed}
    comments = re.finditer(r"^% ((\w+)(\([\w,]*\))?: .*)$", bias.text, re.MULTILINE)
    return [f"  {comment[1]}" for comment in comments if comment[2] in names]


def paths_below(node: Node, above: Path) -> Iterator[tuple[Node, Path]]:
    if not node.children:
        yield node, above
    for child, held in zip(node.children, (True, False), strict=False):
        yield from paths_below(child, (*above, (node, held)))


def conditions_of(leaf: Node, path: Path) -> Iterator[Term]:
    """A test that failed did so for every solution of the tests above it. So its negation repeats
    those that bear on it, with variables of its own."""
    fresh = (v for n in itertools.count(1) if (v := Var(f"W{n}")) not in leaf.scope.types)
    for node, held in path:
        scope, test = node.scope, node.children[0].scope.path[-1]
        if held:
            yield test
            continue
        failed = conjunction([*scope.path_to(variables(test)), test])
        local = [v for v in variables(failed) if v not in scope.types or v in scope.introduced]
        single = [variable for variable in labels.single_variables(failed) if variable in local]
        names = dict(zip([v for v in local if v not in single], fresh, strict=False))
        yield Term("\\+", (substitute(labels.without_names(failed, single), names),))
