"""Moves in the blocks world, as facts for us and as a table of the same 100 tests for river."""

from random import Random
from typing import NamedTuple

from rrl import Bias, example
from rrl.environments.blocks import Blocks
from rrl.logic.facts import Fact, Situation
from rrl.logic.language import Language
from rrl.logic.parser import parse_program
from rrl.logic.refinement import Scope

WORLD = Blocks(Blocks.Settings(type="blocks", blocks=(3, 4, 5, 6, 7, 8, 9, 10)))

# No test has a new variable, so every node has the same candidates, as in a table.
MODES = """
rmode(equal(+X,+Y)). rmode(on(+X,+Y)). rmode(above(+X,+Y)). rmode(higher(+X,+Y)).
rmode(clear(+X)). rmode(on(+X,floor)). rmode(height_over(+X,#[0,1,2,3,4,5,6,7,8,9,10])).
"""
_BACKGROUND = parse_program(WORLD.bias().text, "blocks bias")
BIAS = Bias.from_clauses(
    [each for each in _BACKGROUND if each.term.name != "rmode"] + parse_program(MODES, "modes")
)


class Move(NamedTuple):
    facts: list[Fact]
    action: Fact
    example: Situation  # the same, packed
    features: dict[str, int]  # worked out beforehand, outside river's time
    value: float  # the exact Q-value


def random_moves(count: int, rng: Random) -> list[Move]:
    language, scope = Language(BIAS), Scope(BIAS, BIAS.actions[0])
    names = [str(test.goal) for test in language.probe(scope).tests]
    moves = []
    for _ in range(count):
        state = WORLD.reset(rng)
        facts, action = WORLD.facts(state), rng.choice(WORLD.actions(state))
        packed = example(facts, action)
        (truths,) = language.truths(scope, [packed]).tolist()
        value = 0.9 ** WORLD.fewest_steps(WORLD.step(state, action, rng)[0])
        moves.append(Move(facts, action, packed, dict(zip(names, truths, strict=True)), value))
    return moves
