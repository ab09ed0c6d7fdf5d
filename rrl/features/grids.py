"""Moves by coordinates: where each action takes the agent, and what lies there or that way."""

import itertools
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator

from rrl.features.relations import Relation, is_single, letters
from rrl.features.survey import Survey
from rrl.features.writer import one_of
from rrl.logic.facts import unpack
from rrl.logic.terms import Term, Value, write

MAX_THINGS = 8
MAX_DETOURS = 8
AGREEMENT = 0.6  # the share of an action's moves that must be alike; the rest may be slips

Step = tuple[int, ...]


def offer_grids(survey: Survey) -> None:
    for single in survey.movers:
        whole = survey.numeric - survey.measured
        places = [place for place, kind in enumerate(single.types) if kind in whole]
        if 1 <= len(places) <= 3 and (steps := _steps(survey, single.onto(*places))):
            survey.cells.add(single.onto(*places).types)
            _Grid(survey, single.onto(*places), steps).offer()


def _steps(survey: Survey, position: Relation) -> dict[Term, Step]:
    """How each action shifts a position, if some go opposite ways."""
    seen: dict[Term, Counter[Step]] = defaultdict(Counter)
    ends = zip(
        survey.samples, *survey.writer.rows(position), survey.rows_after(position), strict=True
    )
    for sample, before, after in ends:
        if sample.following and after and len((taken := unpack(sample.action)[0]).args) <= 1:
            seen[taken][tuple(map(operator.sub, min(after), min(before)))] += 1
    steps, still = {}, (0,) * len(position.types)
    for taken, counts in sorted(seen.items(), key=lambda pair: str(pair[0])):
        del counts[still]
        step, count = counts.most_common(1)[0] if counts else (still, 0)
        if count >= AGREEMENT * counts.total() and max(map(abs, step)) <= 2:
            steps[taken] = step
    moving = {step for step in steps.values() if any(step)}
    return steps if len(moving) > 1 and len(steps) > AGREEMENT * len(seen) else {}


class _Grid:
    """Tests take a move: the label of an action like go(north), or the name of one like north."""

    def __init__(self, survey: Survey, position: Relation, steps: dict[Term, Step]) -> None:
        self.survey, self.writer, self.position = survey, survey.writer, position
        self.here, self.there, self.other = (letters(len(position.types), it) for it in "123")
        moving = {action.predicate for action, step in steps.items() if any(step)}
        labelled = [it for it in survey.actions if it.types and it.literal.predicate in moving]
        self.move_type = labelled[0].types[0] if labelled else "move"
        self.steps: dict[Value, Step] = {
            action.args[0] if labelled else action.name: step
            for action, step in steps.items()
            if (action.args and action.predicate in moving) or not (labelled or action.args)
        }
        self.moves = "+Move" if labelled else one_of(self.steps)
        self.shift = self.writer.name("shift", (self.move_type, *position.types))
        rows = (self.shift(write(move), *map(str, step)) for move, step in self.steps.items())
        self.writer.define_by(self.shift, *(f"{row}." for row in rows))
        self.ahead = f"{position(*self.here)}, {self._shifted('A', self.here, self.there)}"

    def _shifted(self, move: str, start: list[str], end: list[str], sign: str = "+") -> str:
        sums = (f"{new} is {old} {sign} By{old}" for old, new in zip(start, end, strict=True))
        return ", ".join([self.shift(move, *(f"By{old}" for old in start)), *sums])

    def offer(self) -> None:
        things = self.writer.distinct(list(self._things()), besides=[self.position])[:MAX_THINGS]
        tests = [test for thing in things for test in self._tests(thing)]
        several = [
            it
            for it, rows in zip(things, self.writer.rows(*things), strict=True)
            if not is_single(rows)
        ]
        if len(self.here) > 1 and several:
            inside = self._bounds([self.position, *things])
            pairs = [pair for pair in itertools.product(things, several) if pair[0] != pair[1]]
            pairs.sort(key=lambda pair: pair[0] in several)
            tests += [self._detour(*pair, inside) for pair in pairs[:MAX_DETOURS]]
        for test in self.writer.distinct(tests):
            self.writer.declare_type(test)
            self.writer.mode(test(self.moves), test)

    def _things(self) -> Iterator[Relation]:
        """Whatever else has coordinates."""
        count, numeric = len(self.here), self.survey.numeric - self.survey.measured
        for relation in self.survey.views + self.survey.derived:
            places = [place for place, kind in enumerate(relation.types) if kind in numeric]
            for first in range(0, len(places) - count + 1, count):
                yield relation.onto(*places[first : first + count])

    def _test(self, name: str, body: str, meaning: str, size: int = 1) -> Relation:
        head = self.writer.name(name, (self.move_type,), size)
        return self.writer.define(head, f"{self.ahead}, {body}", meaning=f"the move A {meaning}")

    def _tests(self, thing: Relation) -> Iterator[Relation]:
        def gap(one: list[str], other: list[str]) -> str:
            return " + ".join(f"abs({a} - {b})" for a, b in zip(one, other, strict=True))

        yield self._test(f"enters_{thing.name}", thing(*self.there), f"ends on some {thing.name}")
        rival = letters(len(self.here), "4")
        nearer = f"{thing(*rival)}, {gap(self.here, rival)} =< {gap(self.there, self.other)}"
        body = f"{thing(*self.other)}, {gap(self.there, self.other)} < {gap(self.here, self.other)}"
        yield self._test(
            f"nears_{thing.name}",
            f"{body}, \\+ ({nearer})",
            f"gets nearer to the nearest {thing.name}",
        )
        if len(self.here) > 1:  # what moves may be about to get there
            for move, step in self.steps.items():
                if any(step):
                    beyond = self._shifted(write(move), self.there, self.other)
                    body = f"{beyond}, {thing(*self.other)}"
                    meaning = f"ends where {write(move)} leads to some {thing.name}"
                    yield self._test(f"ends_with_{thing.name}_{move}", body, meaning, 2)

    def _bounds(self, things: list[Relation]) -> str:
        """A goal that keeps the cell A, B… within the box around all that has coordinates."""
        checks = []
        for axis, name in enumerate(letters(len(self.here))):
            kind = self.position.types[axis : axis + 1]
            used = self.writer.name(f"coordinate_{axis + 1}", kind)
            self.writer.define(used, *(it.onto(axis)("A") for it in things), tabled=True)
            ends = self.writer.name(f"range_{axis + 1}", kind * 2)
            lowest = f"{used('A')}, \\+ ({used('C')}, C < A)"
            highest = f"{used('B')}, \\+ ({used('D')}, D > B)"
            self.writer.define(ends, f"{lowest}, {highest}", tabled=True)
            low, high = f"Low{name}", f"High{name}"
            checks.append(f"{ends(low, high)}, {low} =< {name}, {name} =< {high}")
        return ", ".join(checks)

    def _detour(self, target: Relation, obstacle: Relation, inside: str) -> Relation:
        own, nearer = letters(len(self.here)), letters(len(self.here), "0")
        name = f"{target.name}_avoiding_{obstacle.name}"
        head = self.writer.name(f"steps_to_{name}", (*self.position.types, "steps"))
        step = f"{self._shifted('_', nearer, own, '-')}, {inside}, \\+ {obstacle(*own)}"
        distance = self.writer.distances(head, target(*own), step)
        body = f"{distance(*self.here, 'N')}, {distance(*self.there, 'M')}, M < N"
        meaning = f"begins a shortest way to some {target.name} that avoids each {obstacle.name}"
        return self._test(f"nears_{name}", body, meaning, 2)
