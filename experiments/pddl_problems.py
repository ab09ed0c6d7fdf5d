"""Random problems of any size for the blocks world of the 2023 planning competition."""

from itertools import pairwise
from random import Random


def blocksworld(rng: Random, blocks: int) -> str:
    names = [f"b{number}" for number in range(1, blocks + 1)]

    def towers() -> list[str]:
        order = rng.sample(names, blocks)
        cuts = sorted(rng.sample(range(1, blocks), rng.randrange(round(blocks**0.5) + 1) % blocks))
        atoms = []
        for tower in (order[top:end] for top, end in pairwise([0, *cuts, blocks])):
            atoms += [f"clear {tower[0]}", f"on-table {tower[-1]}"]
            atoms += [f"on {upper} {lower}" for upper, lower in pairwise(tower)]
        return atoms

    start, goal = (" ".join(f"({atom})" for atom in towers()) for _ in range(2))
    return (
        f"(define (problem generated) (:domain blocksworld) (:objects {' '.join(names)} - object)\n"
        f"(:init (arm-empty) {start})\n(:goal (and {goal})))\n"
    )
