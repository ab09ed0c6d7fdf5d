"""A tree as text, in the domain's vocabulary."""

from collections.abc import Iterator

from rrl.errors import InputError
from rrl.learner import Format
from rrl.logic.terms import conjunction
from rrl.regressors.tree import Node, Summary, Tree


def show_tree(tree: Tree, summary: Summary, format: Format) -> str:
    if format != "text":
        raise InputError(f"no {format} yet")
    return "\n".join(line for root in tree.roots for line in _root_lines(tree, root, summary))


def _root_lines(tree: Tree, root: Node, summary: Summary) -> Iterator[str]:
    yield f"{conjunction([root.scope.action, *tree.bias.roots])}:"
    yield from _lines(root, summary, "", "")


def _lines(node: Node, summary: Summary, lead: str, indent: str) -> Iterator[str]:
    if not node.children:
        value, count = summary(node)
        yield f"{lead}{value:.4g}  ({count:.0f} examples)"
        return
    yes, no = node.children
    yield f"{lead}{yes.scope.path[-1]}?"
    yield from _lines(yes, summary, f"{indent}+-yes: ", f"{indent}|      ")
    yield from _lines(no, summary, f"{indent}+-no:  ", f"{indent}       ")
