"""The command as a whole: its manual, its starters and its package."""

import json
import subprocess
import sys
import zipfile

import pytest

import rrl as api
from rrl.cli import main
from rrl.config.design import load_design
from tests.commands import corridor, outcome_of, rrl, start, written
from tests.manual import code_blocks, follow
from tests.shared_data import ROOT


def test_help_imports_nothing_heavy():
    script = "import sys, rrl.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "click" in modules
    assert not {"numba", "numpy", "matplotlib", "pydantic", "scipy"} & set(modules)


def test_every_name_of_the_api_is_there():
    assert [getattr(api, name).__name__ for name in api.__all__] == api.__all__


def test_init_keeps_a_file_that_is_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = written(tmp_path, "mine", "blocks.yaml")
    assert "already there" in rrl("init", status=2).stderr
    assert mine.read_text() == "mine"


def test_init_brings_a_starters_own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rrl("init", "ppddl")
    assert load_design("ppddl.yaml", {"agent": "random", "guidance": None}).variants


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("--shard", "0/2"), "from 1 to 2"),
        (("--shard", "half"), "write I/N"),
        (("--jobs", "0"), "x>=1"),
        (("--seeds", "0"), "a count from 1"),
        (("--set", "episodes"), "key=value"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(tmp_path, arguments, advice):
    config = written(tmp_path, json.dumps(corridor()))
    assert advice in rrl("run", config, "-o", tmp_path / "out", *arguments, status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_closed_pipe_and_a_plain_terminal_cause_no_traceback():
    folder = ROOT / "tests/fixtures/results"
    assert "\\xb1" in start("table", folder, env={"PYTHONIOENCODING": "koi8-r"}).communicate()[0]
    process = start("table", folder)
    process.stdout.close()
    assert process.stderr.read() == ""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_name_that_the_locale_cannot_spell_is_explained(tmp_path):
    config = written(tmp_path, json.dumps(corridor() | {"name": "é"}))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "use a UTF-8 one" in start("run", config, env=ascii_only, cwd=tmp_path).communicate()[1]


def test_plan_and_predict_use_a_model_away_from_its_files(tmp_path):
    task = {"type": "pddl", "domain": ROOT / "configs/pddl/domain.pddl"}
    task["problems"] = ROOT / "configs/pddl/training"
    config = {"episodes": 100, "environment": task, "agent": "policy", "guidance": {}}
    planner = written(tmp_path, outcome_of(config).model, "planner.json")
    problem = ROOT / "configs/pddl/large.pddl"
    assert rrl("plan", planner, problem).stdout.startswith("(")
    failure = rrl("plan", planner, problem, "--max-steps", 1, status=1)
    assert (failure.stdout, "no plan" in failure.stderr) == ("", True)

    data = {"type": "ace", "path": ROOT / "configs/ace/networks.kb"}
    config = {"data": data, "regressor": "tg", "passes": 5, "evaluation": {"folds": 2}}
    labeller = written(tmp_path, outcome_of(config).model, "labeller.json")
    header, *rows = rrl("predict", labeller, ROOT / "configs/ace/new.kb").stdout.splitlines()
    assert header == "example,prediction"
    assert len(rows) == (ROOT / "configs/ace/new.kb").read_text().count("begin(model")


@pytest.mark.parametrize(
    ("page", "made"), [("commands", "score.pdf"), ("reproduction", "runs.csv")]
)
def test_the_commands_of_the_manual_run(tmp_path, page, made):
    assert all(follow(f"docs/{page}.md", tmp_path))
    assert list(tmp_path.rglob(made))


def test_the_manual_names_every_command_and_option():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    for name, command in main.commands.items():
        assert f"rrl {name}" in page
        options = [max(p.opts, key=len) for p in command.params if p.param_type_name == "option"]
        assert [option for option in options if option not in page] == []


def test_the_configs_of_the_manual_are_valid(tmp_path):
    configs = [text for language, text in code_blocks("docs/config.md") if language == "yaml"]
    assert len(configs) > 2
    assert all(load_design(written(tmp_path, text)).variants for text in configs)


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    files = (path for path in ROOT.glob("rrl/**/*.*") if "__pycache__" not in path.parts)
    assert {path.relative_to(ROOT).as_posix() for path in files} <= packed
