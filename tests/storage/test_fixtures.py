"""A result folder of each format, with a model of each learner and task, which must always open."""

import json
import shutil

import numpy as np
import pytest

import rrl as api
from rrl.storage.layout import FORMAT, read_manifest
from tests.commands import rrl, written
from tests.shared_data import ROOT

FOLDERS = {1: ROOT / "tests/fixtures/results", 2: ROOT / "tests/fixtures/results-2"}
VARIANTS = {
    f"{format}-{variant.label}": variant
    for format, folder in FOLDERS.items()
    for variant in api.read_results(folder).variants
}


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_the_folder_gives_tables_and_plots(tmp_path, format):
    folder, results = FOLDERS[format], api.read_results(FOLDERS[format])
    assert read_manifest(folder).format == format
    assert all(len(variant.seeds) == variant.planned for variant in results.variants)
    assert f"{results['TG'].final().mean():.2f}" in rrl("table", folder).stdout
    rrl("plot", shutil.copytree(folder, tmp_path / "copy"), "--measure", "score")
    assert (tmp_path / "copy/plots/score.png").is_file()


@pytest.mark.parametrize("name", VARIANTS)
def test_a_model_is_as_it_was_saved(name):
    variant = VARIANTS[name]
    model = api.load_model(variant.models[0], trust_code=True)
    assert model.size() == tuple(variant.final(size)[0] for size in model.size()._fields)
    assert model.show()
    if variant.label == "ACE":  # its curve comes from the folds, and this model has seen them all
        data = {"data.path": ROOT / "configs/ace/networks.kb"}
        assert model.evaluate(data).measures["score"] > 0.5
    else:
        assert model.evaluate().measures["score"] == variant.final()[0]


def test_a_class_without_a_score_keeps_the_score_of_format_1(tmp_path):
    saved = json.loads(VARIANTS["1-Python"].models[0].read_text("utf-8"))
    source = saved["task"]["source_file"]
    source["text"] = source["text"].replace("def score(", "def unused(")
    source["text"] = source["text"].replace("following, float(", "following, 5 * float(")
    old, new = (
        api.load_model(written(tmp_path, json.dumps(saved | {"format": format})), trust_code=True)
        .evaluate()
        .measures["score"]
        for format in (1, 2)
    )
    assert (old, new) == pytest.approx(VARIANTS["1-Python"].final()[0] * np.array([1, 5]))
    assert old > 0


def test_a_data_set_in_a_model_of_format_1_still_serves():
    model = api.load_model(VARIANTS["1-ACE"].models[0])
    assert model.evaluate().measures["score"] > 0.5
    assert len(model.label_file(ROOT / "configs/ace/new.kb")) == 3
