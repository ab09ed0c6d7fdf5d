"""Tic-tac-toe against a fixed opponent."""

from rrl.environments.tictactoe.game import TicTacToe

__all__ = ["TicTacToe"]
