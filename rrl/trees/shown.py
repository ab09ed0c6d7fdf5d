"""What a tree learner hands over to be written as text, as a drawing or as a program."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from rrl.compilation import Floats, Ints
from rrl.logic.facts import Situation
from rrl.trees.tree import Summary, Tree


class Store(Protocol):
    """The examples of one leaf."""

    examples: list[Situation]

    @property
    def values(self) -> Floats: ...

    @property
    def counts(self) -> Floats: ...

    @property
    def points(self) -> Ints: ...


class Neighbours(Protocol):
    """How a leaf predicts from its examples."""

    settings: Any
    metric: Any
    tolerance: float

    @property
    def max_variance(self) -> float: ...


class ShownTree(NamedTuple):
    tree: Tree
    summary: Summary
    stores: Mapping[int, Store] | None = None  # by leaf, where leaves predict from examples
    neighbours: Neighbours | None = None  # how they do so
    counted: str = "example"  # what the summary counts
    is_policy: bool = False  # its values only rank the actions of one state
    is_list: bool = False  # a policy whose tests are whole rules, best first; other actions score 0
