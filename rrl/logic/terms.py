"""Prolog terms, and how they are written."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple


class Var(NamedTuple):
    name: str


class Term(NamedTuple):
    """A compound term. A list is named `[]`; `,` and `;` take any number of arguments."""

    name: str
    args: tuple[Value, ...] = ()

    @property
    def predicate(self) -> Predicate:
        return self.name, len(self.args)

    def __str__(self) -> str:
        return write(self)


type Value = Term | Var | str | int | float
type Predicate = tuple[str, int]

COMPARISONS = ("=", "\\=", "==", "\\==", "<", "=<", ">", ">=", "=:=", "=\\=", "is")
_INFIX = {":-": 1200, ";": 1100, "->": 1050, ",": 1000, ":": 990, "+": 500, "-": 500}
_INFIX |= dict.fromkeys(COMPARISONS, 700) | dict.fromkeys(("*", "/", "//", "mod"), 400)
_PREFIX = {":-": 1200, "\\+": 900, "+": 200, "-": 200, "+-": 200, "#": 200}
_ARGUMENT = 998  # a priority below the comma's, and not that of its operands
_PLAIN_ATOM = re.compile(r"[a-z][A-Za-z0-9_]*")
_OPERATOR_WORD = re.compile(  # ours and SWI-Prolog's
    "as|discontiguous|div|divmod|dynamic|initialization|is|meta_predicate|mod|module_transparent|"
    "multifile|public|rdiv|rem|table|tdiv|thread_initialization|thread_local|tnot|volatile|xor"
)
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def write(value: Value, priority: int = 1200) -> str:
    """The text of a term, which our parser and Prolog both read back as the same term."""
    if isinstance(value, Var):
        return "_" if is_anonymous(value) else value.name
    if isinstance(value, str):
        is_operand = priority not in (_ARGUMENT, 1200)
        plain = _PLAIN_ATOM.fullmatch(value) and not (
            is_operand and _OPERATOR_WORD.fullmatch(value)
        )
        return value if plain else f"'{value.translate(_ESCAPES)}'"
    if not isinstance(value, Term):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))
    name, args = value
    if name in _INFIX and (len(args) == 2 or (name in (",", ";") and len(args) > 2)):
        own = _INFIX[name]
        text = (", " if name == "," else f" {name} ").join(write(arg, own - 1) for arg in args)
    elif name in _PREFIX and len(args) == 1 and not isinstance(args[0], int | float):
        own = _PREFIX[name]
        text = name + (" " if own > 200 else "") + write(args[0], own - 1)
    else:
        listed = ",".join(write(arg, _ARGUMENT) for arg in args)
        return f"[{listed}]" if name == "[]" else write(name) + (f"({listed})" if args else "")
    return text if own <= priority else f"({text})"


def is_anonymous(variable: Var) -> bool:
    """The parser gives each `_` a name of its own that no one can type."""
    return variable.name.startswith("_#")


def subterms(value: Value) -> Iterator[Value]:
    yield value
    if isinstance(value, Term):
        for arg in value.args:
            yield from subterms(arg)


def variables(*values: Value) -> list[Var]:
    """The variables of some terms, in order of first appearance."""
    found: dict[Var, None] = {}
    pending = list(values[::-1])
    while pending:
        value = pending.pop()
        if isinstance(value, Var):
            found[value] = None
        elif isinstance(value, Term):
            pending += value.args[::-1]
    return list(found)


def replace(value: Value, bindings: Mapping[Var, Value]) -> Value:
    if isinstance(value, Var):
        return bindings.get(value, value)
    return substitute(value, bindings) if isinstance(value, Term) else value


def substitute(term: Term, bindings: Mapping[Var, Value]) -> Term:
    return Term(term.name, tuple([replace(arg, bindings) for arg in term.args]))


def conjunction(goals: Iterable[Term]) -> Term:
    listed = tuple(goals)
    return listed[0] if len(listed) == 1 else Term(",", listed) if listed else Term("true")


def show_predicate(predicate: Predicate) -> str:
    return f"{write(predicate[0])}/{predicate[1]}"
