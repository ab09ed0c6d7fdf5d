"""Arrays that grow."""

from itertools import zip_longest
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray


def with_room[Array: NDArray[Any]](array: Array, *least: int) -> Array:
    """The array, or a copy padded with zeros, whose first axes have at least these lengths."""
    if all(have >= need for have, need in zip(array.shape, least, strict=False)):
        return array
    shape = [
        have if have >= need else max(need, have * 3 // 2)
        for have, need in zip_longest(array.shape, least, fillvalue=0)
    ]
    larger = np.zeros(shape, array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return cast(Array, larger)
