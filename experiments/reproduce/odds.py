"""Exact odds of tic-tac-toe for a learner that moves second, over the whole game tree."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from statistics import mean

from rrl.environments.tictactoe.players import Opponent, favoured_moves, free_cells, has_line

WIN, DRAW = 1, 0


def chance(
    result: int, opponent: Opponent, choose: Callable[[Sequence[Fraction]], Fraction]
) -> Fraction:
    """Of a result. `choose` is `mean` for a random learner, and `max` for one that seeks it."""

    @cache
    def value(mine: int, theirs: int, my_turn: bool) -> Fraction:
        if not (free := free_cells(mine, theirs)):
            return Fraction(has_line(mine) - has_line(theirs) == result)
        if my_turn:
            return choose([value(mine | 1 << cell, theirs, False) for cell in free])
        replies = favoured_moves(opponent, theirs, mine)
        return mean(value(mine, theirs | 1 << cell, True) for cell in replies)

    return value(0, 0, False)
