"""Random problems of any size for four domains of the 2023 planning competition."""

from collections.abc import Callable, Iterable
from itertools import combinations, pairwise
from random import Random


def _names(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(1, count + 1)]


def _problem(
    domain: str, objects: dict[str, list[str]], start: Iterable[str], goal: Iterable[str]
) -> str:
    declared = " ".join(f"{' '.join(names)} - {kind}" for kind, names in objects.items())
    start, goal = ("\n".join(f"({atom})" for atom in atoms) for atoms in (start, goal))
    return (
        f"(define (problem generated) (:domain {domain})\n(:objects {declared})\n"
        f"(:init\n{start})\n(:goal (and\n{goal})))\n"
    )


def ferry(rng: Random, cars: int, places: int) -> str:
    locations = _names("loc", places)
    trips = {car: rng.sample(locations, 2) for car in _names("car", cars)}
    start = ["empty-ferry", f"at-ferry {rng.choice(locations)}"]
    start += [f"at {car} {origin}" for car, (origin, _) in trips.items()]
    goal = [f"at {car} {target}" for car, (_, target) in trips.items()]
    return _problem("ferry", {"car": list(trips), "location": locations}, start, goal)


def miconic(rng: Random, passengers: int, floors: int) -> str:
    levels, people = _names("f", floors), _names("p", passengers)
    start = [f"above {lower} {upper}" for lower, upper in combinations(levels, 2)]
    start.append(f"lift-at {rng.choice(levels)}")
    for person in people:
        origin, target = rng.sample(levels, 2)
        start += [f"origin {person} {origin}", f"destin {person} {target}"]
    goal = [f"served {person}" for person in people]
    return _problem("miconic", {"passenger": people, "floor": levels}, start, goal)


def spanner(rng: Random, spanners: int, nuts: int, places: int) -> str:
    tools, loose = _names("spanner", spanners), _names("nut", nuts)
    path = ["shed", *_names("location", places), "gate"]
    start = ["at bob shed", *(f"link {here} {there}" for here, there in pairwise(path))]
    for tool in tools:
        start += [f"at {tool} {rng.choice(path[1:-1])}", f"usable {tool}"]
    for nut in loose:
        start += [f"at {nut} gate", f"loose {nut}"]
    objects = {"man": ["bob"], "spanner": tools, "nut": loose, "location": path}
    return _problem("spanner", objects, start, [f"tightened {nut}" for nut in loose])


def blocksworld(rng: Random, blocks: int) -> str:
    names = _names("b", blocks)

    def towers() -> list[str]:
        order = rng.sample(names, blocks)
        cuts = sorted(rng.sample(range(1, blocks), rng.randrange(round(blocks**0.5) + 1) % blocks))
        atoms = []
        for tower in (order[top:end] for top, end in pairwise([0, *cuts, blocks])):
            atoms += [f"clear {tower[0]}", f"on-table {tower[-1]}"]
            atoms += [f"on {upper} {lower}" for upper, lower in pairwise(tower)]
        return atoms

    return _problem("blocksworld", {"object": names}, ["arm-empty", *towers()], towers())


HARD: dict[str, Callable[[Random], str]] = {
    "ferry": lambda rng: ferry(rng, cars=1000, places=500),
    "miconic": lambda rng: miconic(rng, passengers=500, floors=200),
    "spanner": lambda rng: spanner(rng, spanners=500, nuts=250, places=100),
    "blocksworld": lambda rng: blocksworld(rng, blocks=500),
}
"""The size of the competition's largest problems."""
