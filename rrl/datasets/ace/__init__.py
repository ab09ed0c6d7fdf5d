"""Data sets in the format of the ACE system and its Tilde learner."""

from rrl.datasets.ace.dataset import Ace

__all__ = ["Ace"]
