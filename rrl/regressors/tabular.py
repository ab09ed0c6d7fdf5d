"""The baseline that does not generalise: one value for each state and action."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from rrl.compilation import Floats
from rrl.errors import InputError
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation, pack, pack_fact, split, unpack
from rrl.regressors.base import Regressor
from rrl.settings import Settings

_STATES_SHOWN = 50

_State = tuple[bytes, bytes]  # its facts, and its static facts
_Entry = tuple[float, int]  # a value, and how many targets it has had


class TabularSettings(Settings):
    type: str = "tabular"
    step_size: float = Field(0.3, ge=0, le=1)  # the least; until then, a value is its targets' mean
    initial: float = 0.0  # of what it has never met
    max_states: int = Field(500_000, ge=1)  # past this, the oldest is forgotten


class _SavedState(Settings):
    facts: list[str]
    static: int = Field(ge=0)
    values: dict[str, _Entry]


class _SavedTable(Settings):
    statics: list[list[str]]
    states: list[_SavedState]


@lru_cache(maxsize=4096)
def _in_order(facts: bytes) -> bytes:
    """A state is a set, so the order of its facts must not matter."""
    return b"".join(sorted(split(facts)))


def _texts(packed: bytes) -> list[str]:
    return sorted(map(str, unpack(packed)))


class Tabular(Regressor):
    Settings: ClassVar[type[Settings]] = TabularSettings
    needs_bias = False

    def _start(self) -> None:
        self._table: dict[_State, dict[bytes, _Entry]] = {}
        self._statics: set[bytes] = set()

    def _state(self, situation: Situation) -> _State:
        if not situation.static:  # a user's example has its static facts among the others
            for static in self._statics:
                facts, shared = set(split(situation.facts)), set(split(static))
                if (
                    shared <= facts
                    and (found := (b"".join(sorted(facts - shared)), static)) in self._table
                ):
                    return found
        return _in_order(situation.facts), _in_order(situation.static)

    def _row(self, state: _State) -> dict[bytes, _Entry]:
        if state not in self._table:
            if len(self._table) >= self.settings.max_states:
                self._table = dict(list(self._table.items())[1 + len(self._table) // 10 :])
            if state[1]:
                self._statics.add(state[1])
        return self._table.setdefault(state, {})

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        for example, target in zip(examples, targets.tolist(), strict=True):
            row = self._row(self._state(example))
            value, count = row.get(example.actions, (0.0, 0))
            step = max(1 / (count + 1), self.settings.step_size)
            row[example.actions] = value + step * (target - value), count + 1

    def predict(self, situations: Sequence[Situation]) -> Floats:
        unknown, values = (self.settings.initial, 0), []
        for situation in situations:
            row = self._table.get(self._state(situation), {})
            values += [row.get(action, unknown)[0] for action in split(situation.actions)]
        return np.array(values, np.float64)

    def size(self) -> ModelSize:
        return ModelSize(stored_examples=sum(map(len, self._table.values())))

    def show(self, format: Format = "text") -> str:
        if format != "text":
            raise InputError("a table has no tree, and shows only as text")
        rows = sorted(self._table.items(), key=lambda row: -sum(n for _, n in row[1].values()))
        lines = [f"A table of {len(rows):,} states. Those met most often:"]
        for (facts, _), row in rows[:_STATES_SHOWN]:
            lines.append(", ".join(_texts(facts)))
            lines += [f"    {_texts(action)[0]}: {value:.4g}" for action, (value, _) in row.items()]
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        statics: dict[bytes, int] = {}
        states = [
            _SavedState(
                facts=_texts(facts),
                static=statics.setdefault(static, len(statics)),
                values={_texts(action)[0]: entry for action, entry in row.items()},
            )
            for (facts, static), row in self._table.items()
        ]
        return _SavedTable(statics=list(map(_texts, statics)), states=states).model_dump(
            mode="json"
        )

    def restore(self, saved: Any) -> None:
        table = _SavedTable.model_validate(saved)
        statics = [_in_order(pack(static)) for static in table.statics]
        for state in table.states:
            if state.static >= len(statics) or any(n < 0 for _, n in state.values.values()):
                raise ValueError("a state of the table is out of range")
            row = self._row((_in_order(pack(state.facts)), statics[state.static]))
            row.update((pack_fact(action), entry) for action, entry in state.values.items())
