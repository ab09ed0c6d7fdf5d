"""The words that the text, the drawing and the program put on a tree."""

import math
from collections import Counter
from collections.abc import Sequence

from rrl.logic.facts import NO_ACTION, unpack
from rrl.logic.terms import Term, Var, conjunction, substitute, subterms, write
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Node


def caption(shown: ShownTree, number: int, classes: Sequence[str]) -> str:
    """What the values of the `number`th tree and its counts mean, where that is not plain."""
    sentences = []
    if shown.is_policy:
        sentences.append("Take the action with the highest score.")
    if classes:
        other = f"; below 0.5, the class is {write(classes[1])}" if len(classes) == 2 else ""
        sentences.append(f"How well the class {write(classes[number])} fits{other}.")
    if shown.stores is not None:
        sentences.append("A leaf predicts from its stored examples; the value shown is their mean.")
    if shown.counted == "update":
        total = sum(shown.summary(leaf)[1] for leaf in shown.tree.leaves())
        sentences.append(
            f"The counts add up to {count(total, shown)}: one each time an example was learned."
        )
    return " ".join(sentences)


def digits_for(values: Sequence[float]) -> int:
    """Four significant digits, or enough more to show how values differ on top of an offset."""
    spread = max(values, default=0) - min(values, default=0)
    largest = max(map(abs, values), default=0)
    offset = math.log10(max(largest / (spread or 1), 1))
    return min(max(4, int(offset) + (3 if spread else 1)), 12)


def digits_of(shown: ShownTree) -> int:
    return digits_for([shown.summary(leaf)[0] for leaf in shown.tree.leaves()])


def heading(root: Node) -> str:
    """The action, and the lines that bind the other variables of the root."""
    action, roots = root.scope.action, root.scope.bias.roots
    return str(conjunction(roots if roots and [action] == unpack(NO_ACTION) else [action, *roots]))


def question(node: Node) -> str:
    return f"{node.children[0].scope.path[-1]}?"


def count(number: float, shown: ShownTree) -> str:
    return f"{number:,.0f} {shown.counted}{'s' * (round(number) != 1)}"


def single_variables(term: Term) -> list[Var]:
    uses = Counter(part for part in subterms(term) if isinstance(part, Var))
    return [variable for variable, count in uses.items() if count == 1]


def without_names(term: Term, unnamed: Sequence[Var]) -> Term:
    """The term, with `_` for these variables."""
    return substitute(term, {variable: Var(f"_#{variable.name}") for variable in unnamed})
