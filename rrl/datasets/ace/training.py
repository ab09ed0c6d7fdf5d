"""What the learners see of a training set: its labelled examples, and a bias."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random

from rrl.datasets.ace import dialect
from rrl.datasets.ace.forms import (
    head_of,
    listed,
    listing,
    literals,
    read_clauses,
)
from rrl.datasets.ace.leaks import Suspect, suspects
from rrl.datasets.ace.parsed import Files, ParsedSet
from rrl.datasets.ace.reading import (
    names_of,
    only,
)
from rrl.errors import InputError, did_you_mean
from rrl.features import bias_from_examples
from rrl.logic.bias import Bias
from rrl.logic.engine import Engine
from rrl.logic.facts import pack, unpack
from rrl.logic.parser import Clause, parse_program
from rrl.logic.refinement import Scope, candidates
from rrl.logic.rules import Rules
from rrl.logic.syntax import called
from rrl.logic.terms import Predicate, Term, Var, show_predicate
from rrl.task import DerivedBias

MAX_SAMPLES = 1000  # examples that a derived bias is made from


class TrainingSet:
    """With modes, every learner sees just what those reach; without, all but the target."""

    def __init__(
        self, files: Files, ignored: Sequence[str], kept: Sequence[str], derived: DerivedBias | None
    ) -> None:
        self._derived = derived or DerivedBias()
        self.notes: list[str] = []
        self.parsed = parsed = ParsedSet(files)
        self._rules, self._file = parsed.rules, files.data.name
        self._behind_target = self._rules.needed_by(parsed.targets)
        self.labels = parsed.labels()
        if unlabelled := [name for name in parsed.everything if name not in self.labels]:
            self.notes.append(f"{len(unlabelled)} keys have no label, such as {unlabelled[0]}")
        self._labelled = {name: parsed.everything[name] for name in self.labels}
        self._language = [] if derived else list(self._declared_language())
        self._ignored = self._rules.depending_on(self._named(ignored, "ignore"))
        kept_predicates = self._named(kept, "keep")
        if any(clause.term.name == "rmode" for clause in self._language):
            self._usable = self._reached_by_modes()
        else:
            self._usable = self._all_but_the_target(kept_predicates)
        self.seen = self._usable & parsed.stated
        self.examples = only(self.seen, self._labelled)
        self._note_settings()

    def _declared_language(self) -> Iterator[Clause]:
        """Without keys, and with the constants that its generators find."""
        for clause in self.parsed.declared.language:
            if clause.term.name != "type":
                self.parsed.keys.check(clause)
            yield from dialect.with_constants(self.parsed.keys.drop(clause), self._ask)

    def _ask(self, goal: Term, slots: Sequence[Var], where: str) -> dialect.Answers:
        needed = self._needed_by(goal, where)
        engine = Engine(self._rules)
        query = [engine.compile(goal, output=Term("row", tuple(slots)), where=where)]
        states = Counter(map(pack, only(needed, self._labelled).values()))
        answers = dialect.Answers()
        for state, count in states.items():
            answers.update({row.args: count for row in unpack(engine.answers(query, state)[0])})
        return answers

    def _needed_by(self, goal: Term, where: str) -> set[Predicate]:
        calls = (callee for term in literals(goal) for callee, _ in called(term))
        needed = self._rules.needed_by(calls) - self._rules.built_in
        if leaked := needed.intersection(self.parsed.targets):
            raise InputError(f"{where}: this tests the target, {listed(leaked)}")
        return needed

    def _named(self, names: Sequence[str], key: str) -> set[Predicate]:
        known = self.parsed.stated | self._rules.clauses.keys()
        spellings = {p: (p[0], *names_of([p])) for p in known}
        for name in set(names).difference(*spellings.values()):
            hint = did_you_mean(name, {name for name, _ in known})
            raise InputError(f"{key}: there is no predicate {name}; {hint}")
        return {p for p in known if not set(names).isdisjoint(spellings[p])}

    def _reached_by_modes(self) -> set[Predicate]:
        lines = (c for c in self._language if c.term.name in ("rmode", "lookahead", "root"))
        reached = set[Predicate]().union(*(self._needed_by(c.term, c.where) for c in lines))
        if clash := reached & self._ignored:
            raise InputError(f"ignore: the modes test {listed(clash)}")
        stated = only(reached, self._labelled)
        doubtful = {suspect.predicate for suspect in suspects(stated, self.labels)}
        if risky := reached & self._behind_target & self.parsed.stated | doubtful:
            self.notes.append(f"the modes test {listed(risky)}, which may give the target away")
        if missing := reached - self.parsed.stated - self._rules.clauses.keys():
            self.notes.append(f"the modes test {listed(missing)}, which no fact or rule gives")
        return reached

    def _all_but_the_target(self, kept: set[Predicate]) -> set[Predicate]:
        parsed = self.parsed
        hidden = {*parsed.targets, *(self._behind_target & parsed.stated - kept)}
        undecided = parsed.stated - hidden - kept - self._ignored
        found = [*suspects(only(undecided, self._labelled), self.labels)]
        links = undecided.intersection(map(parsed.keys.shortened, parsed.keys.relating))
        found += [
            Suspect(p, "links examples, but a learner sees one at a time") for p in sorted(links)
        ]
        for predicate, doubt in found:
            if doubt:
                name = predicate[0]
                raise InputError(
                    f"{self._file}: {show_predicate(predicate)} {doubt}; under `data`, write "
                    f"`ignore: [{name}]` to hide it, or `keep: [{name}]` if it is a real feature"
                )
            hidden.add(predicate)
        hidden = self._rules.depending_on(hidden)
        if aliases := hidden.difference(parsed.targets):
            self.notes.append(f"hidden as aliases of the target or the example: {listed(aliases)}")
        settings = {
            head_of(clause) for clause in parsed.declared.others if clause.term.name != ":-"
        }
        return (parsed.stated | self._rules.clauses.keys() - settings) - hidden - self._ignored

    def _note_settings(self) -> None:
        lines = [c for c in self.parsed.declared.others if c.term.name != ":-"]
        generators = filter(None, map(dialect.generator_of, self.parsed.declared.language))
        asked = (callee for _, goal, _ in generators for callee, _ in called(goal))
        used = self._rules.needed_by([*self._usable, *self._behind_target, *asked])
        names = {c.term.name: 0 for c in lines if head_of(self.parsed.keys.drop(c)) not in used}
        if names:
            self.notes.append(f"these ACE settings do not apply here: {', '.join(names)}")

    @cached_property
    def bias(self) -> Bias:
        """The declared bias or else a derived one, with the background that it needs."""
        language = self._language
        modes = [clause for clause in language if clause.term.name == "rmode"]
        if not modes:
            derived = bias_from_examples(self._samples(), self._derived.kinds)
            language = [*self._additions(), *parse_program(derived, "the derived bias")]
        lines = (clause.term for clause in language if clause.term.name != ":-")
        calls = (term.predicate for line in lines for term in literals(line))
        defined = Rules([c for c in language if c.term.predicate == (":-", 2)])
        needed = self._rules.needed_by(defined.needed_by(calls)) - self._ignored
        self.parsed.check_keys(needed)
        clauses = self.parsed.program(needed, self.seen) + language
        bias = Bias.from_clauses({clause.term: clause for clause in clauses}.values())
        bias.check()
        if modes and not candidates(Scope(bias, bias.actions[0])):
            raise InputError(
                f"{modes[0].where}: every mode needs a +variable, and none gives a first one; "
                "write -X or +-X, or add `type` lines that show which argument is the key"
            )
        return bias

    def _additions(self) -> Sequence[Clause]:
        added = read_clauses(self._derived.add)
        stated = self.parsed.stated
        for clause in added:
            if hidden := self._needed_by(clause.term, clause.where) & stated - self.seen:
                raise InputError(f"{clause.where}: this tests {listed(hidden)}, which is hidden")
        return added

    def _samples(self) -> list[list[Term]]:
        """Examples that show every predicate, with what the background's rules can list."""
        engine, listings = Engine(self._rules), []
        for predicate in sorted(self._rules.clauses.keys() & self._usable):
            try:
                self.parsed.check_keys(self._rules.needed_by([predicate]))
                listing(Engine(self._rules), predicate)
            except InputError:
                continue  # a derived bias does without it
            listings.append(listing(engine, predicate))
        examples = list(self.examples.values())
        last_with = {(f[0], len(f[1])): n for n, facts in enumerate(examples) for f in facts}
        drawn = Random(0).sample(range(len(examples)), min(len(examples), MAX_SAMPLES))
        chosen = (examples[place] for place in sorted({*drawn, *last_with.values()}))
        return [facts + unpack(b"".join(engine.answers(listings, pack(facts)))) for facts in chosen]
