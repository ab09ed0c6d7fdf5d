"""Statistics, tables and plots, on result folders whose numbers are known."""

import csv
import io
import math
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from scipy import stats

from rrl.report.formats import BY_INTERVAL, Column, Table, render
from rrl.report.plots import Look, draw_curves, figure
from rrl.report.remarks import remarks
from rrl.report.statistics import Estimate, estimate, holm, welch
from rrl.storage import layout
from rrl.storage.results import read_results
from tests.commands import fill, rrl
from tests.known_results import make_folder

LABELS = ["M×2", "a_b & 50%", "$x", "=1+1", "../x", "_y|z", r"\input{é}", "[日]"]


@pytest.fixture
def odd(tmp_path):
    rng = np.random.default_rng(0)
    return make_folder(tmp_path, {label: rng.random((3, 4)).tolist() for label in LABELS})


def csv_rows(folder, *options):
    return list(csv.DictReader(io.StringIO(rrl("table", folder, "--format=csv", *options).stdout)))


def test_intervals_and_welch_agree_with_scipy():
    rng = np.random.default_rng(1)
    first, second = rng.normal(0, 1, 7), rng.normal(1, 3, 12)
    low, high = stats.ttest_1samp(first, 0).confidence_interval()
    assert estimate(first) == pytest.approx((first.mean(), (high - low) / 2))
    expected = stats.ttest_ind(first, second, equal_var=False)
    assert welch(first, second)[1:] == pytest.approx((expected[0], expected.df, expected.pvalue))


def test_samples_without_spread_or_size():
    assert welch([1, 1], [1, 1]).p == 1
    for first, second in [([1, 1], [0, 0]), ([0.3] * 5, [0.1] * 5), ([1] * 3, [0] * 3)]:
        expected = stats.permutation_test((first, second), lambda a, b: np.mean(a) - np.mean(b))
        assert welch(first, second).p == pytest.approx(expected.pvalue)
    assert welch([0.1 + 0.2, 0.3], [0.3, 0.3]).p == 1
    assert math.isnan(welch([1], [0, 2]).p)
    assert math.isnan(estimate([1]).margin)


def test_holm_by_hand():
    adjusted = holm([0.01, 0.04, math.nan, 0.03, 0.005])
    assert adjusted == pytest.approx([0.03, 0.06, math.nan, 0.06, 0.02], nan_ok=True)


def test_the_score_table_by_hand(tmp_path):
    make_folder(tmp_path, {"a": [[0, 0.5, 1, 1], [0, 0, 0, 0.6]], "b": [[0, 0, 0, 0]]})
    first, second, test = csv_rows(tmp_path)
    wanted = {"score": 0.8, "area": (2 / 3 + 0.1) / 2, "to 0.9": 20, "reached": 1, "CPU s": 1.5}
    assert {name: float(first[name]) for name in wanted} == pytest.approx(wanted)
    assert float(first["score ±95%"]) == pytest.approx(12.7062 * 0.2, rel=1e-4)
    assert (second["seeds"], second["not run"], second["score ±95%"]) == ("1", "1", "")
    assert (test["against"], test["difference"], test["p"]) == ("a", "-0.8", "")


def test_a_sweep_over_two_keys_is_a_grid(tmp_path):
    sweeps = {f"{m}{n}": {"m": m, "n": n} for m in "12" for n in "345"}
    make_folder(tmp_path, {k: [[0, int(k) / 100]] for k in sweeps}, sweeps=sweeps)
    lines = [line.split() for line in rrl("table", tmp_path).stdout.splitlines()]
    assert ["m", "n=3", "n=4", "n=5"] in lines
    assert ["2", "0.230", "0.240", "0.250"] in lines


def test_alignment_counts_from_the_start_of_the_last_stage(tmp_path):
    make_folder(tmp_path, {"a": [[0.1, 0.2, 0.3, 0.4]]}, stages=(10, 20))
    variant = read_results(tmp_path)["a"]
    assert variant.at(10).tolist() == [0.2]
    steps, values = variant.last_stages().curve()
    assert (steps.tolist(), values.tolist()) == ([0, 10, 20], [[0, 0.3, 0.4]])
    assert csv_rows(tmp_path, "--align", "--reach", 0.3)[0]["to 0.3"] == "10"


def test_a_plot_has_means_bands_stage_marks_and_seed_counts(tmp_path):
    make_folder(tmp_path, {"a": [[0, 0.2, 1], [0, 0.4, 1]], "b": [[0, 0, 0]]}, stages=(10, 10))
    with figure(tmp_path / "figure") as (axes,):
        draw_curves(axes, read_results(tmp_path).variants)
    mean, _, mark = axes.lines
    assert mean.get_ydata() == pytest.approx([0, 0.3, 0, 1])
    (band,) = axes.collections
    assert band.get_paths()[0].vertices[:, 1].max() == pytest.approx(0.3 + 1.27062, rel=1e-4)
    assert list(mark.get_xdata()) == [10, 10]
    assert [t.get_text() for t in axes.get_legend().get_texts()] == ["a (n = 2)", "b (n = 1 of 2)"]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Training episodes", "Score")


def test_labels_stay_text_in_figures(odd):
    variants = read_results(odd).variants[:-1]  # the font has no glyph for the last
    with figure(odd / "figure") as (axes,):
        draw_curves(axes, [*variants, variants[0].labelled(r"$\nonsense$")])
    shown = [text.get_text() for text in axes.get_legend().get_texts()]
    assert shown == [*LABELS[:-1], r"$\nonsense$"]
    assert (odd / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert (odd / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_a_missing_glyph_is_said_once(odd):
    assert rrl("plot", odd).stderr.count("Glyph 26085") == 1


def test_labels_stay_text_in_tables(odd):
    assert [row["variant"] for row in csv_rows(odd)[:4]] == ["M×2", "a_b & 50%", "$x", "'=1+1"]
    text = rrl("table", odd).stdout
    assert all(label in text for label in LABELS)
    markdown = rrl("table", odd, "--format=markdown").stdout
    assert r"| \_y\|z" in markdown
    latex = rrl("table", odd, "--format=latex").stdout
    assert r"a\_b \& 50\%" in latex
    assert r"\input" not in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_pass_through_pdflatex(odd):
    tables = rrl("table", odd, "--format=latex").stdout
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (odd / "t.tex").write_text(f"{preamble}\n{tables}\\end{{document}}\n", "ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=odd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_labels_make_distinct_names_inside_the_folder(tmp_path):
    names = [layout.file_name(label) for label in [*LABELS, "..", ".", "/", "a/b", "日" * 300]]
    assert len(set(names)) == len(names)
    for name in names:
        (tmp_path / name).mkdir()
    assert len(list(tmp_path.iterdir())) == len(names)


@pytest.mark.parametrize("name", [layout.MANIFEST, layout.CURVES, layout.RUNS])
def test_a_damaged_folder_is_bad_input(odd, name):
    (odd / name).write_text("variant,seed\n$x,one\n")
    assert "damaged" in rrl("table", odd, status=2).stderr


def test_an_unknown_measure_or_baseline_gets_a_hint(odd):
    assert "did you mean nodes?" in rrl("plot", odd, "--measure=node", status=2).stderr
    assert "did you mean M×2?" in rrl("table", odd, "--baseline=Mx2", status=2).stderr


@pytest.mark.parametrize(
    ("mean", "margin", "shown"),
    [
        (0.87654, 0.0123, "0.877 ± 0.012"),
        (0.87654, 0.0996, "0.88 ± 0.10"),
        (187.654, 23.4, "188 ± 23"),
        (-0.001, 0.5, "0.00 ± 0.50"),
        (1, 0, "1.000 ± 0.000"),
        (0.87654, math.nan, "0.877"),
    ],
)
def test_rounding_follows_the_interval(mean, margin, shown):
    table = Table("t", [Column("x", BY_INTERVAL)], [[Estimate(mean, margin)]])
    assert render([table]).splitlines()[-1].strip() == shown


def test_a_table_says_what_is_unlike(tmp_path):
    larger = {"config": {"schedule": [{"environment": {"blocks": 9}}]}, "score": "Share solved"}
    make_folder(tmp_path, {"a": [[0, 1, 1]] * 2, "b": [[0, 0]] * 2}, b=larger)
    first, second, test = csv_rows(tmp_path)
    assert (first["episodes"], second["episodes"]) == ("20", "10")
    assert test["unlike in"] == "episodes (10, 20); the task tested on"
    assert "Share solved (b)" in rrl("table", tmp_path).stdout


def test_a_measure_that_starts_above_its_level_falls_to_it(tmp_path):
    curves = make_folder(tmp_path, {"a": [[8, 5, 3, 2]]}) / layout.CURVES
    header, *rows = curves.read_text().splitlines()
    curves.write_text("\n".join([f"{header},steps", *(f"{r},{r.split(',')[4]}" for r in rows)]))
    assert csv_rows(tmp_path, "--measure=steps", "--reach=3")[0]["down to 3"] == "20"
    assert csv_rows(tmp_path, "--reach=3")[0]["to 3"] == "0"
    assert [*csv_rows(tmp_path, "--measure=nodes")[0]][1:4] == ["variant", "seeds", "nodes"]
    assert len(csv_rows(tmp_path, "--measure=nodes")[0]) == 5


def test_an_untrained_r_squared_does_not_swamp_the_area(tmp_path):
    make_folder(tmp_path, {"a": [[-1e13, 1, 1]]}, a={"score": layout.R_SQUARED})
    assert read_results(tmp_path)["a"].area().tolist() == [0.75]


def test_a_baseline_is_a_level_line_and_a_paper_chooses_its_look(tmp_path):
    make_folder(tmp_path, {"a": [[0, 0, 1, 1]], "b": [[0.1, 0.3]]}, b={"learns": False})
    with figure(tmp_path / "figure") as (axes,):
        draw_curves(axes, read_results(tmp_path).only(["b", "a"]).variants)
        Look(title="Mine", ylabel="Solved").apply(axes)
    level, _ = axes.lines
    assert (set(level.get_ydata()), max(level.get_xdata())) == ({0.2}, 30)
    assert (axes.get_title("left"), axes.get_ylabel()) == ("Mine", "Solved")
    rrl("plot", tmp_path, "--size=3.3x2.5", "--measure=score", "--variant=a")
    assert Image.open(tmp_path / "plots/score.png").size == (660, 500)


def test_a_summary_says_which_runs_end_no_better_than_random_play(tmp_path):
    variants = {"stuck": {"regressor.min_samples": 10**6}, "good": {"regressor": "tabular"}}
    config = {"episodes": 60, "environment": {"type": "blocks", "goal": "stack", "blocks": 3}}
    results = read_results(fill(config | {"regressor": "tg", "variants": variants}, tmp_path))
    said, advice = remarks(results)
    assert said.startswith("stuck ends no better than random play in 1 of 1 runs")
    assert "guidance" in advice
    assert results["good"].final("environment_steps") == results["good"].final("training_steps")
    assert 60 <= results["good"].final("training_steps") <= 120  # one or two moves an episode
