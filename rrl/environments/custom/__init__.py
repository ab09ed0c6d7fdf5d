"""An environment that is a user's Python class, named in a config as `path/to/file.py:Class`."""

from rrl.environments.custom.environment import Custom

__all__ = ["Custom"]
