"""The manual's pages on bringing a problem or a learner of one's own."""

import csv

import pytest

from experiments.mimir import validated_cost
from tests.manual import code_blocks, follow
from tests.shared_data import ROOT

SHORTER = "--seeds=1", "--jobs=1", "--set=episodes=150", "--set=evaluation.every=150"


@pytest.mark.parametrize(
    ("page", "folder"),
    [("own-environment", "custom"), ("pddl", "pddl"), ("ace", "ace"), ("tutorial", "tutorial")],
)
def test_a_page_quotes_its_example_truly(page, folder):
    files = [path.read_text() for path in (ROOT / "configs" / folder).glob("*.*")]
    quoted = [text for kind, text in code_blocks(f"docs/{page}.md") if kind in ("python", "yaml")]
    assert quoted
    assert all(any(text in file for file in files) for text in quoted)


def test_the_workshop_policy_mends_a_larger_machine(tmp_path):
    *_, rules, tested = follow("docs/own-environment.md", tmp_path)
    assert "needs" in rules
    assert float(tested.split()[1]) >= 0.6  # repairs slip, so even the best policy can fail


def test_the_courier_policy_solves_the_large_problem(tmp_path):
    follow("docs/pddl.md", tmp_path)
    files = (ROOT / "configs/pddl" / name for name in ("domain.pddl", "large.pddl"))
    parcels = (ROOT / "configs/pddl/large.pddl").read_text().count("(lies-in") // 2
    assert 0 < validated_cost(*files, (tmp_path / "large.plan").read_text()) <= 4 * parcels


def test_the_new_networks_are_labelled(tmp_path):
    follow("docs/ace.md", tmp_path)
    _, *rows = csv.reader((tmp_path / "labels.csv").read_text().splitlines())
    assert dict(rows) == {"shop": "exposed", "school": "risky", "clinic": "safe"}


def test_the_tutorial_leads_to_its_figures(tmp_path):
    *_, rules, story, _, larger, table = follow("docs/tutorial.md", tmp_path, *SHORTER)
    assert "shelve(" in rules
    assert "Terminated after 6 steps: score 1" in story
    rows = {line.split()[0]: line.split()[2:] for line in larger.splitlines()[3:8]}
    assert float(rows["policy"][-1]) > 0.9 > 0.1 > float(rows["table"][-1])
    assert r"\toprule" in table
    assert {"score.pdf", "over-dishes.pdf"} < {path.name for path in tmp_path.rglob("plots/*")}


def test_the_pages_on_learners_and_gymnasium_are_true(tmp_path, capsys):
    files = [path.read_text() for path in (ROOT / "configs/tutorial").glob("*.*")]
    _, agent, _ = (text for _, text in code_blocks("docs/own-learner.md"))
    _, *quoted = (text for _, text in code_blocks("docs/gymnasium.md"))
    assert all(any(text in file for file in files) for text in [agent, *quoted])
    follow("docs/own-learner.md", tmp_path)
    assert 0 <= float(capsys.readouterr().out.strip("[]\n")) <= 1
