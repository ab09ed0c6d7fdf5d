"""The README and the page on learners are true of the product."""

import re

import pytest

from rrl.agents import AGENTS
from rrl.regressors import REGRESSORS
from tests.manual import follow
from tests.shared_data import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_readme_leads_to_a_plot_and_a_tree(tmp_path):
    *_, shown = follow("README.md", tmp_path)
    assert "move(X,Y)" in shown
    assert list(tmp_path.rglob("score.png"))


def test_the_example_of_a_regressor_on_its_own_runs(tmp_path, capsys):
    follow("docs/learners.md", tmp_path)
    assert "on(V1,V2)?" in capsys.readouterr().out


def test_each_setting_of_each_learner_is_explained():
    page = "".join(page.read_text("utf-8") for page in PAGES)
    learners = [*map(REGRESSORS.find, REGRESSORS), *map(AGENTS.find, AGENTS)]
    keys = {key for learner in learners for key in learner.Settings.model_fields} - {"type"}
    assert {key for key in keys if f"`{key}`" not in page} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
