"""A game as an episode: the opponent's reply is part of each step (TgR paper, section 4.2)."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import model_validator

from rrl.environments.base import Episode, Guide, ValueEnvironment
from rrl.environments.tictactoe.players import (
    LINES,
    Opponent,
    favoured_moves,
    free_cells,
    has_line,
)
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Fact, Situation, pack
from rrl.settings import SourceFile
from rrl.task import TaskSettings

CELLS = [f"{column}{row}" for row in "123" for column in "abc"]
_KINDS = ["corner", "edge", "corner", "edge", "centre", "edge", "corner", "edge", "corner"]
_GRID: list[Fact] = [
    *zip(_KINDS, CELLS, strict=True),
    *(("on_line", CELLS[cell], f"line{n + 1}") for n, line in enumerate(LINES) for cell in line),
]
_GRID_PREDICATES = ("corner", 1), ("edge", 1), ("centre", 1), ("on_line", 2)
_MOVES = [("play", cell) for cell in CELLS]


class Board(NamedTuple):
    mine: int
    theirs: int


class TicTacToeSettings(TaskSettings):
    opponent: Opponent = "optimal"
    first: Literal["opponent", "learner"] = "opponent"
    win: float = 1.0  # the rewards
    draw: float = 0.5
    loss: float = 0.0

    @model_validator(mode="after")
    def _rewards_in_order(self) -> TicTacToeSettings:
        if not self.win > self.draw > self.loss:
            raise InputError("the rewards must fall from win to draw to loss")
        return self


class TicTacToe(ValueEnvironment[Board]):
    Settings: ClassVar[type[TaskSettings]] = TicTacToeSettings
    score_name = "Share of games not lost"
    predicates = ("mine", 1), ("theirs", 1), ("empty", 1), *_GRID_PREDICATES

    def default_bias(self) -> Bias:
        return Bias(files(__package__).joinpath("bias.pl").read_text("utf-8"), "tic-tac-toe bias")

    def reset(self, rng: Random) -> Board:
        return self._reply(Board(0, 0), rng) if self.settings.first == "opponent" else Board(0, 0)

    def facts(self, state: Board) -> list[Fact]:
        return _marks(state) + _GRID

    def actions(self, state: Board) -> list[Fact]:
        return [_MOVES[cell] for cell in free_cells(*state)]

    def observe(self, state: Board) -> tuple[Situation, Sequence[Fact]]:
        actions = self.actions(state)
        return Situation(pack(_marks(state)), pack(actions), len(actions), _packed_grid()), actions

    def step(self, state: Board, action: Any, rng: Random) -> tuple[Board, float, bool, bool]:
        board = Board(state.mine | 1 << CELLS.index(action[1]), state.theirs)
        if free_cells(*board):
            board = self._reply(board, rng)
        if free_cells(*board):
            return board, 0.0, False, False
        own = self.settings
        reward = (
            own.win if has_line(board.mine) else own.loss if has_line(board.theirs) else own.draw
        )
        return board, reward, True, False

    def _reply(self, board: Board, rng: Random) -> Board:
        cell = rng.choice(favoured_moves(self.settings.opponent, board.theirs, board.mine))
        return Board(board.mine, board.theirs | 1 << cell)

    def step_limit(self, start: Board) -> int:
        return 5

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        return self.guide_by(self.best_move, plans)

    def best_move(self, state: Board, rng: Random) -> Fact:
        return _MOVES[rng.choice(favoured_moves("minimax", *state))]

    def measures(self, episode: Episode) -> dict[str, float]:
        own, reward = self.settings, episode.steps[-1].reward
        wins, draws, losses = (float(reward == each) for each in (own.win, own.draw, own.loss))
        return {"score": 1 - losses, "wins": wins, "draws": draws, "losses": losses}

    def describe(self, episode: Episode) -> dict[str, Any]:
        start = episode.start
        return {"start": [f"{mark}({cell})" for mark, cell in _marks(start) if mark != "empty"]}

    def picture(self, play: Any) -> Any:
        from rrl.environments.tictactoe.picture import draw

        return draw(*play.state)


def _marks(board: Board) -> list[Any]:
    return [
        ("mine" if board.mine >> n & 1 else "theirs" if board.theirs >> n & 1 else "empty", cell)
        for n, cell in enumerate(CELLS)
    ]


@cache
def _packed_grid() -> bytes:
    return pack(_GRID)
