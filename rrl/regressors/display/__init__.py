"""Writes learned trees in the domain's vocabulary: as text, as a drawing or as a Prolog program."""

from collections.abc import Sequence

from rrl.learner import Format
from rrl.regressors.display.prolog import as_prolog
from rrl.regressors.display.svg import as_svg
from rrl.regressors.display.text import as_text
from rrl.regressors.shown import ShownTree

_WRITERS = {"text": as_text, "svg": as_svg, "prolog": as_prolog}


def show_trees(trees: Sequence[ShownTree], format: Format, classes: Sequence[str] = ()) -> str:
    """One tree gives a number or the fit of the first of two classes; more classes get one each."""
    return _WRITERS[format](trees, classes)
