"""Compiles queries against background rules, and runs the machine on states."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NewType

import numpy as np

from rrl.errors import InputError
from rrl.logic import machine
from rrl.logic.compiler import NOTHING, Compiler, address_of
from rrl.logic.facts import (
    ELEMENT,
    ELEMENT_AT,
    END,
    elements,
    pack,
    predicate_of,
    predicate_word,
    split,
)
from rrl.logic.goals import Goal, Lookup, unconnected_parts, variables_of
from rrl.logic.image import MAX_FACT_WORDS, Image
from rrl.logic.packs import Pack, PackCompiler
from rrl.logic.rules import Rules
from rrl.logic.terms import Term, Var, show_predicate, variables, write

Query = NewType("Query", int)


class Engine:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.image = Image(rules)
        self._background = pack(rules.facts)
        self._cells: dict[Var, int] = {}
        self._static = b""
        self._out = np.empty(1024, np.int64)

    def cell(self, variable: Var) -> int:
        """Where a variable lies that several pieces of code share."""
        if variable not in self._cells:
            self._cells[variable] = self.image.add([0])
        return self._cells[variable]

    def compile(
        self,
        goal: Term,
        inputs: Sequence[Var] = (),
        output: Term | None = None,
        where: str = "query",
    ) -> Query:
        """A query for `answers`, which gives an instance of `output` for each solution."""
        output = output or Term("true")
        goals = self.rules.unfold(goal, inputs, where)
        for variable in variables(output):
            if variable not in inputs and variable not in variables_of(goals):
                raise InputError(f"{where}: nothing in {goal} gives {write(variable)} a value")
        entry, redo = self.compile_goals(goals, inputs, variables(output))
        cells = [self.cell(variable) for variable in inputs]
        cells.append(self.image.constant(predicate_word(output.predicate)))
        constant = Compiler(self.image).cell
        cells += [self.cell(arg) if isinstance(arg, Var) else constant(arg) for arg in output.args]
        return Query(self.image.add([entry, redo, len(inputs), 1 + len(output.args), *cells]))

    def compile_goals(
        self, goals: Sequence[Goal], inputs: Sequence[Var], outputs: Sequence[Var] = ()
    ) -> tuple[int, int]:
        """The addresses that give the first solution of some goals, and each later one."""
        compiler = self._compiler([*inputs, *outputs])
        redo = compiler.conjunction(goals, frozenset(inputs), frozenset(outputs), machine.FAIL)
        return self._finish(compiler), address_of(redo)

    def compile_pack(self, tests: Sequence[list[Goal]], inputs: Iterable[Var]) -> Pack:
        pack = PackCompiler(self.image, self._shared(inputs)).pack(tests)
        self._compile_tables()
        return pack

    def compile_test(
        self, goals: Sequence[Goal], of_state: Sequence[Var], of_action: Sequence[Var]
    ) -> int:
        """The address of a yes-or-no test. Joins that leave out some of the action's variables are
        not solved again for the next action unless the others change."""
        bound = frozenset([*of_state, *of_action])
        compiler = self._compiler([*of_state, *of_action])
        plain, kept = [], []
        for part in unconnected_parts(goals, bound):
            keys = [variable for variable in of_action if variable in variables_of(part)]
            if len(keys) < len(of_action) and sum(isinstance(g, Lookup) for g in part) > 1:
                kept.append((part, keys))
            else:
                plain += part
        compiler.conjunction(plain, bound, NOTHING, machine.FAIL)
        for part, keys in kept:
            compiler.remembered(part, bound, keys)
        return self._finish(compiler)

    def compile_bindings(self, goals: Sequence[Term], otherwise: str) -> int:
        """The address of code that binds each goal's variables to its first solution, if any."""
        compiler = self._compiler(variables(*goals))
        for goal in goals:
            compiler.optional(self.rules.unfold(goal, (), "root"), variables(goal), otherwise)
        return self._finish(compiler)

    def _shared(self, shared: Iterable[Var]) -> dict[Var, int]:
        return {variable: self.cell(variable) for variable in shared}

    def _compiler(self, shared: Iterable[Var]) -> Compiler:
        return Compiler(self.image, self._shared(shared))

    def _finish(self, compiler: Compiler) -> int:
        compiler.emit(machine.SUCCEED)
        entry = compiler.finish()
        self._compile_tables()
        return entry

    def _compile_tables(self) -> None:
        """Compiles the rules of each table that new code asks for."""
        image = self.image
        while image.underived:
            cycle = self.rules.derived_with(image.underived[-1])
            derivation = Compiler(image).derivation(cycle)
            for predicate in cycle:
                image.memory[image.relation(predicate) + machine.DERIVE] = derivation
                image.underived.remove(predicate)
            if not image.underived:
                image.spread_change()

    def answers(
        self, queries: Sequence[Query], facts: bytes, static: bytes = b"", inputs: bytes = b""
    ) -> list[bytes]:
        """Each query's packed answers in one state. The arguments of `inputs` bind its inputs."""
        words, addresses = facts + END + inputs, np.array(queries, np.int64)
        while len(self._out) < len(queries) or not self.run(
            machine.answer, static, words, addresses, self._out
        ):
            if len(self._out) >= MAX_FACT_WORDS:
                raise InputError(f"a query's answers pass the limit of {MAX_FACT_WORDS >> 17} MB")
            self._out = np.empty(4 * len(self._out), np.int64)
        ends = self._out[: len(queries)].tolist()
        starts = [len(queries), *ends]
        return [self._out[start:end].tobytes() for start, end in zip(starts, ends, strict=False)]

    def answers_fit(
        self, queries: Sequence[Query], facts: bytes, static: bytes, words: int
    ) -> bool:
        """Whether the packed answers take at most so many words. It stops when they take more."""
        out = np.empty(len(queries) + words, np.int64)
        return self.run(machine.answer, static, facts + END, np.array(queries, np.int64), out)

    def run(self, kernel: Callable[..., int], static: bytes, words: bytes, *arguments: Any) -> bool:
        """Calls one of the machine's kernels until it has room. False if its output has none."""
        image = self.image
        if ELEMENT in image.relations or ELEMENT_AT in image.relations:
            static += elements()
        while True:
            status = machine.OK
            if not image.holds_facts or static != self._static:
                status = self._load(static)
            if status == machine.OK:
                packed = np.frombuffer(words, np.int64)
                status = kernel(image.memory, image.relation_of, packed, *arguments)
                if status == machine.OK:
                    return True
            image.holds_facts = False
            if status == machine.OUTPUT_FULL:
                return False
            self._recover(status)

    def _load(self, static: bytes) -> int:
        self._static, self.image.holds_facts = static, True
        facts = self._background + static
        if self._background and static:
            facts = b"".join(dict.fromkeys(split(facts)))
        words = np.frombuffer(facts, np.int64)
        return machine.load_static(self.image.memory, self.image.relation_of, words)

    def _recover(self, status: int) -> None:
        predicate = predicate_of(int(self.image.memory[machine.CULPRIT]))
        culprit = show_predicate(predicate)
        self.image.spread_change()  # a later fault may have hidden that status
        if status == machine.NEWLY_CHANGING:
            return
        if status == machine.OUT_OF_MEMORY:
            self.image.grow()
        elif status == machine.DEFINED_BY_RULES and predicate not in self.rules.clauses:
            raise InputError(f"{culprit} is Prolog's; if it is yours, add `:- dynamic {culprit}.`")
        elif status == machine.DEFINED_BY_RULES and predicate in self.rules.distances:
            raise InputError(f"{culprit} is a `min` table, so a state can have no facts of it")
        elif status == machine.DEFINED_BY_RULES:
            raise InputError(
                f"{culprit} has both facts and rules; to allow that, add `:- table {culprit}.`"
            )
        elif status == machine.NO_SUCH_ACTION:
            if culprit == "example/0":
                raise InputError("the bias declares actions, so each example needs one")
            raise InputError(f"the bias has no `action(...)` line for the action {culprit}")
        else:
            raise InputError(
                f"a query passed the limit of {machine.MAX_STEPS:,} steps in one state"
                f"{self.image.largest_table() or '; does a mode join many unrelated variables?'}"
            )
