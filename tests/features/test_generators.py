"""Each kind of derived test, held to plain Python on worlds larger than those it was derived on."""

import math
import re
from itertools import combinations, product
from math import dist

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from rrl.logic.engine import Engine
from rrl.logic.facts import unpack
from rrl.logic.terms import Term
from tests.environments.test_pddl import load
from tests.features.worlds import GALLERY, answers, distances, situations, world, world_at
from tests.shared_data import ROOT

COMPASS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
ARROWS = dict(zip(["up", "down", "right", "left"], COMPASS.values(), strict=True))
STREETS, MEADOW, TRAMWAY = (
    {"name": name, "folder": ROOT / "tests/data/features"}
    for name in ("Streets", "Meadow", "Tramway")
)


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


def flat(rows):
    return {tuple(n for it in row for n in getattr(it, "args", [it])) for row in rows}


def cheapest_steps(start, end, lengths):
    """Of those from (one, other) to a length."""
    nodes = list({node: None for pair in lengths for node in pair})
    matrix = [[lengths.get((one, other), 0) for other in nodes] for one in nodes]
    left = dict(zip(nodes, shortest_path(np.array(matrix))[:, nodes.index(end)], strict=True))
    return {b for (a, b), own in lengths.items() if a == start and own + left[b] == left[a]}


def through_the_least_mud(facts):
    (sheep,), (barn,) = flat(facts["sheep"]), flat(facts["barn"])
    mud = {(x, y): depth for x, y, depth in flat(facts["mud"])}
    ends = cheapest_steps(
        sheep, barn, {(a, b): mud[b] for a in mud for b in mud if dist(a, b) == 1}
    )
    return {(move,) for move, (x, y) in ARROWS.items() if (sheep[0] + x, sheep[1] + y) in ends}


def onto_clover(facts):
    ((x, y),) = facts["sheep"]
    clover = {row[1:] for row in facts["grows"] if row[:1] in facts["clover"]}
    return {(move,) for move, by in ARROWS.items() if (x + by[0], y + by[1]) in clover}


def for_the_least_fare(facts):
    ((tram,),), ((depot,),) = facts["tram"], facts["depot"]
    return {(it,) for it in cheapest_steps(tram, depot, {(a, b): n for a, b, n in facts["track"]})}


def the_short_way_round(facts):
    ((tram,),), ((depot,),), count = facts["tram"], facts["depot"], len(facts["next"])
    ahead = (int(depot[1:]) - int(tram[1:])) % count
    ways = {"on": ahead, "back": count - ahead}
    return {(way,) for way, steps in ways.items() if ahead and steps == min(ways.values())}


def people_waiting(facts):
    stops, sizes = {row[0] for row in facts["track"]}, dict(facts["size"])
    return {(it, sum(sizes[party] for party, at in facts["waits"] if at == it)) for it in stops}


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
        (MEADOW, {"side": 7}, "cheapest_to_barn_by_mud_12", 1, through_the_least_mud),
        (MEADOW, {"side": 7}, "enters_grows_of_clover", 1, onto_clover),
        (
            MEADOW | {"tuples": True},
            {"side": 7},
            "cheapest_to_barn_parts_by_mud_parts_12",
            1,
            through_the_least_mud,
        ),
        (TRAMWAY, {"stops": 15}, "cheapest_to_depot_by_track", 1, for_the_least_fare),
        (TRAMWAY, {"stops": 15}, "total_size_of_waits_inverse", 2, people_waiting),
        (TRAMWAY | {"names_stops": False}, {"stops": 15}, "nears_depot", 1, the_short_way_round),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_derived_test_means_what_its_name_says(task, larger, name, arity, expected):
    found = list(answers(world(**task).bias(), name, arity, situations(world(**task, **larger))))
    assert [rows for _, rows in found] == [expected(facts) for facts, _ in found]
    assert any(rows for _, rows in found)


@pytest.mark.parametrize("tuples", [False, True])
def test_an_action_that_names_a_cell_is_asked_where_that_lies(tuples):
    task = MEADOW | {"tuples": tuples, "names_cells": True}
    engine, name = Engine(world(**task).bias().rules), "nears_barn" + "_parts" * tuples
    for state in situations(world(**task, side=7)):
        facts = {fact.name: next(iter(flat([fact.args]))) for fact in unpack(state.facts)}
        for action in unpack(state.actions):
            (holds,) = engine.answers([engine.compile(Term(name, action.args))], state.facts)
            (cell,) = flat([action.args])
            assert bool(holds) == (dist(cell, facts["barn"]) < dist(facts["sheep"], facts["barn"]))


def test_a_label_keeps_its_direction_when_an_edges_ends_are_swapped():
    def nearing(rename):
        task = {"task": f"{GALLERY}/taxi.py:Taxi", "encoding": "cells", "rename": rename}
        taxi = world_at(f"{ROOT}/experiments/disguise.py:Disguised", tuple(task.items()))
        name = re.search(r"rmode\((nears_\w+_stop)\(", taxi.bias().text)[1]
        return [rows for _, rows in answers(taxi.bias(), name, 1, situations(taxi))]

    assert nearing(True) == nearing(False)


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
