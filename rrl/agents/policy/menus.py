"""The candidate tests of each scope, priced by the length of their description."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from rrl.compilation import Floats
from rrl.logic.bias import literals
from rrl.logic.language import Language
from rrl.logic.refinement import Scope, Test
from rrl.logic.terms import Term, subterms

NUMBER_COST = 3.0  # a numeric constant seldom carries over to a world of another size


class Menu(NamedTuple):
    tests: list[Test]
    place_of: dict[Term, int]
    costs: Floats


class Menus:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._menus: dict[int, Menu] = {}  # by probe

    def at(self, scope: Scope) -> Menu:
        address, tests = self.language.probe(scope)
        if address not in self._menus:
            of_mode = Counter(test.mode for test in tests)
            costs = [_cost(goal, of_mode[mode]) for goal, mode in tests]
            place_of = {test.goal: place for place, test in enumerate(tests)}
            self._menus[address] = Menu(tests, place_of, np.array(costs))
        return self._menus[address]


def _cost(goal: Term, rivals: int) -> float:
    """One for each literal, and more for being one of many that its mode allows."""
    has_number = any(isinstance(part, int | float) for part in subterms(goal))
    return len(literals(goal)) + math.log(rivals) / 2 + NUMBER_COST * has_number
