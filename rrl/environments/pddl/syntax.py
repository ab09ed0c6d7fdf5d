"""Reads the text of a PDDL file into nested lists that remember their lines."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rrl.errors import InputError, did_you_mean
from rrl.settings import SourceFile

MAX_NESTING = 40
ROOT_TYPE = "object"

_COMMENT = re.compile(r";.*")
_TOKEN = re.compile(r"[()\n]|\??[^\s()?]+|\?")
_NUMBER = re.compile(
    r"[-+]?(\d{1,30}/0*[1-9]\d{0,30}|(\d{1,30}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d\d?)?)"
)
_ACTION_KEYS = (":parameters", ":precondition", ":effect")

type Item = Form | str
type Types = tuple[str, ...]
"""One type, or the members of an `either`."""


class Form(list[Item]):
    """What stands between a pair of brackets."""

    __slots__ = ("file", "line")
    file: str
    line: int

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""

    def __str__(self) -> str:
        return f"({' '.join(map(str, self))})"

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.file}, line {self.line}: {problem}")

    def unsupported(self, features: str) -> InputError:
        return self.error(f"{features} are not supported")

    def holding(self, items: Sequence[Item]) -> Form:
        """Another form at this one's place."""
        form = Form(items)
        form.file, form.line = self.file, self.line
        return form

    def operands(self, count: int) -> list[Form]:
        if len(self) != count + 1:
            raise self.error(
                f"{self.head} takes {count} part{'s' * (count > 1)}, but has {len(self) - 1}"
                + "; join several with (and ...)" * (len(self) > count + 1)
            )
        return self.parts()

    def parts(self) -> list[Form]:
        return [self.bracketed(item) for item in self[1:]]

    def bracketed(self, item: Item) -> Form:
        """A predicate or function with no arguments may stand without its brackets."""
        return item if isinstance(item, Form) else self.holding([item])

    def name_at(self, place: int, of: str) -> str:
        item = self[place] if place < len(self) else None
        if not isinstance(item, str) or item[0] in "?:":
            raise self.error(f"the name of {of} is missing in {brief(self)}")
        return item


def brief(item: Item) -> str:
    text = str(item)
    return text if len(text) <= 50 else f"{text[:46]} ..."


def number(item: Item) -> Fraction | None:
    return Fraction(item) if isinstance(item, str) and _NUMBER.fullmatch(item) else None


class Definition(NamedTuple):
    kind: str  # domain or problem
    name: str
    form: Form

    def sections(self, known: Collection[str]) -> dict[str, list[Form]]:
        """By keyword, in any order."""
        found: dict[str, list[Form]] = {keyword: [] for keyword in known}
        for section in self.form.parts()[1:]:
            if section.head in _OTHER_SECTIONS:
                raise section.unsupported(_OTHER_SECTIONS[section.head])
            if section.head not in found:
                hint = did_you_mean(section.head, known)
                raise section.error(f"a {self.kind} has no section {_opening(section)}; {hint}")
            found[section.head].append(section)
        return found


_OTHER_SECTIONS = {
    ":durative-action": "durative actions",
    ":constraints": "trajectory constraints (:constraints)",
    ":process": "processes",
    ":event": "events",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
    ":axiom": "PDDL 1.2's axioms, unlike :derived predicates,",
    ":timeless": "PDDL 1.2's :timeless facts",
    ":extends": "domains that extend others",
    ":observations": "partial observations",
}


@lru_cache(maxsize=4)
def definitions(file: SourceFile) -> list[Definition]:
    """The domains and problems of a file."""
    found = []
    for form in _forms(file):
        if form.head == "in-package":  # Lisp, in the files of 1998
            continue
        title = form[1] if form.head == "define" and len(form) > 1 else None
        if not isinstance(title, Form) or title.head not in ("domain", "problem"):
            raise form.error(
                f"expected (define (domain ...)) or (define (problem ...)), not {brief(form)}"
            )
        found.append(Definition(title.head, title.name_at(1, f"the {title.head}"), form))
    if not found:
        raise InputError(f"{file.name} is empty")
    return found


def _forms(file: SourceFile) -> list[Form]:
    name, line = file.name, 1
    top = form = Form()
    top.file = name
    enclosing: list[Form] = []
    for token in _TOKEN.findall(_COMMENT.sub("", file.text.lower())):
        if token == "(":
            enclosing.append(form)
            form.append(form := Form())
            form.file, form.line = name, line
            if len(enclosing) > MAX_NESTING:
                raise form.error(f"brackets nest past the limit of {MAX_NESTING}")
        elif token == "\n":
            line += 1
        elif not enclosing:
            top.line = line
            raise _misplaced(top) or top.error(f"{brief(token)!r} is outside (define ...)")
        elif token == ")":
            form = enclosing.pop()
        else:
            form.append(token)
    if enclosing:
        raise _misplaced(top) or form.error(f"{_opening(form)} is never closed")
    return [item for item in top if isinstance(item, Form)]


def _opening(form: Form) -> str:
    return f"({' '.join(word for word in form[:2] if isinstance(word, str))[:60]} ...)"


def _misplaced(top: Form) -> InputError | None:
    """Where brackets do not match, the first keyword at a wrong depth shows the faulty section."""
    section = None
    for define in top:
        if not isinstance(define, Form):
            continue
        if define.head != "define" and section:
            return section.error(f"{_opening(section)} has a closing bracket too many")
        for item in define[1:]:
            if isinstance(item, Form) and item.head.startswith(":"):
                section = item
                if swallowed := next(_keywords_in(item), None):
                    return item.error(
                        f"a bracket in {_opening(item)} is not closed before {swallowed}"
                    )
            elif section:
                return section.error(f"{_opening(section)} has a closing bracket too many")
    return None


def _keywords_in(form: Form) -> Iterator[str]:
    for part in form:
        if isinstance(part, Form):
            yield from (w for w in part if isinstance(w, str) and (w[0] == ":" or w == "define"))
            yield from _keywords_in(part)


def action_parts(action: Form) -> list[Form]:
    """The parameters, precondition and effect, of which any may be left out."""
    parts: dict[str, Form] = {}
    for place in range(2, len(action), 2):
        key = action[place]
        beside = action.bracketed(action[min(place + 1, len(action) - 1)])
        if key in (":vars", ":observe", ":expansion", ":duration"):
            raise beside.unsupported(f"actions with {key}")
        if isinstance(key, Form):
            raise key.error(f"{brief(key)} follows no keyword; join several parts with (and ...)")
        if key not in _ACTION_KEYS:
            raise beside.error(f"an action has no {brief(key)}; {did_you_mean(key, _ACTION_KEYS)}")
        if key in parts or place + 1 == len(action):
            raise beside.error(
                f"{key} is given twice" if key in parts else f"nothing follows {key}"
            )
        parts[key] = beside
    return [parts.get(key, action.holding([])) for key in _ACTION_KEYS]


def typed_list(form: Form, skip: int = 0) -> list[tuple[str, Types]]:
    """Reads `a b - t c - (either t u) d`. A space may be missing on either side of a dash."""
    typed: list[tuple[str, Types]] = []
    names: list[str] = []
    items = iter(form[skip:])
    for item in items:
        if isinstance(item, Form):
            raise item.error(f"expected a name, not {brief(item)}")
        if item[0] == "?" and item[-1] == "-":
            names.append(item[:-1])
            item = "-"
        if item[0] != "-":
            names.append(item)
            continue
        types = _types(form, item[1:] or next(items, ""))
        typed += [(name, types) for name in names]
        names = []
    return typed + [(name, (ROOT_TYPE,)) for name in names]


def _types(form: Form, item: Item) -> Types:
    members = item[1:] if isinstance(item, Form) and item.head == "either" else [item]
    types = tuple(each for each in members if isinstance(each, str) and each[:1] not in "?:-")
    if not types or len(types) < len(members):
        raise form.error(f"a dash is followed by a type, not by {brief(item) or 'nothing'}")
    return types
