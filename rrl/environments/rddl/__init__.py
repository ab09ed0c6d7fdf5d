"""Decision problems in RDDL as an environment, read and simulated by pyRDDLGym."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pyRDDLGym imports it, and it would print

from rrl.environments.rddl.environment import Rddl

__all__ = ["Rddl"]
