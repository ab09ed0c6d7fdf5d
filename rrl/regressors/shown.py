"""What a tree learner hands over to be written as text, as a drawing or as a program."""

from collections.abc import Mapping
from typing import NamedTuple

from rrl.regressors.neighbours import Neighbours
from rrl.regressors.store import Store
from rrl.regressors.tree import Summary, Tree


class ShownTree(NamedTuple):
    tree: Tree
    summary: Summary
    stores: Mapping[int, Store] | None = None  # by leaf, where leaves predict from examples
    neighbours: Neighbours | None = None  # how they do so
    is_policy: bool = False  # its values only rank the actions of one state
