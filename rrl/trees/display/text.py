"""A tree as indented text, and a policy as ranked rules."""

import itertools
from collections.abc import Iterator, Sequence

from rrl.logic.terms import Term, Var, conjunction, substitute, variables, write
from rrl.trees.display import labels
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Node, Summary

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
        yield from _branch(root, shown.summary, "", "")


def _branch(node: Node, summary: Summary, lead: str, indent: str) -> Iterator[str]:
    if not node.children:
        value, count = summary(node)
        yield f"{lead}{value:.4g}  ({labels.examples(count)})"
        return
    yes, no = node.children
    yield lead + labels.question(node)
    yield from _branch(yes, summary, f"{indent}+-yes: ", f"{indent}|      ")
    yield from _branch(no, summary, f"{indent}+-no:  ", f"{indent}       ")


def _policy(shown: ShownTree) -> Iterator[str]:
    yield "Take the action with the highest-ranked rule. Each action meets exactly one rule."
    if shown.tree.bias.roots:
        yield f"Given {conjunction(shown.tree.bias.roots)}:"
    rules = [rule for root in shown.tree.roots for rule in _paths(root, ())]
    rules.sort(key=lambda rule: -shown.summary(rule[0])[0])
    ranks: dict[float, int] = {}
    for leaf, path in rules:
        score, count = shown.summary(leaf)
        rank = ranks.setdefault(score, len(ranks) + 1)
        conditions = [write(condition, 1000) for condition in _conditions(leaf, path)]
        yield ""
        yield f"{rank}. score {score:.3g}, from {labels.examples(count)}"
        yield f"   {leaf.scope.action}{' :- ' * bool(path)}{', '.join(conditions)}."


def _paths(node: Node, above: Path) -> Iterator[tuple[Node, Path]]:
    if not node.children:
        yield node, above
    for child, held in zip(node.children, (True, False), strict=False):
        yield from _paths(child, (*above, (node, held)))


def _conditions(leaf: Node, path: Path) -> Iterator[Term]:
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
