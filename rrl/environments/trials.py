"""Trial episodes, which show the derived bias what states and actions look like."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from random import Random
from typing import TYPE_CHECKING

from rrl.errors import InputError
from rrl.features import Sample
from rrl.logic.facts import Situation, split

if TYPE_CHECKING:
    from rrl.environments.base import Guide, Play

EPISODES = 60
STEPS_PER_EPISODE = 100
WORDS_SEEN = 2_000_000  # of packed facts and actions, in all trials
SAMPLES = 160
WORDS_KEPT = 150_000
GUIDED_EPISODES = 10


class Trials:
    """Takes the action that it has tried least in each state, and keeps a varied sample."""

    def __init__(self, begin: Callable[[Random], Play]) -> None:
        self.steps = 0
        self._rng = Random("trials")
        self._tries: Counter[tuple[bytes, bytes]] = Counter()
        self._alike: dict[Hashable, list[Sample]] = defaultdict(list)
        for _ in range(EPISODES):
            self._keep(self._play(begin(self._rng), self._least_tried))
        if not self._alike:
            raise InputError("no start state has a legal action")

    def complete_by(self, guide: Guide) -> None:
        """Adds only those guided steps that hold a predicate or an action not met so far."""
        known = set().union(*(_predicates(each[0].situation) for each in self._alike.values()))
        for _ in range(GUIDED_EPISODES):
            steps = self._play(
                guide.begin(self._rng), lambda it: it.place_of(guide.advise(it, self._rng))
            )
            self._keep([step for step in steps if not _predicates(step.situation) <= known])

    def _least_tried(self, play: Play) -> int:
        facts, actions = play.situation.facts, play.actions
        places = self._rng.sample(range(len(actions)), min(len(actions), 20))
        packed = list(split(play.situation.actions))
        choice = min(places, key=lambda place: self._tries[facts, packed[place]])
        self._tries[facts, packed[choice]] += 1
        return choice

    def _play(self, play: Play, choose: Callable[[Play], int]) -> list[Sample]:
        samples: list[Sample] = []
        words = 0
        while not play.over and len(samples) < STEPS_PER_EPISODE and words < WORDS_SEEN / EPISODES:
            before = play.situation
            play.take(choose(play), self._rng)
            after = None if play.episode.terminated else play.situation
            samples.append(Sample(before, play.episode.steps[-1].action, after))
            words += (len(before.facts) + len(before.actions)) // 8
        self.steps += len(samples)
        return samples

    def _keep(self, samples: list[Sample]) -> None:
        for sample in samples:
            before, action, after = sample
            changed = set(split(before.facts)) ^ set(split(after.facts)) if after else set()
            kind = _predicates(before), action[:8], frozenset(fact[:8] for fact in changed)
            self._alike[kind].append(sample)

    def samples(self) -> list[Sample]:
        """As many of each kind of step as of any other, so that rare ones are among them."""
        kinds = [self._rng.sample(each, len(each)) for each in self._alike.values()]
        dealt = sorted(
            ((turn, sample) for each in kinds for turn, sample in enumerate(each[:SAMPLES])),
            key=lambda pair: pair[0],
        )
        kept: list[Sample] = []
        words, met = 0, set[bytes]()
        for _, sample in dealt:
            predicates = _predicates(sample.situation)
            if (len(kept) < SAMPLES and words < WORDS_KEPT) or not predicates <= met:
                kept.append(sample)
                words += (len(sample.situation.facts) + len(sample.situation.static)) // 8
                met |= predicates
        return kept


def _predicates(situation: Situation) -> frozenset[bytes]:
    """Those of its facts, and of its actions."""
    facts = {fact[:8] for fact in split(situation.facts)}
    return frozenset(facts.union(b"!" + action[:8] for action in split(situation.actions)))
