"""Data sets in the format of the ACE system and its Tilde learner."""

from rrl.datasets.ace.dataset import Ace, read_new_examples

__all__ = ["Ace", "read_new_examples"]
