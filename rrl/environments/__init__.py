"""Worlds to act in. None of them knows a regressor."""

from rrl.environments.base import Environment
from rrl.registry import OWN_CLASS, Registry

ENVIRONMENTS = Registry[Environment](
    "environment",
    {
        "blocks": "rrl.environments.blocks:Blocks",
        "tictactoe": "rrl.environments.tictactoe:TicTacToe",
        "pddl": "rrl.environments.pddl:Pddl",
        "rddl": "rrl.environments.rddl:Rddl",
        "gymnasium": "rrl.environments.gymnasium:Gymnasium",
        OWN_CLASS: "rrl.environments.custom:Custom",
    },
)
