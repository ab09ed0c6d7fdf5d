"""A state's legal actions, which stay packed until one is asked for."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, overload

from rrl.logic.facts import pack_fact, split, unpack
from rrl.logic.terms import Term

CACHED_ACTIONS = 20_000


@lru_cache(maxsize=CACHED_ACTIONS)
def unpacked(packed: bytes) -> Term:
    return unpack(packed)[0]


class Actions(Sequence[Term]):
    """Packed actions, schema by schema. Only those asked for are unpacked: a state may have
    hundreds of thousands."""

    def __init__(self, blocks: Sequence[bytes] = (), widths: Sequence[int] = ()) -> None:
        self.packed = b"".join(blocks)
        self._blocks = [pair for pair in zip(blocks, widths, strict=True) if pair[0]]
        self._count = sum([len(block) // width for block, width in self._blocks])

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Term]:
        return map(unpacked, split(self.packed))

    @overload
    def __getitem__(self, place: int) -> Term: ...
    @overload
    def __getitem__(self, place: slice) -> list[Term]: ...
    def __getitem__(self, place: int | slice) -> Term | list[Term]:
        if isinstance(place, slice):
            return list(self)[place]
        place = range(self._count)[place]
        for block, width in self._blocks:
            if place * width < len(block):
                break
            place -= len(block) // width
        return unpacked(block[place * width : (place + 1) * width])

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        return list(split(self.packed)).index(pack_fact(value), start, stop or self._count)

    def __contains__(self, value: Any) -> bool:
        return pack_fact(value) in split(self.packed)
