"""The files that a user's code imports and reads are inputs, and travel with it."""

import json
import shutil
from pathlib import Path

import pytest

import rrl as api
from rrl.config.design import load_design
from rrl.running.run import execute
from tests.commands import written

DOORS = """\
from pathlib import Path
import colours
from parts.rules import reward

class Doors:
    def __init__(self): self.prize = {opening}.strip()
    def reset(self, rng): return 0
    def facts(self, state): return colours.FACTS
    def actions(self, state): return ["a", "b"]
    def step(self, state, action, rng): return 0, reward(action, self.prize), True, False
"""
OPENINGS = {
    "relative": "open('prize.txt').read()",
    "beside": "(Path(__file__).parent / 'prize.txt').read_text()",
    "listed": "min(Path(__file__).parent.glob('*.txt')).read_text()",
}
CONFIG = """\
episodes: 20
environment: {type: doors.py:Doors}
regressor: tabular
evaluation: {episodes: 5}
"""


def project(folder, opening="relative", more=""):
    (folder / "parts").mkdir(parents=True)
    written(folder, DOORS.format(opening=OPENINGS[opening]) + more, "doors.py")
    written(folder, "FACTS = [('red', 'a')]", "colours.py")
    written(folder, "def reward(action, prize): return float(action == prize)", "parts/rules.py")
    written(folder, "a", "prize.txt")
    return written(folder, CONFIG)


def config_of(path):
    return load_design(path).variants[0].config


@pytest.mark.parametrize("opening", OPENINGS)
@pytest.mark.parametrize("name", ["prize.txt", "colours.py", "parts/rules.py"])
def test_a_change_in_any_file_is_noticed(tmp_path, opening, name):
    path = project(tmp_path, opening)
    before = config_of(path).digest
    assert config_of(path).digest == before
    (tmp_path / name).write_text((tmp_path / name).read_text() + " ")
    assert config_of(path).digest != before


def test_a_new_file_in_a_listed_folder_is_noticed(tmp_path):
    path = project(tmp_path, "listed")
    before = config_of(path).digest
    written(tmp_path, "b", "second.txt")
    assert config_of(path).digest != before


def test_where_the_files_lie_and_where_we_stand_do_not_matter(tmp_path, monkeypatch):
    one, other = project(tmp_path / "one"), project(tmp_path / "other")
    from_outside = config_of(one).digest
    monkeypatch.chdir(other.parent)
    assert config_of(Path(other.name)).digest == from_outside


@pytest.mark.parametrize("opening", OPENINGS)
def test_a_run_and_its_model_need_none_of_the_files(tmp_path, opening):
    config = config_of(project(tmp_path / "project", opening))
    written(tmp_path / "project", "no door", "prize.txt")
    outcome = execute(config, 0)
    shutil.rmtree(tmp_path / "project")
    model = api.load_model(written(tmp_path, outcome.model, "model.json"), trust_code=True)
    assert outcome.curve[-1]["score"] == model.evaluate().measures["score"] == 1


def test_two_projects_keep_their_own_neighbours(tmp_path):
    lazy = "    def facts(self, state): import colours; return colours.FACTS\n"
    paths = [project(tmp_path / name, more=lazy) for name in ("red", "blue")]
    written(tmp_path / "blue", "FACTS = [('blue', 'a')]", "colours.py")
    red, blue = (config_of(path).stages[0].task.build() for path in paths)
    assert (red.facts(0), blue.facts(0)) == ([("red", "a")], [("blue", "a")])


def test_an_error_in_a_neighbour_is_shown_at_its_line(tmp_path):
    path = project(tmp_path)
    written(tmp_path, "def reward(action, prize):\n    return 1 / 0", "parts/rules.py")
    with pytest.raises(api.InputError, match=r"parts/rules.py, line 2, in reward\n +return 1 / 0"):
        config_of(path)


LATE = """\
    def score(self, rewards, terminated): return float((Path(__file__).parent / "late").read_text())
"""


def test_a_file_that_only_the_run_reads_is_recorded_and_saved(tmp_path):
    path = project(tmp_path / "project", more=LATE)
    written(path.parent, "0.5", "late")
    results = api.run(path, tmp_path / "out", jobs=1, quiet=True)
    written(path.parent, "0.25", "late")
    with pytest.raises(api.InputError, match="read late, which has changed"):
        api.run(path, tmp_path / "out")
    model = api.load_model(results["Tabular"].models[0], trust_code=True)
    assert model.evaluate().measures["score"] == 0.5


def test_such_a_file_travels_if_the_class_lists_it(tmp_path):
    configs = []
    for name, more in {"silent": LATE, "listed": f"{LATE}    input_files = ['lat*']"}.items():
        path = project(tmp_path / name, more=more)
        written(path.parent, "0.5", "late")
        configs.append(config_of(path))
        shutil.rmtree(path.parent)
    with pytest.raises(api.InputError, match="list them in the class's `input_files`"):
        execute(configs[0], 0)
    assert execute(configs[1], 0).curve[-1]["score"] == 0.5


def test_a_hidden_file_counts_but_does_not_travel(tmp_path):
    path = project(tmp_path, more="    token = (Path(__file__).parent / '.token').read_text()")
    written(tmp_path, "hunter2", ".token")
    model = execute(config_of(path), 0).model
    assert ".token" in [each["path"] for each in json.loads(model)["task"]["source_file"]["inputs"]]
    assert "hunter2" not in model


def test_the_order_of_a_set_is_the_same_in_every_worker(tmp_path, monkeypatch):
    more = "    def step(self, s, a, rng): return 0, list(set('abcdefgh')).index(a), True, False"
    path, scores = project(tmp_path, more=more), set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        results = api.run(path, tmp_path / seed, jobs=1, quiet=True)
        scores.add(results["Tabular"].curve().values.tobytes())
    assert len(scores) == 1


def test_a_run_is_the_same_whether_or_not_its_process_has_derived_the_bias(tmp_path):
    more = "    episodes = 0\n    def reset(self, rng): self.episodes += 1\n"
    more += "    def score(self, rewards, terminated): return self.episodes / 1000"
    config = load_design(project(tmp_path, more=more), {"regressor": "tg"}).variants[0].config
    load_design({"environment": "blocks"})  # whose bias takes the other's place
    assert execute(config, 0).curve == execute(config, 0).curve
