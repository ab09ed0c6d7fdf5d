"""Turns goals into the machine's code.

Each method that emits a goal takes `fail`, where to go if it has no solution, and returns `redo`,
where to go for its next one. For a goal with at most one solution the two are the same.
"""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from rrl.errors import InputError
from rrl.logic import machine
from rrl.logic.facts import constant_word
from rrl.logic.goals import (
    Choice,
    Comparison,
    Count,
    Goal,
    Lookup,
    Negation,
    next_goal,
    smallest_parts_first,
    variables_of,
)
from rrl.logic.image import Image
from rrl.logic.rules import Rule
from rrl.logic.syntax import ARITHMETIC
from rrl.logic.terms import Predicate, Term, Value, Var, show_predicate, variables

MAX_LINKED_GOALS = 200

_OPERATIONS = {
    "+": machine.ADD,
    "-": machine.SUBTRACT,
    "*": machine.MULTIPLY,
    "/": machine.DIVIDE,
    "//": machine.QUOTIENT,
    "mod": machine.MODULO,
    "min": machine.MINIMUM,
    "max": machine.MAXIMUM,
}
_TESTS = (
    dict.fromkeys(("=", "==", "=:=", "is"), machine.SAME)
    | dict.fromkeys(("\\=", "\\==", "=\\="), machine.DIFFERENT)
    | dict.fromkeys(("<", ">"), machine.LESS)
    | dict.fromkeys(("=<", ">="), machine.AT_MOST)
)
NOTHING: frozenset[Var] = frozenset()


class Label:
    __slots__ = ("address",)
    address: int


type Address = Label | int


class _Step(NamedTuple):
    """What follows from each new row of a table: rules, and the rest of their bodies."""

    row: Term
    bodies: list[tuple[Rule, list[Goal]]]


class Compiler:
    """Compiles one piece of code. Variables in `shared` keep their cells from piece to piece."""

    def __init__(self, image: Image, shared: Mapping[Var, int] | None = None) -> None:
        self.image = image
        self.cells = dict(shared or {})
        self.code: list[Address] = []
        self.labels: list[Label] = []

    def emit(self, *words: Address) -> None:
        self.code += words

    def here(self, label: Label | None = None, offset: int = 0) -> Label:
        label = label or Label()
        label.address = len(self.code) + offset
        self.labels.append(label)
        return label

    def finish(self) -> int:
        """Places the code, and returns its address."""
        for label in self.labels:
            label.address += self.image.size
        return self.image.add([address_of(word) for word in self.code])

    def cell(self, value: Value) -> int:
        if not isinstance(value, Var):
            return self.image.constant(constant_word(value))
        if value not in self.cells:
            self.cells[value] = self.image.add([0])
        return self.cells[value]

    def conjunction(
        self, goals: Sequence[Goal], bound: Set[Var], wanted: Set[Var], fail: Address
    ) -> Address:
        """Parts that bind nothing wanted go first, and are solved only once."""
        if not goals:
            return fail
        parts = smallest_parts_first(goals, bound)
        outputs = [(variables_of(part) - bound) & wanted for part in parts]
        for part, output in sorted(zip(parts, outputs, strict=True), key=lambda it: bool(it[1])):
            redo = self._connected(part, bound, output, fail)
            fail = redo if output else fail
        return fail

    def _connected(
        self, goals: list[Goal], bound: Set[Var], wanted: Set[Var], fail: Address
    ) -> Address:
        goal = next_goal(goals, bound, wanted)
        if goal is None:
            raise InputError(
                f"{goals[0].where}: cannot run {goals[0].term}, as nothing gives all of its "
                "variables a value"
            )
        if len(goals) > MAX_LINKED_GOALS:
            raise InputError(f"{goal.where}: more than {MAX_LINKED_GOALS} goals share variables")
        rest = [other for other in goals if other is not goal]
        redo = self.goal(goal, bound, wanted | variables_of(rest), fail)
        return self.conjunction(rest, bound | goal.variables, wanted, redo)

    def goal(self, goal: Goal, bound: Set[Var], wanted: Set[Var], fail: Address) -> Address:
        redo = fail
        if isinstance(goal, Lookup):
            redo = self._lookup(goal.term, bound, wanted, fail)
        elif isinstance(goal, Choice):
            redo = self._choice(goal, bound, goal.variables & wanted - bound, fail)
        elif isinstance(goal, Comparison):
            self._comparison(goal, bound, fail)
        elif isinstance(goal, Negation):
            absent = Label()
            self.conjunction(goal.goals, bound, NOTHING, absent)
            self.emit(machine.JUMP, fail)
            self.here(absent)
        else:
            self._count(goal, bound, fail)
        return redo if goal.variables & wanted - bound else fail

    def _lookup(
        self, term: Term, bound: Set[Var], wanted: Set[Var], fail: Address, scan: bool = True
    ) -> Label:
        keys: dict[int, int] = {}
        outputs: dict[int, int] = {}
        repeats = []
        for place, arg in enumerate(term.args):
            if not isinstance(arg, Var) or arg in bound:
                keys[2 + place] = self.cell(arg)
            elif arg in term.args[:place]:
                outputs[2 + place] = self.image.add([0])
                repeats.append((outputs[2 + place], self.cell(arg)))
            elif arg in wanted or arg in term.args[place + 1 :]:
                outputs[2 + place] = self.cell(arg)
        if scan:
            relation = self.image.relation(term.predicate)
            self.emit(machine.SCAN, relation, self.image.index(relation, tuple(keys)))
        redo = self.here()
        self.emit(machine.NEXT, fail, 0, len(keys), len(outputs))
        for offset, cell in (*keys.items(), *outputs.items()):
            self.emit(offset, cell)
        for pair in repeats:
            self.emit(machine.SAME, redo, *pair)
        return redo

    def _choice(self, goal: Choice, bound: Set[Var], wanted: Set[Var], fail: Address) -> Address:
        gate = self.image.add([0])  # holds the redo address of the branch that succeeded
        done = Label()
        for branch in goal.branches:
            following, literal = Label(), Label()
            redo = self.conjunction(branch, bound, wanted, following)
            if wanted:
                self.emit(machine.MOVE, gate, literal)
            self.emit(machine.JUMP, done)
            self.here(literal)
            self.emit(redo)
            self.here(following)
        self.emit(machine.JUMP, fail)
        redo = self.here()
        self.emit(machine.JUMP_VIA, gate)
        self.here(done)
        return redo

    def _comparison(self, goal: Comparison, bound: Set[Var], fail: Address) -> None:
        name, (left, right) = goal.term
        if name in (">", ">=") or (name == "=" and isinstance(right, Var) and right not in bound):
            left, right = right, left
        if name in ARITHMETIC:
            source = self._expression(right, fail, goal.where)
            target = self.cell(left) if name == "is" else self._expression(left, fail, goal.where)
            if _TESTS[name] in (machine.SAME, machine.DIFFERENT):  # these would accept symbols
                for operand in (right,) if name == "is" else (left, right):
                    if isinstance(operand, Var):
                        self.emit(machine.AT_MOST, fail, self.cell(operand), self.cell(operand))
        else:
            source, target = self.cell(right), self.cell(left)
        if isinstance(left, Var) and left not in bound:
            self.emit(machine.MOVE, target, source)
        else:
            self.emit(_TESTS[name], fail, target, source)

    def _expression(self, value: Value, fail: Address, where: str) -> int:
        if isinstance(value, str):
            raise InputError(f"{where}: {value} is not a number")
        if not isinstance(value, Term):
            return self.cell(value if isinstance(value, Var) else float(value))
        if value.predicate == ("abs", 1):
            value = Term("max", (value.args[0], Term("-", value.args)))
        elif value.predicate in (("-", 1), ("+", 1)):
            value = Term(value.name, (0, *value.args))
        if value.name not in _OPERATIONS or len(value.args) != 2:
            raise InputError(f"{where}: the function {show_predicate(value.predicate)} is unknown")
        operands = [self._expression(arg, fail, where) for arg in value.args]
        result = self.image.add([0])
        self.emit(_OPERATIONS[value.name], fail, *operands, result)
        return result

    def _count(self, goal: Count, bound: Set[Var], fail: Address) -> None:
        total, done = self.image.add([0]), Label()
        self.emit(machine.MOVE, total, self.cell(0))
        redo = self.conjunction(goal.goals, bound, goal.counted, done)
        self.emit(machine.ADD, redo, total, self.cell(goal.amount), total, machine.JUMP, redo)
        self.here(done)
        if goal.result in bound:
            self.emit(machine.SAME, fail, self.cell(goal.result), total)
        else:
            self.emit(machine.MOVE, self.cell(goal.result), total)

    def remembered(self, goals: list[Goal], bound: Set[Var], keys: Sequence[Var]) -> None:
        """A test whose outcome is kept for as long as the state and the `keys` stay the same."""
        pairs = [(self.image.add([0]), cell) for cell in (machine.EPOCH, *map(self.cell, keys))]
        outcome = self.image.add([0])
        changed, done = Label(), Label()
        for pair in pairs:
            self.emit(machine.SAME, changed, *pair)
        self.emit(machine.SAME, machine.FAIL, outcome, machine.ONE, machine.JUMP, done)
        self.here(changed)
        for pair in pairs:
            self.emit(machine.MOVE, *pair)
        self.emit(machine.MOVE, outcome, self.cell(0))
        self.conjunction(goals, bound, NOTHING, machine.FAIL)
        self.emit(machine.MOVE, outcome, machine.ONE)
        self.here(done)

    def optional(self, goals: list[Goal], outputs: Sequence[Var], otherwise: Value) -> None:
        missing, done = Label(), Label()
        self.conjunction(goals, NOTHING, frozenset(outputs), missing)
        self.emit(machine.JUMP, done)
        self.here(missing)
        for variable in outputs:
            self.emit(machine.MOVE, self.cell(variable), self.cell(otherwise))
        self.here(done)

    def derivation(self, cycle: Sequence[Predicate]) -> int:
        """Code that fills the tables of mutually recursive predicates, semi-naively: each new row
        is joined once with all the rows so far, until a round adds none."""
        caller = self.here()
        self.emit(0)
        for predicate in cycle:
            self.emit(machine.MOVE, self.image.relation(predicate) + machine.PENDING, self.cell(0))
        steps: list[_Step] = []
        rules = self.image.rules
        for rule in (rule for predicate in cycle for rule in rules.clauses[predicate]):
            if rule.is_fact and rule.head.predicate not in rules.closed:
                continue  # loaded with the static facts
            body = rules.unfold(rule.body, (), rule.where, variables(rule.head))
            for goals in _alternatives(body, cycle):
                calls = [goal for goal in goals if _calls(goal, cycle)]
                for call in calls:
                    assert isinstance(call, Lookup)
                    steps.append(_Step(call.term, [(rule, [g for g in goals if g is not call])]))
                if not calls:
                    done = Label()
                    self._derive(rule, goals, NOTHING, done)
                    self.here(done)
        self._rounds([_as_one_step(steps)] if steps and cycle[0] in rules.distances else steps)
        self.emit(machine.JUMP_VIA, caller)
        return self.finish() + 1

    def _rounds(self, steps: Sequence[_Step]) -> None:
        cursors, from_the_top = [Label() for _ in steps], self.here()
        for step, cursor in zip(steps, cursors, strict=True):
            first = self.image.relation(step.row.predicate) + machine.FIRST
            self.emit(machine.MOVE, cursor, self.image.constant(first))
        inserted = self.image.add([0])
        round_start = self.here()
        self.emit(machine.MOVE, inserted, machine.INSERTED)
        for step, cursor in zip(steps, cursors, strict=True):
            bound, done = frozenset(variables(step.row)), Label()
            self.here(cursor, offset=2)
            next_row = self._lookup(step.row, NOTHING, bound, done, scan=False)
            for rule, goals in step.bodies[:-1]:
                exhausted = Label()
                self._derive(rule, goals, bound, exhausted)
                self.here(exhausted)
            self._derive(*step.bodies[-1], bound, next_row)
            self.here(done)
        if any(self.image.rules.is_weighted(step.row.predicate) for step in steps):
            round_start = from_the_top  # an old row may have been lowered
        self.emit(machine.SAME, round_start, inserted, machine.INSERTED)

    def _derive(self, rule: Rule, goals: list[Goal], bound: Set[Var], fail: Address) -> None:
        head = frozenset(variables(rule.head))
        nested = any(isinstance(arg, Term) and variables(arg) for arg in rule.head.args)
        if nested or not head <= bound | variables_of(goals):
            raise InputError(
                f"{rule.where}: cannot list the answers of {rule.head}, as a recursive, tabled or "
                "counted rule must give each argument a plain value"
            )
        redo, new = self.conjunction(goals, bound, head, fail), Label()
        known, rules, old = rule.head, self.image.rules, Var("old distance")
        if known.predicate in rules.distances:
            known = Term(known.name, (*known.args[:-1], old))
        is_weighted = rules.is_weighted(known.predicate)  # or else no row found earlier is longer
        found = self._lookup(known, head, {old} if is_weighted else NOTHING, new)
        if is_weighted:
            distance = self.cell(rule.head.args[-1])
            self.emit(machine.LESS, redo, distance, self.cell(old))
            self.emit(machine.REPLACE, found, 1 + len(known.args), distance)
        self.emit(machine.JUMP, redo)
        self.here(new)
        cells = [self.cell(arg) for arg in rule.head.args]
        self.emit(machine.INSERT, self.image.relation(rule.head.predicate), len(cells), *cells)
        self.emit(machine.JUMP, redo)


def address_of(word: Address) -> int:
    return word.address if isinstance(word, Label) else word


def _as_one_step(steps: Sequence[_Step]) -> _Step:
    """Tries every rule on one row before any on the next, which makes the order breadth-first."""
    name, arity = steps[0].row.predicate
    columns = tuple(Var(f"column {place}") for place in range(arity))
    bodies = []
    for row, ((rule, goals),) in steps:
        equations = [Term("=", pair) for pair in zip(row.args, columns, strict=True)]
        matching = [Comparison(it, frozenset(variables(it)), rule.where) for it in equations]
        bodies.append((rule, [*matching, *goals]))
    return _Step(Term(name, columns), bodies)


def _calls(goal: Goal, cycle: Sequence[Predicate]) -> bool:
    if isinstance(goal, Choice):
        return any(_calls(inner, cycle) for branch in goal.branches for inner in branch)
    return isinstance(goal, Lookup) and goal.term.predicate in cycle


def _alternatives(goals: list[Goal], cycle: Sequence[Predicate]) -> list[list[Goal]]:
    """Multiplies out the choices that hide a recursive call."""
    finished, pending = [], [goals]
    while pending:
        body = pending.pop()
        hiding = next((g for g in body if isinstance(g, Choice) and _calls(g, cycle)), None)
        if hiding is None:
            finished.append(body)
        elif len(finished) > MAX_LINKED_GOALS:
            raise InputError(f"{hiding.where}: more than {MAX_LINKED_GOALS} recursive alternatives")
        else:
            rest = [goal for goal in body if goal is not hiding]
            pending += [rest + branch for branch in hiding.branches[::-1]]
    return finished
