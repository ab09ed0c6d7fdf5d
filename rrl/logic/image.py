"""The machine's memory as Python builds it: code, cells, relations and indexes."""

from collections.abc import Sequence

import numpy as np

from rrl.errors import InputError
from rrl.logic import machine
from rrl.logic.facts import ELEMENT, ELEMENT_AT, ThisProcess, predicate_word
from rrl.logic.rules import Rules
from rrl.logic.terms import Predicate, show_predicate

MAX_FACT_WORDS = 2**26  # half a gigabyte: about ten million facts in one state


class Image:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._process = rules, ThisProcess()
        self.size = machine.REGISTERS
        self.memory = np.zeros(2**15, np.int64)
        self.memory[machine.ARENA], self.memory[machine.ONE] = 2**14, 1
        self.relations: dict[Predicate, int] = {}
        self.relation_of = np.zeros(0, np.int64)  # by predicate number; -1 if it takes no facts
        self.underived: list[Predicate] = []  # tables whose rules are yet to be compiled
        self.holds_facts = False
        self._constants: dict[int, int] = {}
        self._indexes: dict[tuple[int, tuple[int, ...]], int] = {}
        for predicate in rules.closed:
            self._send_facts(predicate, -1)

    def add(self, words: Sequence[int]) -> int:
        """Places some words for good, and returns their address."""
        start, end = self.size, self.size + len(words)
        if end > self.memory[machine.ARENA]:
            self._resize(2 * end, self._fact_words)
        self.memory[start:end] = words
        self.size = end
        return start

    def constant(self, word: int) -> int:
        if word not in self._constants:
            self._constants[word] = self.add([word])
        return self._constants[word]

    def relation(self, predicate: Predicate) -> int:
        if predicate not in self.relations:
            relation = self.relations[predicate] = self.add([0] * machine.RELATION_WORDS)
            self.memory[relation + machine.NEXT_RELATION] = self.memory[machine.RELATIONS]
            self.memory[machine.RELATIONS] = relation
            self.holds_facts = False
            if predicate not in self.rules.closed:
                self._send_facts(predicate, relation)
            if predicate in (ELEMENT, ELEMENT_AT):
                for reserved in self.rules.built_in:
                    self._send_facts(reserved, -1)
            if self.rules.is_derived(predicate):
                self.underived.append(predicate)
        return self.relations[predicate]

    def index(self, relation: int, keys: tuple[int, ...]) -> int:
        if keys and (relation, keys) not in self._indexes:
            self._indexes[relation, keys] = self.add([0] * machine.INDEX_WORDS)
        return self._indexes.get((relation, keys), 0)

    def spread_change(self) -> None:
        """Marks the tables that depend on a changing relation; the others outlast a state."""
        flags = {predicate: at + machine.CHANGING for predicate, at in self.relations.items()}
        changing = self.rules.depending_on(it for it, flag in flags.items() if self.memory[flag])
        for predicate in changing.intersection(flags):
            self.memory[flags[predicate]] = 1

    def grow(self) -> None:
        """Makes room for more facts."""
        if self._fact_words >= MAX_FACT_WORDS:
            raise InputError(
                f"the facts of one state, given and derived, pass the limit of "
                f"{MAX_FACT_WORDS >> 17} MB{self.largest_table()}"
            )
        self._resize(int(self.memory[machine.ARENA]), 4 * self._fact_words)

    def largest_table(self) -> str:
        """Ends a message about a limit with the likely cause."""
        rows = {p: int(self.memory[at + machine.COUNT]) for p, at in self.relations.items()}
        for table in filter(self.rules.is_weighted, rows):
            if rows[table] and self.memory[machine.STATUS] == machine.TOO_SLOW:
                where = self.rules.clauses[table][-1].where
                return f"; has {show_predicate(table)} ({where}) a cycle of negative length?"
        largest = max(rows, key=rows.__getitem__, default=None)
        if largest is None or not self.rules.is_derived(largest):
            return ""
        return (
            f"; {show_predicate(largest)} ({self.rules.clauses[largest][-1].where}) had "
            f"{rows[largest]:,} answers by then: does a recursive rule never end?"
        )

    @property
    def _fact_words(self) -> int:
        return len(self.memory) - int(self.memory[machine.ARENA])

    def _resize(self, code_words: int, fact_words: int) -> None:
        old, self.memory = self.memory, np.zeros(code_words + fact_words, np.int64)
        self.memory[: self.size] = old[: self.size]
        self.memory[machine.ARENA] = code_words
        self.holds_facts = False

    def _send_facts(self, predicate: Predicate, relation: int) -> None:
        number = predicate_word(predicate) >> machine.ARITY_BITS
        if number >= len(self.relation_of):
            self.relation_of = np.pad(self.relation_of, (0, 2 * number - len(self.relation_of)))
        self.relation_of[number] = relation
