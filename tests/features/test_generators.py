"""Each kind of derived test, held to plain Python on worlds larger than those it was derived on."""

import math
from itertools import combinations, product

import pytest

from tests.environments.test_pddl import load
from tests.features.worlds import answers, distances, situations, world
from tests.shared_data import ROOT

COMPASS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
ARROWS = dict(zip(["up", "down", "right", "left"], COMPASS.values(), strict=True))
STREETS = {"name": "Streets", "folder": ROOT / "tests/data/features"}


def first_steps(moves, start, goal, blocked, cells):
    def moved(cell):
        return {move: (cell[0] + x, cell[1] + y) for move, (x, y) in moves.items()}

    steps = distances([goal], lambda cell: set(moved(cell).values()) & (cells - blocked))
    here = steps.get(start, -1)
    return {(move,) for move, cell in moved(start).items() if steps.get(cell, math.inf) < here}


def round_the_lava(facts):
    (walker,), (door,), lava = facts["walker"], facts["exit"], facts["lava"]
    spans = (range(min(axis), max(axis) + 1) for axis in zip(walker, door, *lava, strict=True))
    return first_steps(COMPASS, walker, door, lava, set(product(*spans)))


def round_the_works(facts):
    (car,), (home,), works = (
        {(int(x[6:]), int(y[6:])) for x, y in facts[name]} for name in ("car", "home", "works")
    )
    return first_steps(ARROWS, car, home, works, set(product(range(7), repeat=2)))


def into_lava(facts):
    ((x, y),) = facts["walker"]
    return {(move,) for move, by in COMPASS.items() if (x + by[0], y + by[1]) in facts["lava"]}


def towards_mail(facts):
    ((van,),), roads = facts["van"], facts["road"]
    steps = distances([it for (it,) in facts["mail"]], lambda to: [a for a, b in roads if b == to])
    return {(town,) for town in steps if steps[town] < steps[van]}


def roads_to_mail(facts):
    roads = facts["road"]
    return {(a, sum((b,) in facts["mail"] for start, b in roads if start == a)) for a, _ in roads}


def best_value_for_weight(facts):
    ratios = {item: value / dict(facts["weight"])[item] for item, value in facts["value"]}
    return {(item,) for item, ratio in ratios.items() if ratio == max(ratios.values())}


def light_enough(facts):
    ((room,),) = facts["room"]
    return {(item,) for item, weight in facts["weight"] if weight <= room}


def further_left(facts):
    right = dict(facts["left_of"])
    (first,) = right.keys() - right.values()
    return set(combinations(distances([first], lambda it: [right[it]] if it in right else []), 2))


def not_delivered(facts):
    return facts["for"] - {(town, crate) for crate, town in facts.get("lies", ())}


def same_destination(facts):
    return {(a, b) for (one, a), (other, b) in product(facts["for"], repeat=2) if one == other}


@pytest.mark.parametrize(
    ("task", "larger", "name", "arity", "expected"),
    [
        ({"name": "Lava"}, {"side": 9}, "nears_exit_avoiding_lava", 1, round_the_lava),
        ({"name": "Lava"}, {"side": 9}, "enters_lava", 1, into_lava),
        (STREETS, {"side": 7}, "nears_home_avoiding_works", 1, round_the_works),
        ({"name": "Rounds"}, {"junctions": 20}, "nears_mail", 1, towards_mail),
        ({"name": "Rounds"}, {"junctions": 20}, "count_road_mail", 2, roads_to_mail),
        ({"name": "Knapsack"}, {"items": 20}, "most_value_per_weight", 1, best_value_for_weight),
        ({"name": "Knapsack"}, {"items": 20}, "weight_within_room", 1, light_enough),
        ({"name": "Sorting"}, {"books": 12}, "left_of_plus", 2, further_left),
        ({"name": "BoxWorld"}, {"crates": 9}, "unmet_for", 2, not_delivered),
        ({"name": "BoxWorld"}, {"crates": 9}, "same_for", 2, same_destination),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_derived_test_means_what_its_name_says(task, larger, name, arity, expected):
    found = list(answers(world(**task).bias(), name, arity, situations(world(**task, **larger))))
    assert [rows for _, rows in found] == [expected(facts) for facts, _ in found]
    assert any(rows for _, rows in found)


def test_subgoals_are_the_places_where_an_action_for_a_goal_waits():
    small, large = (
        load(ROOT / "rrl/starters/pddl/library.pddl", ROOT / f"rrl/starters/pddl/{name}.pddl")
        for name in ("small", "large")
    )
    kinds = set()
    for facts, rows in answers(small.bias(), "last_needed_at", 1, situations(large, 40)):
        unmet, shelved = facts["goal_on"] - facts["on"], dict(facts["on"])
        places = {(shelved.get(book, shelf),) for book, shelf in unmet}
        assert rows == places - facts["at"]
        kinds |= {book in shelved for book, _ in unmet}
    assert kinds == {True, False}
