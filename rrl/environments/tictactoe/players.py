"""The rules of tic-tac-toe, and the opponents. Each picks at random among the moves it likes best.

A position is the marks of the player to move and those of the other, as sets of bits.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Literal

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
Opponent = Literal["optimal", "minimax", "lookahead", "random"]


@cache
def has_line(marks: int) -> bool:
    return any(all(marks >> cell & 1 for cell in line) for line in LINES)


@cache
def free_cells(own: int, other: int) -> tuple[int, ...]:
    """None once the game is over."""
    if has_line(own) or has_line(other):
        return ()
    return tuple(cell for cell in range(9) if not (own | other) >> cell & 1)


@cache
def favoured_moves(player: Opponent, own: int, other: int) -> Sequence[int]:
    merits = {cell: _MERITS[player](own, other, cell) for cell in free_cells(own, other)}
    best = max(merits.values())
    return tuple(cell for cell, merit in merits.items() if merit == best)


def _look_ahead(own: int, other: int, cell: int) -> int:
    """Wins if it can, or else blocks."""
    return 2 if has_line(own | 1 << cell) else int(has_line(other | 1 << cell))


@cache
def _against_the_best(own: int, other: int, cell: int) -> int:
    """1 for a win, 0 for a draw and −1 for a loss."""
    own |= 1 << cell
    replies = free_cells(own, other)
    return min((-_against_the_best(other, own, reply) for reply in replies), default=has_line(own))


@cache
def _against_chance(own: int, other: int, cell: int) -> Fraction:
    """The expected result against a random player: the TgR paper's optimal player maximises it."""
    own |= 1 << cell
    results = []
    for reply in free_cells(own, other):
        replied = other | 1 << reply
        merits = (_against_chance(own, replied, move) for move in free_cells(own, replied))
        results.append(max(merits, default=Fraction(-has_line(replied))))
    return sum(results, Fraction(0)) / len(results) if results else Fraction(has_line(own))


_MERITS: dict[Opponent, Callable[[int, int, int], int | Fraction]] = {
    "optimal": _against_chance,
    "minimax": _against_the_best,
    "lookahead": _look_ahead,
    "random": lambda own, other, cell: 0,
}
