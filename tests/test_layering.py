"""Imports point one way."""

import ast

from tests.commands import ROOT

LAYERS = [
    {"errors", "arrays", "compilation"},
    {"registry", "settings", "logic"},
    {"learner", "features", "search"},
    {"task", "trees", "user_code"},
    {"environments", "datasets", "regressors"},  # none knows another
    {"agents"},
    {"storage"},
    {"config"},
    {"running", "report"},
    {"cli", "__init__"},
    {"__main__"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def _imports():
    for path in (ROOT / "rrl").rglob("*.py"):
        part = path.relative_to(ROOT / "rrl").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = (f"{prefix}{alias.name}".split(".") for alias in node.names)
                yield from ((part, name[1]) for name in names if name[0] == "rrl" and name[1:])


def test_each_part_imports_only_from_lower_layers():
    imports = {(part, used) for part, used in _imports() if part != used}
    assert ("agents", "regressors") in imports
    assert not {(part, used) for part, used in imports if LEVEL[part] <= LEVEL[used]}


def test_reports_know_only_the_result_folder():
    assert {used for part, used in _imports() if part == "report"} == {
        "report",
        "storage",
        "errors",
    }
