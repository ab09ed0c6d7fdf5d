"""The relations that form graphs, alone or together."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from rrl.features.relations import Relation, has_paths, is_symmetric
from rrl.features.survey import Survey
from rrl.logic.facts import unpack


class Graph(NamedTuple):
    edge: Relation
    labelled: list[Relation]  # the edges as (from, to, label), or as (from, to) for each direction


def graphs_of(survey: Survey) -> list[Graph]:
    found = list(_stated_graphs(survey))
    mapped = {it.edge.types[0] for it in found if not survey.is_fluent(it.edge)}
    found += [it for it in _composed_graphs(survey) if mapped.isdisjoint(it.labelled[0].types)]
    found += _unions(survey, found)
    graphs: dict[Relation, Graph] = {}
    for (edge, labelled), rows in zip(
        found, survey.writer.rows(*(it.edge for it in found)), strict=True
    ):
        if has_paths(rows):
            if is_symmetric(rows):
                graphs[edge] = Graph(edge, [_as_travelled(survey, it) for it in labelled])
            else:
                graphs[edge] = Graph(edge, labelled)
                back = [it.onto(1, 0, *range(2, len(it.types))) for it in labelled]
                graphs[edge.onto(1, 0)] = Graph(edge.onto(1, 0), back)
    # The largest come first: one direction of a grid says less than all four.
    edges = survey.writer.distinct(list(graphs))
    sizes = {
        it: sum(map(len, rows)) for it, rows in zip(edges, survey.writer.rows(*edges), strict=True)
    }
    return [graphs[edge] for edge in sorted(edges, key=lambda it: (it.size > 1, -sizes[it]))]


def _as_travelled(survey: Survey, edge: Relation) -> Relation:
    """Which of a labelled edge's ends an action with that label leaves shows only in samples."""
    if len(edge.types) < 3:
        return edge
    forwards = 0
    for (before, action, after), rows in zip(
        survey.samples, *survey.writer.rows(edge), strict=True
    ):
        if after:
            old, new = (set(unpack(it.facts)) for it in (before, after))
            left, reached, labels = (
                {arg for fact in facts for arg in fact.args}
                for facts in (old - new, new - old, unpack(action))
            )
            for start, end, label in itertools.product(left, reached, labels):
                forwards += ((start, end, label) in rows) - ((end, start, label) in rows)
    return edge if forwards >= 0 else edge.onto(1, 0, 2)


def _stated_graphs(survey: Survey) -> Iterator[Graph]:
    for fact in (fact for fact in survey.facts if fact not in survey.goals):
        places = range(len(fact.types))
        for start, end in itertools.combinations(places, 2):
            types = fact.types[start], fact.types[end]
            if (
                types[0] == types[1]
                and types[0] not in survey.measured
                and types not in survey.cells
            ):
                labels = [fact.onto(start, end, at) for at in places if at not in (start, end)]
                yield Graph(fact.onto(start, end)._replace(name=fact.name), labels)


def _composed_graphs(survey: Survey) -> Iterator[Graph]:
    """Two relations that lead to objects of another type and back, as keys do to boxes."""
    links = [
        link
        for fact in survey.facts
        if len(set(fact.types)) == 2 == len(fact.types) and not survey.numeric & set(fact.types)
        if fact not in survey.goals
        for link in (fact, fact.onto(1, 0)._replace(name=fact.name))
    ]
    for out, back in itertools.combinations(links, 2):
        if out.types == back.types[::-1] and out.name != back.name:
            head = survey.writer.name(
                f"{out.name}_{back.name}", out.types[:1] * 2 + out.types[1:], 2
            )
            body = f"{out('A', 'C')}, {back('C', 'B')}"
            step = survey.writer.define(head, body, meaning=body)
            survey.writer.declare_type(step)
            yield Graph(step.onto(0, 1)._replace(name=step.name), [step])


def _unions(survey: Survey, graphs: list[Graph]) -> Iterator[Graph]:
    """Of relations such as north and south."""
    fixed = [it.edge for it in graphs if it.edge in survey.facts and not survey.is_fluent(it.edge)]
    for types in dict.fromkeys(edge.types for edge in fixed):
        if len(parts := [edge for edge in fixed if edge.types == types]) > 1:
            head = survey.writer.name("_or_".join(it.name for it in parts), types)
            yield Graph(survey.writer.define(head, *(it("A", "B") for it in parts)), parts)


def lengths_of(survey: Survey, edge: Relation) -> list[Relation]:
    """What each step might cost, as (from, to, cost): by a number on the edge, or on its end."""
    writer, node, lengths = survey.writer, edge.types[0], []
    for fact in survey.facts:
        nodes = [place for place, kind in enumerate(fact.types) if kind == node]
        for cost in survey.costs_beside(fact, nodes) if len(nodes) in (1, 2) else []:
            paid = writer.positive(cost._replace(name=fact.name))
            ends = [("B",)] if len(nodes) == 1 else [("A", "B"), ("B", "A")]
            for own in ends:
                head = writer.name(f"step_{fact.name}", (node, node, cost.types[-1]))
                step = writer.define(head, f"{edge('A', 'B')}, {paid(*own, 'C')}", tabled=True)
                if writer.rows(step.onto(0, 1)) == writer.rows(edge):
                    lengths.append(step._replace(name=fact.name))
                    break
    return lengths
