"""Arrays of one length, which grow and shrink together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rrl.arrays import with_room


class Columns:
    """Each array is an attribute."""

    def __init__(self, **empty: NDArray[Any]) -> None:
        self._arrays, self.size = empty, 0
        vars(self).update(empty)

    def __getattr__(self, name: str) -> NDArray[Any]:
        raise AttributeError(name)  # only so that a type checker knows what the attributes are

    def grow(self, count: int) -> slice:
        """Adds zeros, and returns where they are."""
        start, self.size = self.size, self.size + count
        for name, array in self._arrays.items():
            if len(array) < self.size:
                array = self._arrays[name] = with_room(array, self.size)
            vars(self)[name] = array[: self.size]
        return slice(start, self.size)

    def keep(self, kept: NDArray[np.bool_]) -> None:
        self._arrays = {name: array[: self.size][kept] for name, array in self._arrays.items()}
        self.size = int(kept.sum())
        vars(self).update(self._arrays)

    def replace(self, name: str, array: NDArray[Any]) -> None:
        room = len(self._arrays[name])
        self._arrays[name] = np.zeros((room, *array.shape[1:]), array.dtype)
        self._arrays[name][: self.size] = array
        self.grow(0)
