"""Reads YAML as people mean it: `on`, `no` and `1:10` are text, and `1e-3` is a number."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import yaml

from rrl.config.located import MAX_DEPTH, Block
from rrl.errors import InputError
from rrl.settings import read_text

MAX_CHARACTERS = 500_000
MAX_VALUES = 100_000  # with every alias written out

_WORDS = {"true": True, "false": False, "null": None, "~": None}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}(_[0-9]{3}){0,30}")
_DECIMAL = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_HINTS = {
    "'\\t'": "indent with spaces, not tabs",
    "mapping values are not allowed": "check the indentation, and quote text that holds ': '",
    "undefined alias": "put text that starts with * in quotes",
    "while scanning an alias": "put text that starts with * in quotes",
    "expected <block end>": "check the indentation",
    "could not find expected ':'": "write key: value, with a space after the colon",
    "another document": "keep one experiment in a file",
}


def read_config(path: Path) -> Block:
    return read_document(read_text(path), str(path))


def read_document(text: str, name: str) -> Block:
    document = _Reader(lambda line: f"{name}:{line}").read(text)
    if not (isinstance(document, Block) and document):
        raise InputError(f"{name}: a config is made of `key: value` lines; `rrl init` writes one")
    document.place = name
    return document


def read_assignments(assignments: Iterable[str]) -> Block:
    """The `key=value` arguments of `--set`, under their dotted keys."""
    block = Block("--set")
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals and text):
            raise InputError(f"--set {assignment}: write key=value, such as episodes=500")
        block.put(key, _Reader(lambda _: "--set").read(text, key), f"--set: {key}")
    return block


class _Composer(yaml.BaseLoader):
    """Leaves every scalar as text, and stops before Python's stack does."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            problem = f"nested deeper than the limit of {MAX_DEPTH}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class _Reader:
    def __init__(self, name_line: Callable[[int], str]) -> None:
        self._name_line = name_line
        self._values = 0

    def read(self, text: str, *path: str) -> Any:
        if len(text) > MAX_CHARACTERS:
            limit = f"longer than the limit of {MAX_CHARACTERS:,} characters"
            raise InputError(f"{self._place(0, path)}: {limit}")
        try:
            # Tabs at the end of a line cannot be seen, and mean nothing.
            root = yaml.compose("\n".join(map(str.rstrip, text.split("\n"))), _Composer)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line if error.problem_mark else 0
            problem = ", ".join(filter(None, (error.context, error.problem)))
            hints = [hint for sign, hint in _HINTS.items() if sign in problem]
            if "\N{NO-BREAK SPACE}" in "".join(text.split("\n")[max(line - 1, 0) : line + 1]):
                hints = ["replace the no-break space on or above this line with a plain one"]
            raise InputError("; ".join([f"{self._place(line, path)}: {problem}", *hints])) from None
        except yaml.reader.ReaderError as error:
            place = self._place(text.count("\n", 0, error.position), path)
            raise InputError(f"{place}: remove the control character {error.character}") from None
        except ValueError, OverflowError:
            raise InputError(f"{self._place(0, path)}: an escape names no character") from None
        return None if root is None else self._value(root, path, self._place(0, path))

    def _place(self, line: int, path: tuple[str, ...]) -> str:
        return self._name_line(line + 1) + (f": {'.'.join(path)}" if path else "")

    def _value(self, node: yaml.Node, path: tuple[str, ...], place: str) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise InputError(f"{place}: aliases and all, past the limit of {MAX_VALUES:,} values")
        if len(path) > MAX_DEPTH:
            raise InputError(f"{place}: aliases nest deeper than the limit of {MAX_DEPTH}")
        if node.tag not in _UNTAGGED:
            raise InputError(f"{place}: tags such as {node.tag} are not supported; use quotes")
        if isinstance(node, yaml.ScalarNode):
            is_text = node.style or path == ("name",)
            return node.value if is_text else _plain_scalar(node.value, place)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path, place)
        items = []
        for index, item in enumerate(node.value):
            item_place = self._place(item.start_mark.line, (*path, str(index)))
            _refuse_cut_term(node, item, item_place)
            items.append(self._value(item, (*path, str(index)), item_place))
        return items

    def _mapping(self, node: yaml.MappingNode, path: tuple[str, ...], place: str) -> Block:
        block = Block(place)
        lines: dict[str, int] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise InputError(f"{place}: a key must be text")
            key, line = key_node.value, key_node.start_mark.line
            key_place = self._place(line, (*path, key))
            if key in lines:
                raise InputError(f"{key_place}: duplicate key, also on line {lines[key]}; keep one")
            lines[key] = line + 1
            _refuse_cut_term(node, value_node, key_place)
            if node.flow_style and value_node.value == "" and key.endswith(")"):
                raise _cut_term(key, self._place(line, path))
            value = self._value(value_node, (*path, key), key_place)
            if key == "<<":
                _inherit(block, value, key_place)
            else:
                block.put(key, value, key_place)
        return block


_UNTAGGED = [f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map")]


def _plain_scalar(text: str, place: str) -> Any:
    if not text:
        return Block(place)  # `guidance:` alone is a block with no keys
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else _WORDS.get(text.lower(), text)


def _inherit(block: Block, parents: Any, place: str) -> None:
    for parent in parents if isinstance(parents, list) else [parents]:
        if not isinstance(parent, Block):
            raise InputError(f"{place}: only a block can be merged")
        for key, value in parent.items():
            if key not in block:
                block.put(key, value, parent.place_of(key))


def _refuse_cut_term(parent: Any, node: yaml.Node, place: str) -> None:
    is_bare = parent.flow_style and isinstance(node, yaml.ScalarNode) and not node.style
    if is_bare and node.value.count("(") > node.value.count(")"):
        raise _cut_term(node.value, place)


def _cut_term(piece: str, place: str) -> InputError:
    return InputError(
        f"{place}: a comma inside [...] or {{...}} cut off `{piece}`; "
        'put the whole term in quotes, as in "on(A,B)"'
    )


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quotes what we would read as a number or a boolean, which is not just what YAML would."""
        style = None if _plain_scalar(data, "") == data else "'"
        return self.represent_scalar(_UNTAGGED[0], data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def write_config(document: dict[str, Any]) -> str:
    return yaml.dump(
        document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
