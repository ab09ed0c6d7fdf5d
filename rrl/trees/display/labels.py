"""The words that the text, the drawing and the program put on a tree."""

from collections import Counter
from collections.abc import Sequence

from rrl.logic.facts import NO_ACTION, unpack
from rrl.logic.terms import Term, Var, conjunction, substitute, subterms, write
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Node


def caption(shown: ShownTree, number: int, classes: Sequence[str]) -> str:
    """What the values of the `number`th tree mean; nothing, if they are simply predictions."""
    sentences = []
    if shown.is_policy:
        sentences.append("Take the action with the highest score.")
    if classes:
        other = f"; below 0.5, the class is {write(classes[1])}" if len(classes) == 2 else ""
        sentences.append(f"How well the class {write(classes[number])} fits{other}.")
    if shown.stores is not None:
        sentences.append("A leaf predicts from its stored examples; the value shown is their mean.")
    return " ".join(sentences)


def heading(root: Node) -> str:
    """The action, and the lines that bind the other variables of the root."""
    action, roots = root.scope.action, root.scope.bias.roots
    return str(conjunction(roots if roots and [action] == unpack(NO_ACTION) else [action, *roots]))


def question(node: Node) -> str:
    return f"{node.children[0].scope.path[-1]}?"


def examples(count: float) -> str:
    return f"{count:,.0f} example{'s' * (round(count) != 1)}"


def single_variables(term: Term) -> list[Var]:
    uses = Counter(part for part in subterms(term) if isinstance(part, Var))
    return [variable for variable, count in uses.items() if count == 1]


def without_names(term: Term, unnamed: Sequence[Var]) -> Term:
    """The term, with `_` for these variables."""
    return substitute(term, {variable: Var(f"_#{variable.name}") for variable in unnamed})
