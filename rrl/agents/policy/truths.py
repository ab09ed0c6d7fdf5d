"""Which candidate tests hold for which remembered actions, worked out once for all refits."""

from dataclasses import dataclass, field

import numpy as np

from rrl.agents.policy.experience import Lessons
from rrl.arrays import with_room
from rrl.compilation import Flags, Ints
from rrl.logic.facts import Situation, predicate_word, split
from rrl.logic.language import Language
from rrl.logic.refinement import Scope

MAX_BYTES = 2**29  # past this, the tables used least recently go


@dataclass(slots=True)
class _Table:
    truths: Flags
    line_of: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # by row number; 0: none
    lines: int = 1


class Truths:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._tables: dict[int, _Table] = {}  # by probe

    def take_up(self, lessons: Lessons) -> None:
        """From now on, rows are those of these lessons."""
        self._state_of = lessons.state_of
        self._situations = [state.situation for state in lessons.states]
        self._actions = [action for each in self._situations for action in split(each.actions)]
        firsts = np.array([state.first_row for state in lessons.states])
        places = np.arange(len(self._actions)) - np.searchsorted(self._state_of, self._state_of)
        self._numbers = firsts[self._state_of] + places

    def rows_of(self, scope: Scope) -> Ints:
        """The rows that start at a root."""
        schema = np.int64(predicate_word(scope.action.predicate)).tobytes()
        return np.flatnonzero([action.startswith(schema) for action in self._actions])

    def look_up(self, scope: Scope, rows: Ints) -> tuple[Flags, Ints]:
        """A table with a column for each candidate, and its line for each of some rising rows."""
        address, tests = self.language.probe(scope)
        table = self._tables.pop(address, None) or _Table(np.zeros((1, len(tests)), np.uint8))
        numbers = self._numbers[rows]
        table.line_of = with_room(table.line_of, int(numbers.max(initial=0)) + 1)
        if len(missing := rows[table.line_of[numbers] == 0]):
            start, table.lines = table.lines, table.lines + len(missing)
            table.truths = with_room(table.truths, table.lines)
            table.truths[start : table.lines] = self.language.truths(scope, self._only(missing))
            table.line_of[self._numbers[missing]] = np.arange(start, table.lines)
            self._make_room(table.truths.nbytes + table.line_of.nbytes)
        self._tables[address] = table
        return table.truths, table.line_of[numbers]

    def _only(self, rows: Ints) -> list[Situation]:
        chosen: dict[int, list[bytes]] = {}
        for row, state in zip(rows.tolist(), self._state_of[rows].tolist(), strict=True):
            chosen.setdefault(state, []).append(self._actions[row])
        return [
            self._situations[state]._replace(actions=b"".join(actions), choices=len(actions))
            for state, actions in chosen.items()
        ]

    def _make_room(self, needed: int) -> None:
        sizes = {key: it.truths.nbytes + it.line_of.nbytes for key, it in self._tables.items()}
        excess = sum(sizes.values()) + needed - MAX_BYTES
        for key, size in sizes.items():
            if excess > 0:
                del self._tables[key]
                excess -= size
