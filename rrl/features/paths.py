"""The first step of a shortest path, in any relation that forms a graph."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from rrl.features.graphs import Graph, graphs_of, lengths_of
from rrl.features.relations import (
    Relation,
    has_cycles,
    is_function,
    is_single,
    is_symmetric,
    letters,
)
from rrl.features.survey import Survey

MAX_GRAPHS = 6
MAX_TARGETS = 48  # shared among the graphs
MAX_DETOURS = 12
MAX_OWN_TARGETS = 6
MAX_LENGTHS, MAX_CHEAP_TARGETS = 2, 5


class _Move(NamedTuple):
    """A way for a test to name a step from the node `From` to the node `To`."""

    prefix: str
    types: tuple[str, ...]  # of the test's arguments A, B…
    goal: str
    meaning: str


def offer_paths(survey: Survey) -> None:
    graphs = graphs_of(survey)[:MAX_GRAPHS]
    for graph in graphs:
        _Paths(survey, graph, len(graphs)).offer()


class _Paths:
    def __init__(self, survey: Survey, graph: Graph, graphs: int) -> None:
        self.survey, self.writer, self.concepts = survey, survey.writer, survey.concepts
        self.graph, self.node, self.share = graph, graph.edge.types[0], graphs
        self.suffix = f"_by_{graph.edge.name}" * (graphs > 1)
        self.movers = [
            mover.onto(place)
            for mover in survey.movers
            for place, kind in enumerate(mover.types)
            if kind == self.node
        ]

    def offer(self) -> None:
        simple, moves = self.concepts.simple(self.node), list(self._moves())
        edge = self.graph.edge
        # Only a relation that looks like a map is worth the many compound targets and detours.
        is_map = edge.size == 1 and (
            has_cycles(*self.writer.rows(edge)) or not self.survey.is_fluent(edge)
        )
        targets = [
            *self._subgoals(),
            *simple,
            *(self.concepts.compound(self.node) if is_map else ()),
        ]
        routes: list[tuple[Relation, Relation | None]] = []
        routes += [(target, None) for target in targets[: MAX_TARGETS // self.share]]
        routes += itertools.islice(self._detours(simple), is_map * MAX_DETOURS // self.share)
        tests, reaches = [], []
        for target, passable in routes:
            distance, name, way = self._distance(target, passable)
            if target not in self.movers:
                tests += [self._nears(move, distance, name, way) for move in moves]
            head = self.writer.name(f"reaches_{name}", (self.node,), distance.size)
            meaning = f"a path leads from A to {way}"
            reaches.append(self.writer.define(head, distance("A", "_"), meaning=meaning))
            if target in self.movers and passable is None:
                self.survey.quantities.append(distance)
        tests += [*self._own_targets(), *self._cheapest(moves, [*self._subgoals(), *simple])]
        self.writer.offer(*self.writer.distinct(tests))
        self._offer_reaches(reaches, [self.concepts.everything(self.node), *simple])

    def _subgoals(self) -> Iterator[Relation]:
        for subgoal in self.survey.subgoals:
            if subgoal.types.count(self.node) == 1:
                yield subgoal.onto(subgoal.types.index(self.node))

    def _offer_reaches(self, reaches: list[Relation], known: list[Relation]) -> None:
        """In a connected map every node reaches any target, which says nothing."""
        if is_symmetric(self.writer.rows(self.graph.edge)[0]):
            return
        for reach in self.writer.distinct(reaches, besides=known):
            self.writer.offer(reach)
            self.survey.conditions.append(reach)
            for edge in self.graph.labelled:
                if edge.types[2:] and self.survey.some_action_takes(edge.types[2:]):
                    self.writer.mode(f"{edge.onto(1, 2)('-To', '+Label')}, {reach('To')}", edge)

    def _detours(self, simple: list[Relation]) -> Iterator[tuple[Relation, Relation]]:
        """Targets, each with a set of nodes that a path must keep to."""
        rows = dict(zip(simple, self.writer.rows(*simple), strict=True))
        ends = sorted(
            set(simple) - set(self.movers), key=lambda it: (not is_single(rows[it]), it.name)
        )
        for target, region in itertools.product(ends, simple):
            if region != target and not is_single(rows[region]):
                yield from ((target, it) for it in (self.concepts.complement(region), region))

    def _distance(self, target: Relation, passable: Relation | None) -> tuple[Relation, str, str]:
        """The table, a name for it and where its paths go."""
        name, way, step = target.name, f"some {target('X')}", self.graph.edge("A", "A0")
        if passable:
            step += f", ({' ; '.join(it('A') for it in (passable, *self.movers))})"
            name, way = f"{name}_through_{passable.name}", f"{way} through {passable.name}"
        size = target.size + (passable.size if passable else 0)
        head = self.writer.name(f"steps_to_{name}{self.suffix}", (self.node, "steps"), size)
        way += f", along {self.graph.edge('From', 'To')}"
        return self.writer.distances(head, target("A"), step), name + self.suffix, way

    def _moves(self) -> Iterator[_Move]:
        takes, node = self.survey.some_action_takes, self.node
        if takes([node, node]):
            yield _Move("", (node, node), "From = A, To = B", "B is nearer than A")
        elif takes([node]):
            for mover in self.movers:
                yield _Move(
                    "", (node,), f"{mover('From')}, To = A", f"A is nearer than {mover.name}"
                )
            for position in self._positions():
                goal = f"{position('A', 'From')}, To = B"
                yield _Move("", position.types, goal, "B is nearer than where A is")
        for edge in self.graph.labelled:
            label = edge.types[2:]
            for mover in self.movers if takes(label) else []:
                goal = f"{mover('From')}, {edge('From', 'To', *letters(len(label)))}"
                prefix = "" if label else f"{edge.name}_"
                yield _Move(prefix, label, goal, f"{edge.name} takes {mover.name} nearer")
            for position in self._positions():
                if takes(types := position.types[:1] + label):
                    goal = f"{position('A', 'From')}, {edge('From', 'To', *'B' * len(label))}"
                    prefix = "" if label else f"{edge.name}_"
                    yield _Move(prefix, types, goal, f"{edge.name} takes A nearer")

    def _positions(self) -> list[Relation]:
        """Relations that say at which node each of several things is."""
        found = [
            link
            for fact in filter(self.survey.is_fluent, self.survey.facts)
            if len(set(fact.types)) == 2 == len(fact.types)
            for link in (fact, fact.onto(1, 0))
            if link.types[1] == self.node and self.survey.some_action_takes(link.types[:1])
        ]
        return [
            it
            for it, rows in zip(found, self.writer.rows(*found), strict=True)
            if is_function(rows)
        ]

    def _nears(self, move: _Move, distance: Relation, name: str, way: str) -> Relation:
        owner = ["A"] * (len(distance.types) - 2)
        here, there = distance(*owner, "From", "N"), distance(*owner, "To", "M")
        head = self.writer.name(f"{move.prefix}nears_{name}", move.types, distance.size)
        body = f"{move.goal}, {here}, {there}, M < N"
        return self.writer.define(head, body, meaning=f"{move.meaning} to {way}")

    def _cheapest(self, moves: list[_Move], targets: list[Relation]) -> Iterator[Relation]:
        ends = [it for it in targets if it not in self.movers][:MAX_CHEAP_TARGETS]
        lengths = lengths_of(self.survey, self.graph.edge)[:MAX_LENGTHS] if moves else []
        for length, target in itertools.product(lengths, ends):
            name = f"{target.name}_by_{length.name}"
            head = self.writer.name(f"cost_to_{name}", (self.node, "cost"), target.size)
            cost = self.writer.distances(head, target("A"), length("A", "A0", "W"), "W")
            ahead = f"{cost('From', 'N')}, {cost('To', 'M')}, {length('From', 'To', 'W')}"
            meaning = f"a first step of the way to some {target('X')} with the least {length.name}"
            for move in moves:
                head = self.writer.name(f"{move.prefix}cheapest_to_{name}", move.types, cost.size)
                yield self.writer.define(head, f"{move.goal}, {ahead}, M + W =< N", meaning=meaning)

    def _own_targets(self) -> Iterator[Relation]:
        """Each of several movers may have places of its own to go, such as those of its load."""
        for position in self._positions():
            owner, node = position.types
            if self.survey.some_action_takes([owner, node, node]):
                moves = [_Move("", (owner, node, node), "From = B, To = C", "C is nearer than B")]
            else:
                moves = [it for it in self._moves() if it.goal.startswith(position("A", "From"))]
            targets = self.writer.distinct(list(self._places_of(owner)), besides=[position])
            own = [it("B", "B0", "A") for it in self.graph.labelled if it.types[2:] == (owner,)]
            step = f"A = A0, {own[0] if own else self.graph.edge('B', 'B0')}"
            for target in targets[:MAX_OWN_TARGETS] if moves else []:
                name = f"its_{target.name}{self.suffix}"
                head = self.writer.name(f"steps_to_{name}", (owner, node, "steps"), target.size)
                distance = self.writer.distances(head, target("A", "B"), step)
                way = f"some {target('A', 'X')}, along {self.graph.edge('From', 'To')}"
                yield from (self._nears(it, distance, name, way) for it in moves)

    def _places_of(self, owner: str) -> Iterator[Relation]:
        known = self.survey.subgoals + self.survey.derived + self.survey.facts
        relations = [it for it in known if len(it.types) == 2]
        links = [link for it in relations for link in (it, it.onto(1, 0)._replace(name=it.name))]
        places = [link for link in links if link.types[1] == self.node != link.types[0]]
        yield from (link for link in places if link.types[0] == owner)
        for load, place in itertools.product(filter(self.survey.is_fluent, links), places):
            if load.types == (owner, place.types[0]):
                head = self.writer.name(f"{place.name}_of_{load.name}", (owner, self.node), 1)
                yield self.writer.define(head, f"{load('A', 'C')}, {place('C', 'B')}")
