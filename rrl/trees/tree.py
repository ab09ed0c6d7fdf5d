"""The first-order decision tree that TG, TgR, TRENDI and the policy learner share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from rrl.arrays import with_room
from rrl.compilation import Flags, Ints
from rrl.logic import descent
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.logic.language import Language
from rrl.logic.parser import parse_term
from rrl.logic.refinement import Scope, Test
from rrl.settings import Settings

MAX_DEPTH = 100


@dataclass(eq=False, slots=True)
class Node:
    """A test's variables are in scope on its yes-branch only (TgR paper, section 3)."""

    id: int  # its row in the tree's table and in a learner's; reused once the node is gone
    scope: Scope
    depth: int = 0
    test: Test | None = None
    children: tuple[Node, ...] = ()  # yes, no

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each before its children and yes before no."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]


class SavedNode(Settings):
    """A tree is saved as its nodes in the order of `Tree.nodes`."""

    test: str | None = None
    mode: int = -1
    value: float = 0
    count: float = Field(0, ge=0)


class SavedTree(Settings):
    nodes: list[SavedNode]


Summary = Callable[[Node], tuple[float, float]]
"""A node's value and its number of examples."""


class Tree:
    """One root for each kind of action. `probed` says where `survey` tries the candidate tests."""

    def __init__(
        self,
        bias: Bias,
        probed: Literal["nowhere", "leaves", "everywhere"] = "nowhere",
        language: Language | None = None,
    ) -> None:
        self.bias, self.probed = bias, probed
        self.language = language or Language(bias)
        self.by_id: list[Node] = []
        self._free: list[int] = []
        self._table = np.zeros((0, 4), np.int64)
        self.widths = np.zeros(0, np.int64)  # the number of candidates, by node
        self.widest = 0
        self._unlinked: dict[int, Node] = {}
        self._room = (0, 0)
        self.roots = [self.new_node(Scope(bias, action), 0) for action in bias.actions]
        self._starts = self._start_table()

    @property
    def size(self) -> int:
        return len(self.by_id) - len(self._free)

    def nodes(self) -> list[Node]:
        return [node for root in self.roots for node in root.walk()]

    def leaves(self) -> list[Node]:
        return [node for node in self.nodes() if not node.children]

    def new_node(self, scope: Scope, depth: int) -> Node:
        node = Node(self._free.pop() if self._free else len(self.by_id), scope, depth)
        self.by_id[node.id : node.id + 1] = [node]
        self._unlinked[node.id] = node
        return node

    def split(self, leaf: Node, test: Test) -> tuple[Node, Node]:
        yes = self.new_node(leaf.scope.extend(test), leaf.depth + 1)
        no = self.new_node(leaf.scope, leaf.depth + 1)
        leaf.test, leaf.children = test, (yes, no)
        self._unlinked[leaf.id] = leaf
        return yes, no

    def cut(self, node: Node) -> None:
        """Makes a leaf of a node."""
        for below in list(node.walk())[1:]:
            self._free.append(below.id)
            self._unlinked.pop(below.id, None)
        node.test, node.children = None, ()
        self._unlinked[node.id] = node

    def candidates(self, node: Node) -> list[Test]:
        return self.language.probe(node.scope).tests

    def route(self, situations: Sequence[Situation]) -> Ints:
        """The leaf of each action of each situation."""
        if self._unlinked:
            self._link()
        return self.language.descend(situations, self._starts, self._table)[0][:, 0]

    def survey(self, situations: Sequence[Situation]) -> tuple[Ints, Flags]:
        """Each example's visits and truths, as `descent.descend` lays them out."""
        if self._unlinked:
            self._link()
        detail = descent.WITH_BYPASSES if self.probed == "everywhere" else descent.WITH_PROBES
        return self.language.descend(situations, self._starts, self._table, detail, *self._room)

    def _start_table(self) -> Ints:
        return self.language.roots([(root.scope.action, root.id) for root in self.roots])

    def _link(self) -> None:
        """Brings the table that the machine reads up to date."""
        if self.language.is_crowded:
            self.language = Language(self.bias)
            self._starts = self._start_table()
            self._unlinked = {node.id: node for node in self.nodes()}
        self._table = with_room(self._table, len(self.by_id))
        self.widths = with_room(self.widths, len(self.by_id))
        for node in self._unlinked.values():
            row = self._table[node.id]
            row[:] = self.widths[node.id] = 0
            if node.test:
                row[descent.TEST] = self.language.test(node.scope, node.test)
                row[descent.YES], row[descent.NO] = (child.id for child in node.children)
            if self.probed == "everywhere" or (self.probed == "leaves" and not node.test):
                row[descent.PROBE], tests = self.language.probe(node.scope)
                self.widths[node.id] = len(tests)
                self.widest = max(self.widest, len(tests))
        self._unlinked.clear()
        if self.probed == "leaves":
            self._room = 1, self.widest
        elif self.probed == "everywhere":
            self._room = (
                1 + max(n.depth for n in self.nodes()),
                max(map(self._path_width, self.roots)),
            )

    def _path_width(self, node: Node) -> int:
        return int(self.widths[node.id]) + max(map(self._path_width, node.children), default=0)

    def save(self, summary: Summary) -> list[SavedNode]:
        saved = []
        for node in self.nodes():
            value, count = summary(node)
            test, mode = (str(node.test.goal), node.test.mode) if node.test else (None, -1)
            saved.append(SavedNode(test=test, mode=mode, value=value, count=count))
        return saved

    def restore(self, saved: Sequence[SavedNode]) -> list[Node]:
        """Grows an empty tree into a saved one, and returns its nodes in the same order."""
        pending, nodes = self.roots[::-1], []
        for entry in saved:
            if not pending or pending[-1].depth > MAX_DEPTH:
                raise ValueError("the tree has too many nodes")
            nodes.append(node := pending.pop())
            if entry.test is not None:
                test = Test(parse_term(entry.test), entry.mode)
                self.language.test(node.scope, test)
                pending += self.split(node, test)[::-1]
        if pending:
            raise ValueError("the tree lacks some nodes")
        return nodes
