"""A result folder of format 1, with a model of each learner and task, which must always open."""

import shutil

import pytest

import rrl as api
from tests.commands import rrl
from tests.shared_data import ROOT

FOLDER = ROOT / "tests/fixtures/results"
RESULTS = api.read_results(FOLDER)


def test_the_folder_gives_tables_and_plots(tmp_path):
    assert [variant.seeds for variant in RESULTS.variants] == [[0, 1]] * 10
    assert f"{RESULTS['TG'].final().mean():.2f}" in rrl("table", FOLDER).stdout
    rrl("plot", shutil.copytree(FOLDER, tmp_path / "copy"), "--measure", "score")
    assert (tmp_path / "copy/plots/score.png").is_file()


@pytest.mark.parametrize("variant", RESULTS.variants, ids=lambda variant: variant.label)
def test_a_model_is_as_it_was_saved(variant):
    model = api.load_model(variant.models[0], trust_code=True)
    assert model.size() == tuple(variant.final(size)[0] for size in model.size()._fields)
    assert model.show()
    score = model.evaluate().measures["score"]
    if variant.label == "ACE":  # its curve comes from the folds, and this model has seen them all
        assert score > 0.5
    else:
        assert score == variant.final()[0]
