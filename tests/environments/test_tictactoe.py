"""Tic-tac-toe, against values computed over the whole game tree."""

from fractions import Fraction
from functools import cache
from random import Random
from statistics import mean

import pytest

from rrl.environments.tictactoe.game import CELLS, Board, TicTacToe
from rrl.environments.tictactoe.players import favoured_moves, free_cells, has_line
from rrl.logic.engine import Engine
from rrl.logic.parser import parse_term


def chance_of(results, opponent, choose):
    """When the opponent starts, and `choose` makes one value of those of the learner's moves."""

    @cache
    def value(mine, theirs):
        if not free_cells(mine, theirs):
            result = "win" if has_line(mine) else "loss" if has_line(theirs) else "draw"
            return Fraction(result in results)
        if mine.bit_count() == theirs.bit_count():
            replies = favoured_moves(opponent, theirs, mine)
            return mean(value(mine, theirs | 1 << cell) for cell in replies)
        return choose([value(mine | 1 << cell, theirs) for cell in free_cells(mine, theirs)])

    return value(0, 0)


@pytest.mark.parametrize(
    ("results", "opponent", "choose", "exactly"),
    [
        (["draw"], "optimal", mean, Fraction(1, 192)),
        (["draw"], "minimax", mean, Fraction(2503, 77760)),
        (["draw"], "lookahead", mean, Fraction(37, 405)),
        (["win"], "lookahead", max, Fraction(7, 15)),
        (["draw"], "optimal", max, 1),
        (["draw"], "minimax", max, 1),
        (["win"], "optimal", max, 0),
        (["win"], "minimax", max, 0),
    ],
)
def test_exact_chances_of_a_random_and_of_the_best_learner(results, opponent, choose, exactly):
    assert chance_of(results, opponent, choose) == exactly


def game(**settings):
    return TicTacToe(TicTacToe.Settings(type="tictactoe", **settings))


def last_reward(env, choose, rng):
    board, over = env.reset(rng), False
    while not over:
        board, reward, over, _ = env.step(board, choose(board), rng)
    return reward


def test_played_games_follow_the_exact_chances():
    env, rng = game(opponent="lookahead"), Random(0)
    rewards = [last_reward(env, lambda b: rng.choice(env.actions(b)), rng) for _ in range(5000)]
    for result, reward in {"win": 1, "draw": 0.5, "loss": 0}.items():
        expected = chance_of([result], "lookahead", mean)
        assert rewards.count(reward) / 5000 == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("first", ["opponent", "learner"])
def test_the_guide_draws_with_minimax(first):
    env, rng = game(opponent="minimax", first=first), Random(0)
    assert env.reset(rng).theirs.bit_count() == (first == "opponent")
    assert {last_reward(env, lambda b: env.best_move(b, rng), rng) for _ in range(100)} == {0.5}


def test_the_look_ahead_of_the_bias_agrees_with_the_rules():
    def winning(own, other):
        return [c for c in range(9) if not (own | other) >> c & 1 and has_line(own | 1 << c)]

    env, rng = game(opponent="random"), Random(0)
    engine = Engine(env.bias().rules)
    names = ("wins", "blocks", "lets_them_win")
    queries = [[engine.compile(parse_term(f"{name}({cell})")) for name in names] for cell in CELLS]
    for _ in range(100):
        board, over = env.reset(rng), False
        while not over:
            mine, theirs = board
            situation, actions = env.observe(Board(mine, theirs))
            for cell in free_cells(mine, theirs):
                wins = cell in winning(mine, theirs)
                lets = not wins and bool(winning(theirs, mine | 1 << cell))
                found = engine.answers(queries[cell], situation.facts + situation.static)
                assert list(map(bool, found)) == [wins, cell in winning(theirs, mine), lets]
            board, _, over, _ = env.step(board, rng.choice(actions), rng)
