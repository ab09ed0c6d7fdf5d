"""The blocks world of both papers."""

from rrl.environments.blocks.world import Blocks

__all__ = ["Blocks"]
