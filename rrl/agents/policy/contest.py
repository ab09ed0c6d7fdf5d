"""Chooses among decision lists by how they play, since a good fit can still get stuck in a loop."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from rrl.agents.policy.rules import Clause, Policy
from rrl.agents.policy.starts import Starts, Trial
from rrl.environments.base import Episode

LEAST_TRIALS = 4
BEATEN = 2.5  # standard errors behind another
FIT_WEIGHT = 5.0  # a loss that is larger by a fifth counts as one standard error
MAX_ENTRANTS = 6
WATCH_EVERY = 10  # episodes, between those that the leader always plays
STREAK = 6
INHERITED_LOSS = 0.8  # of restored rules, against the best fit: they have to be outplayed
RECENT = 80  # returns that count


@dataclass(eq=False)
class Entrant:
    policy: Policy
    clauses: tuple[Clause, ...] | None = None  # none for a policy that was restored
    loss: float = math.inf
    trials: list[Trial] = field(default_factory=list)
    returns: list[float] = field(default_factory=list)  # of those, as from an average start
    lag: float = 0.0  # behind the best in play, in standard errors
    blame: float = 0.0  # the part of that which is not put down to luck

    @property
    def mean(self) -> float:
        return sum(self.returns) / len(self.returns) if self.returns else -math.inf

    @property
    def handicap(self) -> tuple[bool, float]:
        return self.lag > BEATEN, self.blame + FIT_WEIGHT * math.log(self.loss + 1e-300)


class Contest:
    """The leader does best by fit and play together, among those that are not beaten in play."""

    def __init__(self, first: Entrant, trials: float = 0) -> None:
        self.entrants, self.leader = [first], first
        self.starts = Starts()
        self._trials_left, self._enough, self._episodes = trials, float(LEAST_TRIALS), 0

    def enter(
        self, new: list[Entrant], loss_of: Callable[[tuple[Clause, ...]], float], trials: float
    ) -> None:
        for entrant in new:
            if all(entrant.clauses != other.clauses for other in self.entrants):
                self.entrants.append(entrant)
        for entrant in self.entrants:
            if entrant.clauses is not None:
                entrant.loss = loss_of(entrant.clauses)
        for entrant in self.entrants:
            if entrant.clauses is None:
                entrant.loss = INHERITED_LOSS * min(
                    it.loss for it in self.entrants if it is not entrant
                )
        self._enough = max(LEAST_TRIALS, trials / 3)
        self._rank()
        kept = [self.leader, max(self.entrants, key=lambda it: it.mean), *new]
        self.entrants.sort(key=lambda it: (it not in kept, it.handicap))
        del self.entrants[MAX_ENTRANTS:]
        self._trials_left = max(1.5 * LEAST_TRIALS, trials) if trials else 0

    def next_on_trial(self) -> Entrant | None:
        """Those that could take the lead need trials most, and then the leader and its rivals."""
        self._episodes += 1
        if self._poor_streak() or (self._episodes % WATCH_EVERY == 0 and self.leader.clauses != ()):
            return self.leader
        if self._trials_left <= 0:
            return None
        self._trials_left -= 1
        leader = self.leader
        for entrant in sorted(self.entrants, key=lambda it: it.handicap):
            if entrant.clauses and len(entrant.returns) < LEAST_TRIALS and entrant.lag <= BEATEN:
                return entrant
            if (
                len(entrant.returns) < self._enough
                and entrant.loss <= leader.loss
                and entrant.lag <= BEATEN
            ):
                return entrant
        hopeful = [it for it in self.entrants if it.lag <= BEATEN and it.loss <= leader.loss]
        rival = max(self.entrants, key=lambda it: it.mean)
        chosen = min([leader, rival, *hopeful], key=lambda it: len(it.returns))
        is_idle = chosen is leader and leader.clauses is not None
        return None if is_idle or len(chosen.returns) >= RECENT else chosen

    def record(self, entrant: Entrant, episode: Episode) -> None:
        entrant.trials = [*entrant.trials, Trial.of(episode)][-RECENT:]
        self._rank()

    def _poor_streak(self) -> int:
        """How many of the leader's last few returns fall far short of its earlier ones, and of
        those of its equals."""
        returns = self.leader.returns
        peers = [it for it in self.entrants if it is not self.leader and it.lag <= 1]
        others = [total for it in peers if len(it.returns) >= LEAST_TRIALS for total in it.returns]
        for streak in range(min(STREAK, len(returns) - STREAK), 0, -1):
            earlier, latest = returns[:-streak], returns[-streak:]
            if max(latest) < np.quantile(earlier, 0.2) and lead(earlier, latest) > 2 * streak**0.5:
                return streak * bool(max(latest) < np.quantile(earlier + others, 0.25))
        return 0

    @property
    def task_has_changed(self) -> bool:
        """The leader's rules are fixed, so nothing else explains a lasting fall in its returns."""
        return self._poor_streak() == STREAK

    def forget_returns(self) -> None:
        self.starts = Starts()
        for entrant in self.entrants:
            entrant.trials, entrant.returns = [], []

    def _rank(self) -> None:
        levelled = self.starts.returns([it.trials for it in self.entrants])
        for entrant, returns in zip(self.entrants, levelled, strict=True):
            entrant.returns = returns
        tried = [it for it in self.entrants if len(it.returns) >= LEAST_TRIALS]
        for entrant in self.entrants:
            entrant.lag = entrant.blame = 0.0
            for rival in tried if entrant.returns else ():
                lag, luck = lead(rival.returns, entrant.returns), _luck(rival, entrant)
                entrant.lag = max(entrant.lag, lag)
                entrant.blame = max(entrant.blame, (lag - luck) * (2 - luck))
        ready = [it for it in tried if len(it.returns) >= self._enough or it is self.leader]
        self.leader = min(ready or tried or self.entrants, key=lambda it: it.handicap)


def lead(one: list[float], other: list[float]) -> float:
    """Student's t for the difference of two means."""
    gap = float(np.mean(one) - np.mean(other))
    squares = float(len(one) * np.var(one) + len(other) * np.var(other))
    variance = (
        squares / max(len(one) + len(other) - 2, 1) + (1e-9 * max(map(abs, one + other))) ** 2
    )
    return gap / math.sqrt(variance * (1 / len(one) + 1 / len(other))) if variance else 0.0


def _luck(rival: Entrant, own: Entrant) -> float:
    """One standard error is forgiven, unless the rival is too steady for luck to play a part."""
    spread = np.std(own.returns)
    return min(1.0, float(np.std(rival.returns) / spread)) if spread else 1.0
