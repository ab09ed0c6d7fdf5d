"""TgR: TG with operators that restructure the tree (TgR paper, section 3)."""

from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from rrl.logic.refinement import Test
from rrl.logic.terms import Var, substitute
from rrl.regressors import statistics as stats
from rrl.regressors.tg import INHERITED_SUPPORT, TG, TGSettings, shared_out
from rrl.settings import Settings
from rrl.trees.tree import Node

OPERATORS = ("leaf_splits", "leaf_prunings", "revisions", "subtree_prunings")
RESTORED_GRACE = 1000  # examples
PATIENCE = 10  # a new test has this many times the examples that chose it to pay


class TgRSettings(TGSettings):
    type: str = "tgr"
    min_samples: int = Field(30, ge=3)
    significance: float = Field(0.01, gt=0, lt=1)
    max_nodes: int = Field(1000, ge=1)
    fading: float = Field(0.998, ge=0.9, le=1)  # of a node's statistics, for each example it sees
    max_window: int = Field(5000, ge=0)  # to which that memory grows while nothing changes
    period: int = Field(10, ge=1)  # a node considers the operators after this many examples
    unexplained: float = Field(0.5, ge=0)  # the share of variance left that allows a revision
    keep_margin: float = Field(0.5, ge=-10, le=10)  # in standard errors


class Branch(NamedTuple):
    """A subtree, lifted out of the tree so that it can be put back elsewhere."""

    value: float
    support: float
    updates: float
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
        self.criteria[[stats.FADING, stats.MAX_WINDOW]] = own.fading, own.max_window
        self.criteria[stats.PERIOD : stats.ROBUST] = own.period, own.unexplained, own.keep_margin
        self.uses = dict.fromkeys(OPERATORS, 0)

    def counters(self) -> dict[str, int]:
        return dict(self.uses)

    def _apply(self, operator: int, node: Node, candidate: int) -> None:
        evidence = self.totals[node.id, stats.WEIGHT]
        if operator == stats.SPLIT:
            self.uses["leaf_splits"] += self._split(node, candidate)
        elif operator == stats.REVISE:
            test, holds = self.tree.candidates(node)[candidate], self.tests[node.id, 0, candidate]
            self.uses["revisions"] += self.revise(node, test, holds / evidence)
        elif operator == stats.RESTART:
            self.restart(node)
        else:
            joins_leaves = not any(child.children for child in node.children)
            self.uses["leaf_prunings" if joins_leaves else "subtree_prunings"] += 1
            self.prune(node)
        if self.settings.max_window and operator in (stats.SPLIT, stats.REVISE):
            self.totals[node.id, stats.GRACE] = PATIENCE * evidence

    def restore(self, saved: Any) -> None:
        """The evidence for its tests is not saved, so they get time to gather it again."""
        super().restore(saved)
        self.totals[:, stats.GRACE] = RESTORED_GRACE

    def restart(self, node: Node) -> None:
        """After a change a subtree stays, but the evidence for it starts again."""
        for below in node.walk():
            own = self.totals[below.id]
            own[stats.SUPPORT] = min(own[stats.SUPPORT], INHERITED_SUPPORT)
            self._forget(below)

    def prune(self, node: Node) -> None:
        """Puts the no-branch in a node's place: only it is free of the node's variables."""
        kept = self._lift(node.children[1])._replace(updates=self._summary(node)[1])
        self.tree.cut(node)
        if kept.children:
            self._graft(node, kept, {}, {})
        else:
            self._forget(node)  # the node's own mean covers both of its former sides

    def revise(self, node: Node, test: Test, share: float = 0.5) -> bool:
        """Puts a new test above a node, with a copy of its subtree on each side (figure 1).

        The test holds for this `share` of the node's examples.
        """
        below = list(node.walk())
        if not self._has_room(len(below) + 1, max(each.depth for each in below)):
            self._forget(node)
            return False
        old = self._lift(node)
        on_yes, on_no = shared_out(old.updates, share, 1 - share)
        self.tree.cut(node)
        yes, no = self.tree.split(node, test)
        new = yes.scope.introduced[len(node.scope.introduced) :]
        self._graft(yes, old._replace(updates=on_yes), {}, {test: new})
        self._graft(no, old._replace(updates=on_no), {}, {test: None})
        self._forget(node)
        return True

    def _lift(self, node: Node) -> Branch:
        own = node.children[0].scope.introduced[len(node.scope.introduced) :] if node.test else ()
        value, support, updates = self.totals[node.id, : stats.SEEN].tolist()
        return Branch(
            value, support, updates, node.test, own, tuple(map(self._lift, node.children))
        )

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
        start = branch.value, min(branch.support, INHERITED_SUPPORT), branch.updates
        if branch.test is None:
            self._begin(leaf, *start)
            return
        test = branch.test._replace(goal=substitute(branch.test.goal, names))
        if test in settled:
            witnesses = settled[test]
            kept = branch.children[witnesses is None]._replace(updates=branch.updates)
            if witnesses:
                names = names | dict(zip(branch.introduced, witnesses, strict=True))
            self._graft(leaf, kept, names, {} if witnesses else settled)
            return
        self._begin(leaf, *start)
        yes, no = self.tree.split(leaf, test)
        new = yes.scope.introduced[len(leaf.scope.introduced) :]
        renamed = names | dict(zip(branch.introduced, new, strict=True))
        on_yes, on_no = shared_out(branch.updates, *(child.updates for child in branch.children))
        self._graft(yes, branch.children[0]._replace(updates=on_yes), renamed, settled)
        self._graft(no, branch.children[1]._replace(updates=on_no), names, settled)
