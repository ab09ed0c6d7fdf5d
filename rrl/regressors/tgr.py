"""TgR: TG with operators that restructure the tree (TgR paper, section 3)."""

from __future__ import annotations

from typing import ClassVar, NamedTuple

from pydantic import Field

from rrl.logic.refinement import Test
from rrl.logic.terms import Var, substitute
from rrl.regressors import statistics as stats
from rrl.regressors.tg import INHERITED_SUPPORT, TG, TGSettings
from rrl.settings import Settings
from rrl.trees.tree import Node

OPERATORS = ("leaf_splits", "leaf_prunings", "revisions", "subtree_prunings")


class TgRSettings(TGSettings):
    type: str = "tgr"
    min_samples: int = Field(30, ge=3)
    max_nodes: int = Field(1000, ge=1)
    fading: float = Field(0.99, ge=0.9, le=1)  # of a node's statistics, for each example it sees
    period: int = Field(10, ge=1)  # a node considers the operators after this many examples
    unexplained: float = Field(0.5, ge=0)  # the share of variance left that allows a revision
    keep_margin: float = Field(1.0, ge=-10, le=10)  # in standard errors


class Branch(NamedTuple):
    """A subtree, lifted out of the tree so that it can be put back elsewhere."""

    value: float
    support: float
    test: Test | None
    introduced: tuple[Var, ...]  # by its test
    children: tuple[Branch, ...]


class TgR(TG):
    """Keeps fading statistics in every node, and no examples."""

    Settings: ClassVar[type[Settings]] = TgRSettings
    probed = "everywhere"

    def _start(self) -> None:
        super()._start()
        own = self.settings
        self.criteria[:] = own.fading, own.min_samples, own.period, own.unexplained, own.keep_margin
        self.uses = dict.fromkeys(OPERATORS, 0)

    def counters(self) -> dict[str, int]:
        return dict(self.uses)

    def announce(self) -> None:
        """Beyond the paper: the tree stays, but the evidence for it starts again."""
        for node in self.tree.nodes():
            value, support = self._summary(node)
            self._begin(node, value, min(support, INHERITED_SUPPORT))

    def _apply(self, operator: int, node: Node, candidate: int) -> None:
        if operator == stats.SPLIT:
            self.uses["leaf_splits"] += self._split(node, candidate)
        elif operator == stats.REVISE:
            self.uses["revisions"] += self.revise(node, self.tree.candidates(node)[candidate])
        else:
            joins_leaves = not any(child.children for child in node.children)
            self.uses["leaf_prunings" if joins_leaves else "subtree_prunings"] += 1
            self.prune(node)

    def prune(self, node: Node) -> None:
        """Puts the no-branch in a node's place: only it is free of the node's variables."""
        kept = self._lift(node.children[1])
        self.tree.cut(node)
        if kept.children:
            self._graft(node, kept, {}, {})
        else:
            self._forget(node)  # the node's own mean covers both of its former sides

    def revise(self, node: Node, test: Test) -> bool:
        """Puts a new test above a node, with a copy of its subtree on each side (figure 1)."""
        below = list(node.walk())
        if not self._has_room(len(below) + 1, max(each.depth for each in below)):
            self._forget(node)
            return False
        old = self._lift(node)
        self.tree.cut(node)
        yes, no = self.tree.split(node, test)
        self._graft(yes, old, {}, {test: yes.scope.introduced[len(node.scope.introduced) :]})
        self._graft(no, old, {}, {test: None})
        self._forget(node)
        return True

    def _lift(self, node: Node) -> Branch:
        own = node.children[0].scope.introduced[len(node.scope.introduced) :] if node.test else ()
        return Branch(*self._summary(node), node.test, own, tuple(map(self._lift, node.children)))

    def _graft(
        self,
        leaf: Node,
        branch: Branch,
        names: dict[Var, Var],
        settled: dict[Test, tuple[Var, ...] | None],
    ) -> None:
        """Grows a branch at a leaf, renaming its variables apart from those now above it.

        A test in `settled` is left out: it has failed above (None), or holds with these variables.
        """
        if branch.test is None:
            self._begin(leaf, branch.value, min(branch.support, INHERITED_SUPPORT))
            return
        test = branch.test._replace(goal=substitute(branch.test.goal, names))
        if test in settled:
            witnesses = settled[test]
            if witnesses is None:
                self._graft(leaf, branch.children[1], names, settled)
            else:
                names = names | dict(zip(branch.introduced, witnesses, strict=True))
                self._graft(leaf, branch.children[0], names, {} if witnesses else settled)
            return
        self._begin(leaf, branch.value, min(branch.support, INHERITED_SUPPORT))
        yes, no = self.tree.split(leaf, test)
        new = yes.scope.introduced[len(leaf.scope.introduced) :]
        renamed = names | dict(zip(branch.introduced, new, strict=True))
        self._graft(yes, branch.children[0], renamed, settled)
        self._graft(no, branch.children[1], names, settled)
