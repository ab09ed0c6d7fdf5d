"""Recent steps, as a graph of states with a table of truths.

States that differ only in the names of their objects count as one, so that episodes meet and what
one has found out informs the others.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rrl.agents.policy.columns import Columns
from rrl.agents.policy.pool import Pool
from rrl.compilation import Flags, Floats, Ints
from rrl.environments.base import Episode
from rrl.logic.facts import Situation, split
from rrl.regressors.graphs import GraphMaker

END = -1  # the state after an episode's last step
FAINTEST = 0.1  # the least weight of a step worth keeping
ROWS_PER_STEP = 3  # what a step counts for against the limit
CIRCLES = 3
MAX_SITUATIONS = 50_000  # that are known again without working out their key


def _ints() -> Ints:
    return np.zeros(0, np.int64)


class Memory:
    """A state has a row for each set of interchangeable actions."""

    def __init__(self, pool: Pool, on_new_rows: Callable[[slice], None]) -> None:
        self.pool, self._on_new_rows = pool, on_new_rows
        self._keys = GraphMaker(pool.language.bias).keys
        self.situations: list[Situation] = []
        self._known: dict[tuple[int, int], tuple[int, dict[int, int]]] = {}  # and its rows' places
        self._met: dict[Situation, tuple[int, list[int]]] = {}
        self.states = Columns(shape=_ints(), first=_ints(), end=_ints(), value=np.zeros(0))
        self.rows = Columns(
            role=_ints(),
            kind=_ints(),
            actions=np.zeros(0),  # how many it stands for
            truths=np.zeros((0, pool.width), np.uint8),
            remoteness=np.zeros(0),  # the steps from here to an action not yet tried
            advantage=np.zeros(0),
            likeness=np.zeros(0),  # to the steps that are imitated
            endorsed=np.zeros(0, np.bool_),  # by a guide that names all its good choices
        )
        self.steps = Columns(
            state=_ints(),
            choice=_ints(),  # the place of its row among the state's
            following=_ints(),
            reward=np.zeros(0),
            episode=_ints(),
            time=_ints(),
            lapse=_ints(),  # 0 for a choice that is part of a joint action, or else 1
            terminated=np.zeros(0, np.bool_),
            stuck=np.zeros(0, np.bool_),  # taken again and again by rules on trial
            share=np.zeros(0),  # of a step's usual weight
            guided=np.zeros(0, np.bool_),
            imitated=np.zeros(0, np.bool_),
        )
        self.chances = Columns(chance=np.zeros(0))  # step after step, those of all its rows
        self._index()

    def look_up(self, situation: Situation) -> tuple[int, list[int]]:
        """The state, and the place among its rows of each action."""
        if (met := self._met.get(situation)) is None:
            shape, roles = self._keys(situation)
            kinds, truths = self.pool.truths([situation])
            marks = self._marks(np.array(roles), truths)
            key, listed = (shape, int(marks.sum())), marks.tolist()
            if key not in self._known:
                self._known[key] = self._add(situation, shape, roles, listed, kinds, truths)
            state, places = self._known[key]
            if len(self._met) > MAX_SITUATIONS:
                self._met.clear()
            met = self._met[situation] = state, [places[mark] for mark in listed]
        return met

    def _marks(self, roles: Ints, truths: Flags) -> Ints:
        """A hash of each action's role in the graph and of its truths. The graph's keys alone would
        confuse some states, such as one long cycle and two short ones."""
        marks: Ints = roles + truths @ self._salts
        return marks ^ (marks * marks >> 31)

    def _add(
        self, situation: Situation, shape: int, roles: list[int], marks: list[int], *table: Any
    ) -> tuple[int, dict[int, int]]:
        action_of = {mark: action for action, mark in enumerate(marks)}
        places = {mark: place for place, mark in enumerate(action_of)}
        columns, counts = (np.array(roles), *table), np.ones(1)
        if len(places) < len(marks):
            kept, actions = list(action_of.values()), list(split(situation.actions))
            only = b"".join([actions[at] for at in kept])
            situation = situation._replace(actions=only, choices=len(kept))
            columns = tuple(column[kept] for column in columns)
            counts = np.bincount([places[mark] for mark in marks]).astype(np.float64)
        rows, new, state = self.rows, self.rows.grow(len(places)), self.states.grow(1).start
        rows.role[new], rows.kind[new], rows.truths[new] = columns
        rows.actions[new] = counts
        self.states.first[state], self.states.end[state] = new.start, new.stop
        self.states.shape[state] = shape
        self.situations.append(situation)
        self._on_new_rows(new)
        return state, places

    def _index(self) -> None:
        """After the states or the tests have changed."""
        rows, states = self.rows, self.states
        self._salts = np.random.default_rng(0).integers(2**62, size=self.pool.width)
        marks = np.concatenate(
            [
                self._marks(rows.role[at : at + 4096], rows.truths[at : at + 4096])
                for at in range(0, rows.size + 1, 4096)
            ]
        )
        sums = np.add.reduceat(marks * rows.actions.astype(np.int64), states.first)
        listed, keys = marks.tolist(), zip(states.shape.tolist(), sums.tolist(), strict=True)
        spans = zip(states.first.tolist(), states.end.tolist(), strict=True)
        self._met = {}
        self._known = {
            key: (state, {mark: place for place, mark in enumerate(listed[first:end])})
            for state, (key, (first, end)) in enumerate(zip(keys, spans, strict=True))
        }

    def rows_of(self, state: int) -> slice:
        return slice(self.states.first[state], self.states.end[state])

    def record(self, episode: Episode, number: int, chances: list[Floats], imitated: bool) -> None:
        """`chances` has those of each step's rows, or is empty if someone else chose."""
        met = [self.look_up(step.situation) for step in episode.steps]
        states = [state for state, _ in met]
        choices = [
            places[step.choice] for (_, places), step in zip(met, episode.steps, strict=True)
        ]
        for (state, places), as_good in zip(met, episode.as_good, strict=False):
            self.rows.endorsed[self.rows_of(state)][[places[it] for it in as_good]] = True
        steps, new = self.steps, self.steps.grow(len(states))
        steps.state[new], steps.choice[new], steps.following[new] = (
            states,
            choices,
            [*states[1:], END],
        )
        steps.reward[new] = [step.reward for step in episode.steps]
        times = episode.times()
        steps.episode[new], steps.time[new], steps.lapse[new] = number, times[:-1], np.diff(times)
        steps.terminated[new.stop - 1] = episode.terminated
        steps.guided[new], steps.imitated[new] = episode.guided, imitated
        steps.share[new] = self._share_of(episode)
        certain = (
            np.arange(self.situations[s].choices) == c for s, c in zip(states, choices, strict=True)
        )
        joined = np.concatenate(chances or list(certain))
        new = self.chances.grow(len(joined))
        self.chances.chance[new] = joined

    def mark_circles(self, length: int) -> None:
        """Of so many last steps, those that were taken again and again."""
        _, alike, counts = np.unique(self.taken[-length:], return_inverse=True, return_counts=True)
        self.steps.stuck[-length:] = counts[alike] >= CIRCLES

    def _share_of(self, episode: Episode) -> float:
        """Aimless episodes are long, and must not crowd out a guide's short ones."""
        steps = self.steps
        guided = np.count_nonzero(steps.guided & (steps.time == 0))
        if episode.guided or episode.terminated or not guided:
            return 1.0
        return float(min(1, np.count_nonzero(steps.guided) / guided / len(episode.steps)))

    @property
    def taken(self) -> Ints:
        """The row of each step."""
        rows: Ints = self.states.first[self.steps.state] + self.steps.choice
        return rows

    @property
    def chances_taken(self) -> Floats:
        widths = self.widths[self.steps.state]
        return np.asarray(self.chances.chance[np.cumsum(widths) - widths + self.steps.choice])

    @property
    def widths(self) -> Ints:
        """The number of rows of each state."""
        widths: Ints = self.states.end - self.states.first
        return widths

    @property
    def state_of_rows(self) -> Ints:
        return np.repeat(np.arange(self.states.size), self.widths)

    def examples(self, rows: Ints) -> list[Situation]:
        """Situations that hold just these rising rows."""
        chosen: dict[int, list[int]] = {}
        for row, state in zip(rows.tolist(), self.state_of_rows[rows].tolist(), strict=True):
            chosen.setdefault(state, []).append(row - self.states.first[state])
        examples = []
        for state, places in chosen.items():
            actions = list(split((whole := self.situations[state]).actions))
            only = b"".join(actions[place] for place in places)
            examples.append(whole._replace(actions=only, choices=len(places)))
        return examples

    def take_up_new_tests(self) -> None:
        self.rows.replace("truths", self.pool.widened(self.rows.truths, self.situations))
        self._index()

    def make_room(self, weights: Floats, max_rows: int) -> bool:
        """Forgets faint steps once there are many, and says whether it did."""
        kept = weights > FAINTEST
        excess = max(self.rows.size, ROWS_PER_STEP * self.steps.size) / max_rows
        if excess > 1:
            kept &= weights >= np.quantile(weights, 1 - 0.7 / excess)
        if is_worthwhile := bool(kept.mean() < 0.8):
            self.keep(kept)
        return is_worthwhile

    def keep(self, steps: NDArray[np.bool_]) -> None:
        """Forgets the other steps, and the states that only they met."""
        widths = self.widths
        self.chances.keep(np.repeat(steps, widths[self.steps.state]))
        self.steps.keep(steps)
        kept = np.bincount(self.steps.state, minlength=self.states.size) > 0
        self.rows.keep(np.repeat(kept, widths))
        self.states.keep(kept)
        number = np.append(np.cumsum(kept) - 1, END)  # END, being -1, finds itself there
        self.states.end[:] = np.cumsum(widths[kept])
        self.states.first[:] = self.states.end - widths[kept]
        self.steps.state[:] = number[self.steps.state]
        self.steps.following[:] = number[self.steps.following]
        self.situations = [it for it, stays in zip(self.situations, kept, strict=True) if stays]
        self._index()
