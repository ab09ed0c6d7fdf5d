"""Writes learned trees in the domain's vocabulary: as text, as a drawing or as a Prolog program."""

from collections.abc import Sequence

from rrl.learner import Format
from rrl.trees.display.prolog import as_prolog
from rrl.trees.display.svg import as_svg
from rrl.trees.display.text import as_text
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Node

_WRITERS = {"text": as_text, "svg": as_svg, "prolog": as_prolog}


def show_trees(trees: Sequence[ShownTree], format: Format, classes: Sequence[str] = ()) -> str:
    """One tree gives a number or the fit of the first of two classes; more classes get one each."""
    return _WRITERS[format](trees if format == "prolog" else list(map(_rounded, trees)), classes)


def _rounded(shown: ShownTree) -> ShownTree:
    """A mean of zeros that came from a subtraction is to read 0, not -8.2e-17."""
    dust = 1e-12 * max(abs(shown.summary(leaf)[0]) for leaf in shown.tree.leaves())

    def summary(node: Node) -> tuple[float, float]:
        value, count = shown.summary(node)
        return (value if abs(value) > dust else 0.0), count

    return shown._replace(summary=summary)
