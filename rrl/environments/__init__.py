"""Worlds to act in. None of them knows a regressor."""

from typing import Any

from rrl.environments.base import Environment
from rrl.registry import look_up

ENVIRONMENTS = {
    "blocks": "rrl.environments.blocks:Blocks",
    "tictactoe": "rrl.environments.tictactoe:TicTacToe",
    "pddl": "rrl.environments.pddl:Pddl",
    "path/to/file.py:class": "rrl.environments.custom:Custom",
}


def environment_class(name: str) -> type[Environment]:
    known = "path/to/file.py:class" if ".py" in name else name
    found: type[Environment] = look_up(ENVIRONMENTS, known, "environment")
    return found
