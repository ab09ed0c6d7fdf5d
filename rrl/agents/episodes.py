"""Playing episodes: exploring or guided ones to learn from, and those that follow a policy."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from rrl.agents.base import Agent, greedy
from rrl.environments.base import Environment, Episode, Guide, Play


def train(agent: Agent, world: Environment | Guide, rng: Random) -> Episode:
    """Plays one episode, exploring or as a guide advises, and lets the agent learn from it."""
    play = world.begin(rng)
    play.episode.guided = isinstance(world, Guide)
    while not play.over:
        if isinstance(world, Guide):
            play.take(_advised(agent, world, play, rng), rng)
        else:
            play.take(agent.explore(play.situation, rng), rng)
    agent.learn(play.episode)
    return play.episode


def _advised(agent: Agent, guide: Guide, play: Play, rng: Random) -> int:
    """Where a guide leaves a choice, the agent makes it, and so meets the states that its own
    order of work leads to."""
    advised = play.place_of(guide.advise(play, rng))
    places = [*map(play.place_of, guide.as_good(play))] if guide.as_good else []
    play.episode.as_good.append(places)
    if len(places) <= 1:
        return advised
    return places[greedy(agent.predict([play.situation])[places].tolist(), rng)]


def follow(agent: Agent, plays: Sequence[Play], rng: Random) -> Iterator[None]:
    """The one way to follow a policy. The episodes go in step, and it pauses after each round."""
    while plays := [play for play in plays if not play.over]:
        for play, ranking in zip(plays, agent.rankings(plays, rng), strict=True):
            for choice in ranking:
                if not play.leads_back(choice):
                    play.take(choice, rng)
                    break
            else:
                play.give_up()
        yield


def test(agent: Agent, world: Environment, count: int, rng: Random) -> list[Episode]:
    """Follows the policy through the episodes of a test, without learning."""
    episodes: list[Episode] = []
    for plays in _in_batches(world.begin_tests(count, rng), world.plays_at_once):
        for _ in follow(agent, plays, rng):
            pass
        episodes += [play.episode for play in plays]
    return episodes


test.__test__ = False  # type: ignore[attr-defined]  # pytest is not to collect it


def _in_batches(plays: Iterable[Play], size: int) -> Iterator[list[Play]]:
    """Episodes are scored together as long as they share their static facts."""
    batch: list[Play] = []
    for play in plays:
        if batch and play.situation.static != batch[0].situation.static:
            yield batch
            batch = []
        batch.append(play)
        if len(batch) == size:
            yield batch
            batch = []
    if batch:
        yield batch
