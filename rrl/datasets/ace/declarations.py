"""Reads a `.s` file: the target, the language bias, and the settings that are Tilde's alone."""

from collections.abc import Iterable

from rrl.errors import InputError
from rrl.logic.modes import is_marked
from rrl.logic.parser import Clause, Sign
from rrl.logic.syntax import as_goal, literals
from rrl.logic.terms import Predicate, Term, Value, Var, conjunction, subterms, variables, write

LANGUAGE = ("type", "rmode", "lookahead", "max_lookahead", "root")


def label_text(value: Value) -> str:
    return value if isinstance(value, str) else write(value)


class Declarations:
    def __init__(self, clauses: Iterable[Clause], file: str) -> None:
        self.classes: list[str] = []
        self.target: Predicate | None = None
        self.label_place = 0
        self.key_place: int | None = None
        self.key_type: Value | None = None
        self.numeric: bool | None = None  # unless the file says, the labels decide
        self.language: list[Clause] = []
        self.others: list[Clause] = []  # rules, and facts that are background or Tilde's settings
        self._typed = True
        for clause in clauses:
            self._read(clause)
        if not self._typed:
            self.language = [clause for clause in self.language if clause.term.name != "type"]
        if not (self.classes or self.target):
            raise InputError(
                f"{file} names no target; add a line such as classes([pos,neg]). "
                "or predict(machine(+machine,-action))."
            )

    def _read(self, clause: Clause) -> None:
        match clause.term:
            case Term("classes", (Term("[]", labels),)) if labels and not variables(*labels):
                self.classes = [label_text(label) for label in labels]
            case Term("predict", (Term() as target,)):
                self._read_target(target, clause.where)
            case Term("tilde_mode", ("classify" | "regress" | "regression" as mode,)):
                self.numeric = mode != "classify"
            case Term("classes" | "predict" | "tilde_mode"):
                raise InputError(f"{clause.where}: {clause.term} is not supported")
            case Term("typed_language", (answer,)):
                self._typed = answer != "no"
            case Term(name) if name in LANGUAGE or _looks_like_a_mode(clause.term):
                self.language.append(clause)
            case _:
                self.others.append(clause)

    def _read_target(self, target: Term, where: str) -> None:
        args = (Term(arg, (Var("_"),)) if isinstance(arg, Sign) else arg for arg in target.args)
        signed = [(place, arg) for place, arg in enumerate(args) if is_marked(arg)]
        keys = [(place, arg.args[0]) for place, arg in signed if arg.name == "+"]
        labels = [place for place, arg in signed if arg.name == "-"]
        if self.target or len(labels) != 1 or len(keys) > 1:
            raise InputError(
                f"{where}: predict takes one target with one -argument and at most one +key; "
                "several targets and compound keys are not supported"
            )
        self.target, self.label_place = target.predicate, labels[0]
        if keys:
            self.key_place, self.key_type = keys[0]

    def replace_language(self, clauses: Iterable[Clause]) -> None:
        self.language = []
        for clause in clauses:
            self._read(clause)

    def drop_target_from_roots(self, keyed: bool) -> None:
        """Tilde's `root` opens each query with the target's literal, which binds the key."""
        lines, self.language = self.language, []
        for clause in lines:
            if clause.term.predicate == ("root", 1):
                parts = literals(as_goal(clause.term.args[0], clause.where), clause.where)
                if rest := [part for part in parts if part.predicate not in self.targets(keyed)]:
                    self.language.append(clause._replace(term=Term("root", (conjunction(rest),))))
            else:
                self.language.append(clause)

    def key_places(self) -> dict[Predicate, list[int]]:
        """Where each typed predicate has the key's type, if any has."""
        types = [line.term.args[0] for line in self.language if line.term.predicate == ("type", 1)]
        typed = [term for term in types if isinstance(term, Term)]
        kind = self.key_type
        for term in typed:
            if term.predicate == self.target and self.key_place is not None:
                kind = term.args[self.key_place]
        places = {
            term.predicate: [place for place, arg in enumerate(term.args) if arg == kind]
            for term in typed
            if isinstance(kind, str) and (kind in term.args or not variables(term))
        }
        return places if any(places[p] for p in places if p != self.target) else {}

    def label_place_without_key(self, keyed: bool) -> int | None:
        if self.target is None:
            return None
        follows_key = keyed and self.key_place is not None and self.key_place < self.label_place
        return self.label_place - follows_key

    def targets(self, keyed: bool) -> list[Predicate]:
        """The predicates that state an example's label."""
        return [self.target] if self.target else [(name, int(keyed)) for name in self.classes]


def _looks_like_a_mode(term: Term) -> bool:
    """A misspelt `rmode`, which the bias will refuse."""
    return term.name.startswith(("rm", "mode")) and any(map(is_marked, subterms(term)))
