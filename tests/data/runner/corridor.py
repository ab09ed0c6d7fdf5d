"""A walk along a corridor, which can be told to fail once a run is under way."""

import multiprocessing
import os
import signal
import time
from pathlib import Path


class Corridor:
    max_steps = 10

    def __init__(self, fault="", flag="", length=3):
        self.fault, self.flag, self.length = fault, Path(flag), length
        if fault == "mark":
            self.flag.touch()

    def reset(self, rng):
        return rng.randrange(self.length)

    def facts(self, state):
        return [("at", state)]

    def actions(self, state):
        return ["left", "right"]

    def step(self, state, action, rng):
        following = max(0, state + (1 if action == "right" else -1))
        return following, float(following == self.length), following == self.length, False

    def score(self, rewards, terminated):
        if multiprocessing.parent_process():
            self._misbehave()  # in a worker, and so past the check of the config
        return float(terminated)

    def _misbehave(self):
        if self.fault == "raise" and not self.flag.is_file():
            print("last words")
            raise RuntimeError("the corridor caved in")
        if self.fault == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fault == "stall" and not self.flag.exists():
            self.flag.touch()
            time.sleep(600)


class MeasuredCorridor(Corridor):
    def distance(self, facts, action, other_facts, other_action):
        return len(facts ^ other_facts) + (action != other_action)
