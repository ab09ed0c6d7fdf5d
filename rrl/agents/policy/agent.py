"""Explores with an actor and a critic, and from time to time sums the actor up in a few rules."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import numpy as np

from rrl.agents.base import Agent, AgentSettings
from rrl.agents.policy.actor import Actor
from rrl.agents.policy.contest import Contest, Entrant
from rrl.agents.policy.critic import Critic
from rrl.agents.policy.distillation import Distillation
from rrl.agents.policy.exemplars import judge
from rrl.agents.policy.exploration import Explorer
from rrl.agents.policy.memory import Memory
from rrl.agents.policy.model import solve
from rrl.agents.policy.pool import Pool
from rrl.agents.policy.recruiting import recruit
from rrl.agents.policy.rules import Policy
from rrl.agents.policy.settings import PolicySettings
from rrl.agents.policy.starts import Trial
from rrl.compilation import Floats
from rrl.environments.base import Episode
from rrl.learner import Format, ModelSize
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.trees.display import show_trees
from rrl.trees.shown import ShownTree

# Each kind of work waits for this share of the episodes on the task so far, so it gets rarer.
UPDATE_WAIT, REFIT_WAIT, RECRUIT_WAIT = 0.04, 0.15, 0.6
MAX_WAIT = 8  # for a refit, in multiples of `refit_every`
HALF_LIFE_SHARE, LEAST_HALF_LIFE, HALF_LIFE_STEPS = 0.25, 20, 1000
STEPS_PER_UPDATE = 500  # long episodes bring an update forward
MOST_STUCK = 20  # visits that count
KEPT_AT_A_CHANGE = 6  # episodes


class PolicyLearning(Agent):
    Settings: ClassVar[type[AgentSettings]] = PolicySettings

    def __init__(self, settings: PolicySettings, bias: Bias) -> None:
        self.settings, self.pool = settings, Pool(bias, settings.number_cost)
        self.memory = Memory(self.pool, lambda rows: self.actor.score_new_rows(rows))
        self.actor = Actor(self.memory, settings)
        self.contest = Contest(Entrant(Policy(self.pool.language), ()))
        self._rng, self._generator = Random(0), np.random.default_rng(0)
        self._on_trial: Entrant | None = None
        self._chances: list[Floats] = []  # of each step of this episode
        self._episodes = self._refits = 0
        self._begin_task()

    def _begin_task(self) -> None:
        self.critic = Critic(self.memory, self.settings, self._generator)
        self.explorer = Explorer(self.actor, self.settings, self._rng)
        self._age = self._updated = self._refitted = self._new_steps = self._guided = 0
        self._recruited: int | None = None

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self.contest.leader.policy.predict(situations)

    def explore(self, situation: Situation, rng: Random) -> int:
        if not self._chances:
            self._on_trial = self.contest.next_on_trial()
        state, places = self.memory.look_up(situation)
        rows = self.memory.rows_of(state)
        counts = self.memory.rows.actions[rows]
        if self._on_trial:
            scores = self._on_trial.policy.predict([self.memory.situations[state]])
            chances = counts * (scores == scores.max())
            chances /= chances.sum()
        else:
            chances = self.explorer.chances(rows, rng)
        self._chances.append(chances)
        each = (chances / counts).tolist()
        choice = rng.choices(range(len(places)), [each[place] for place in places])[0]
        self.explorer.note(rows, rows.start + places[choice])
        return choice

    def learn(self, episode: Episode) -> None:
        self._episodes += 1
        self._age += 1
        chances, self._chances = self._chances, []
        trial = self._on_trial if chances else None
        if episode.steps:
            is_inherited = trial is not None and trial.clauses is None
            self.memory.record(episode, self._episodes, chances, episode.guided or is_inherited)
            if trial and not episode.terminated and self.explorer.usually_beats(episode):
                self.memory.mark_circles(len(episode.steps))
            if episode.guided:
                self._guided += 1
                self.contest.starts.hear_of(Trial.of(episode))
            self._new_steps += len(episode.steps)
            self.explorer.hear_of(episode, explored=bool(chances) and not trial)
        if trial:
            self.contest.record(trial, episode)
            if self.contest.task_has_changed:
                self.announce()
        steps = self.memory.steps.size
        is_due = self._age - self._updated >= max(
            self.settings.refit_every / 2, UPDATE_WAIT * self._age
        )
        if steps and (is_due or self._new_steps > max(STEPS_PER_UPDATE, steps / 4)):
            self._update()

    def announce(self) -> None:
        """The rules stay until better ones are found, but the evidence starts again."""
        self.memory.keep(self.memory.steps.episode > self._episodes - KEPT_AT_A_CHANGE)
        self.memory.rows.endorsed[:] = False
        self.actor.doubt()
        self.contest.forget_returns()
        self._begin_task()

    def _weights(self) -> Floats:
        """Of each step. The actor's own go stale sooner than a guide's."""
        steps, longest = self.memory.steps, self.settings.half_life
        enough = HALF_LIFE_STEPS / self.explorer.episode_length
        own = min(longest, max(LEAST_HALF_LIFE, HALF_LIFE_SHARE * self._age, enough))
        weights: Floats = steps.share * 0.5 ** (
            (self._episodes - steps.episode) / np.where(steps.guided, longest, own)
        )
        return weights

    def _state_weights(self) -> Floats:
        """The root keeps a common state from outweighing the rest. But where rules got stuck, one
        step's regret was paid again and again (as in DAgger; Ross, Gordon and Bagnell 2011)."""
        steps, weights = self.memory.steps, self._weights()
        visits, stuck = (
            np.bincount(steps.state, each, self.memory.states.size)
            for each in (weights, weights * steps.stuck / steps.share)
        )
        return np.asarray(np.sqrt(visits) + np.minimum(stuck, MOST_STUCK))

    def _update(self) -> None:
        self._updated, self._new_steps = self._age, 0
        if self.memory.make_room(self._weights(), self.settings.max_examples):
            self.critic.reset()
        if self._recruited is None:
            self._recruit()
        self._improve_actor()
        every = self.settings.refit_every
        if self._age - (self._recruited or 0) >= max(every, RECRUIT_WAIT * (self._recruited or 0)):
            self._recruit()
            self._improve_actor()
        self.explorer.solution = solve(self.memory, self._weights(), self.settings.discount)
        if self._age - self._refitted >= min(max(every, REFIT_WAIT * self._age), MAX_WAIT * every):
            self._refit()

    def _improve_actor(self) -> None:
        weights, chances = self._weights(), self.actor.all_chances()
        advantages = self.critic.advantages(weights, chances, self.explorer.episode_length)
        good, worse = judge(self.memory, self.critic.expected, self.critic.discount)
        own = self.settings.self_imitation
        self.actor.learn(
            advantages, chances, weights, self.memory.steps.imitated | (own & good), own & worse
        )

    def _recruit(self) -> None:
        self._recruited, leader = self._age, self.contest.leader
        gradient, in_use = self.actor.gradient(leader.policy), leader.clauses or ()
        if recruit(self.memory, gradient, in_use, self.settings.max_tests, self._generator):
            self.critic.reset()

    def _refit(self) -> None:
        waited, self._refitted = self._age - self._refitted, self._age
        self._refits += 1
        solution, weights = self.explorer.solution, self._state_weights()
        regrets = solution.regrets if solution else self.actor.regrets()
        sample = Distillation(self.memory, regrets, weights, self.settings, self._generator)
        earlier = [it.clauses for it in self.contest.entrants if it.clauses is not None]
        entrants = [Entrant(sample.policy(it), it) for it in sample.fits(earlier, self._refits)]
        if leader := self.contest.leader.clauses:
            self.contest.leader.policy = sample.policy(leader)
        # A guide's episodes leave less need to explore.
        trials = self.settings.trials * (waited + self._guided)
        self.contest.enter(entrants, sample.loss, trials)
        self._guided = 0

    def size(self) -> ModelSize:
        policy = self.contest.leader.policy
        return ModelSize(policy.rules, policy.tree.size)

    def shown(self) -> ShownTree:
        return self.contest.leader.policy.shown()

    def show(self, format: Format = "text") -> str:
        return show_trees([self.shown()], format)

    def to_json(self) -> dict[str, Any]:
        return self.contest.leader.policy.to_json()

    def restore(self, saved: Any) -> None:
        """If learning goes on, the saved rules lead until others outplay them."""
        policy = Policy(self.pool.language)
        policy.restore(saved)
        self.contest = Contest(Entrant(policy), trials=2 * self.settings.refit_every)
        for kind, tests in enumerate(self.pool.kinds):
            tests.inherited = policy.tests(kind)
