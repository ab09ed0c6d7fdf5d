"""A result folder loses nothing that it was not told to, and nothing that is not its own."""

import json
import shutil
import socket
from contextlib import ExitStack

import pytest

import rrl as api
from rrl.config.design import load_design
from rrl.config.rerun import rerun_config
from rrl.running.experiment import Experiment, folder_of
from rrl.storage.outputs import mark_of
from tests.commands import ROOT, corridor, fill, rrl, written

TINY = {
    "episodes": 5,
    "environment": {"type": "blocks", "blocks": 3},
    "evaluation": {"episodes": 5},
    "variants": {"table": {"regressor": "tabular"}, "random": {"agent": "random"}},
}
OTHER = TINY | {"episodes": 4, "variants": {"table": {"regressor": "tabular"}}}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_overwrite_removes_only_what_we_wrote(tmp_path):
    fill(TINY, tmp_path)
    rrl("plot", tmp_path, "--measure", "score")
    ours = contents(tmp_path)
    shutil.copytree(tmp_path / "runs/table", tmp_path / "runs/table backup")
    shutil.copytree(tmp_path / "runs/table/seed-0", tmp_path / "runs/table/seed-0.bak")
    shutil.copy(tmp_path / "plots/score.png", tmp_path / "plots/figure-1.png")
    for name in ("runs/table/seed-0/notes.txt", "runs/random/notes.txt", "plots/nodes.png"):
        written(tmp_path, "mine", name)
    users = {path: data for path, data in contents(tmp_path).items() if path not in ours}
    fill(OTHER, tmp_path, overwrite=True)
    assert users.items() <= contents(tmp_path).items()
    assert not [*tmp_path.glob("plots/score.*"), *tmp_path.glob("runs/random/seed-*")]
    assert api.read_results(tmp_path)["table"].steps.tolist() == [0, 4]


def test_overwrite_loses_nothing_if_no_new_run_succeeds(tmp_path, monkeypatch):
    before = contents(fill(TINY, tmp_path / "out"))
    monkeypatch.setattr("rrl.running.cluster._CONNECT_SECONDS", 0.1)
    failing = written(tmp_path, json.dumps(corridor(fault="raise", flag=str(tmp_path / "none"))))
    command = "run", failing, "-o", tmp_path / "out", "--overwrite"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "no Dask scheduler" in rrl(*command, "--cluster", address, status=2).stderr
    assert "earlier results" in rrl(*command, status=1).stderr
    assert contents(tmp_path / "out") == before


def test_one_experiment_at_a_time_fills_a_folder(tmp_path):
    def opened(config):
        return folder_of(Experiment(load_design(config), tmp_path, []), overwrite=True)

    written(tmp_path, "", ".running-of-a-killed-process")
    with ExitStack() as stack:
        stack.enter_context(opened(TINY))
        stack.enter_context(opened(TINY | {"seeds": [7]}))
        with pytest.raises(api.InputError, match="another experiment is running"):
            stack.enter_context(opened(OTHER))
    assert not list(tmp_path.glob(".*"))
    fill(OTHER, tmp_path)


def test_no_command_overwrites_a_file_that_is_not_its_own(tmp_path):
    run = fill(TINY, tmp_path) / "runs/table/seed-0"
    (tmp_path / "plots").mkdir()
    for name in ("mine.gif", "plots/score.pdf", "plots/over-blocks.csv"):
        written(tmp_path, "mine", name)
    before = contents(tmp_path)
    for command in (
        ("evaluate", run, "--trace", run / "model.json"),
        ("evaluate", run, "--trace", tmp_path / "curves.csv"),
        ("play", run, "--picture", tmp_path / "mine.gif"),
        ("plot", tmp_path),
        ("evaluate", tmp_path, "--over", "environment.blocks=3"),
    ):
        assert "would overwrite" in rrl(*command, status=2).stderr
    assert contents(tmp_path) == before
    for _ in range(2):
        rrl("evaluate", run, "--trace", tmp_path / "trace.jsonl")
        rrl("play", run, "--picture", tmp_path / "ours.gif")
    assert mark_of(tmp_path / "ours.gif").encode() in (tmp_path / "ours.gif").read_bytes()


def test_a_config_of_the_users_is_left_as_it_is(tmp_path):
    edited = (fill(TINY, tmp_path) / "config.yaml").read_text() + "# my note\n"
    written(tmp_path, edited, "config.yaml")
    assert (fill(OTHER, tmp_path, overwrite=True) / "config.yaml").read_text() == edited


@pytest.mark.parametrize(
    "name",
    [
        "rrl/starters/blocks.yaml",
        "rrl/starters/transfer.yaml",
        "rrl/starters/drift.yaml",
        "configs/paper/trendi-grid.yaml",
        "configs/pddl/courier.yaml",
        "configs/ace/networks.yaml",
        "configs/tutorial/dishes.yaml",
    ],
)
def test_the_folders_config_gives_the_same_runs(tmp_path, name):
    design = load_design(ROOT / name)
    text, inputs = rerun_config(design, tmp_path)
    for path, data in inputs.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(data)
    again = load_design(written(tmp_path, text))
    assert (again.name, again.seeds, again.notes) == (design.name, design.seeds, design.notes)
    for ours, theirs in zip(again.variants, design.variants, strict=True):
        assert (ours.label, ours.config.summary) == (theirs.label, theirs.config.summary)


def test_a_longer_experiment_says_how_to_go_on_and_that_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = written(tmp_path, json.dumps(TINY))
    before = api.read_results(fill(config, tmp_path / "out"))["table"]
    said = rrl("run", config.name, "-o", "out", "--set", "episodes=12", status=2).stderr
    rrl("run", config.name, *said.rpartition("with: ")[2].split(), "-j1")
    after = api.read_results("out-more")["table"]
    assert after.steps.tolist() == [0, 7]
    assert after.at(0, "stored_examples") == before.final("stored_examples") > 0
    assert after.at(0) == before.final()
    assert "already finished" in rrl("run", "out-more/config.yaml", "-o", "out-more").stderr


def test_a_model_of_a_data_set_holds_none_of_it(tmp_path):
    data = shutil.copytree(ROOT / "configs/ace", tmp_path / "data")
    text = (data / "networks.kb").read_text()
    written(data, text.replace("end(model", "owner(alice_smith).\nend(model"), "networks.kb")
    config = {"data": {"type": "ace", "path": data / "networks.kb"}, "regressor": "tg"}
    out = fill(config | {"passes": 2, "evaluation": {"folds": 2}}, tmp_path / "out")
    assert not [path for path, held in contents(out).items() if b"alice_smith" in held]
    assert "own training set" in rrl("evaluate", out / "runs/TG/seed-0").stdout
    written(data, text, "networks.kb")
    assert "holds no examples" in rrl("evaluate", out / "runs/TG/seed-0", status=2).stderr
