"""The rules behind the report's verdicts. `make reproduce-quick` covers the report as a whole."""

from fractions import Fraction
from statistics import mean

import pytest
import yaml

from experiments.reproduce import measures, odds, report, verdicts
from experiments.reproduce.running import CONFIGS, shortened
from experiments.reproduce.verdicts import Verdict
from rrl.config.design import load_design
from rrl.storage.results import read_results
from tests.known_results import make_folder

LOW, BARELY_HIGHER, HIGH = [0.50, 0.52, 0.54], [0.51, 0.53, 0.55], [0.96, 0.97, 0.98]
STEADY, ERRATIC = [100, 101, 102, 103, 104, 105], [1, 3, 9, 30, 90, 300]


@pytest.mark.parametrize(
    ("rule", "holds_for", "fails_for"),
    [
        (verdicts.more, (HIGH, LOW), (BARELY_HIGHER, LOW)),
        (verdicts.more, (HIGH, LOW), (LOW, HIGH)),
        (verdicts.more, (HIGH, LOW, 0.001), (HIGH, LOW, 1e-9)),
        (verdicts.ahead, (BARELY_HIGHER, LOW), (LOW, LOW)),
        (verdicts.alike, (LOW, BARELY_HIGHER), (LOW, HIGH)),
        (verdicts.ratio_within, (HIGH, LOW, 1.5, 2), (LOW, HIGH, 1.5, 2)),
        (verdicts.varies_more, (ERRATIC, STEADY), (STEADY, ERRATIC)),
        (verdicts.varies_more, (ERRATIC, [7] * 6), (STEADY, [7] * 6)),
        (verdicts.at_least, (HIGH,), (LOW,)),
        (verdicts.below, (LOW,), (HIGH,)),
        (verdicts.near, (STEADY, 70), (STEADY, 60)),
        (verdicts.near, (STEADY, 150), (STEADY, 160)),
        (verdicts.attained, (LOW, 0.5, 0.6), (LOW, 0.4, 0.6)),
    ],
)
def test_each_rule_can_go_either_way(rule, holds_for, fails_for):
    assert rule(*holds_for).verdict == Verdict.REPRODUCED
    assert rule(*fails_for).verdict == Verdict.NOT_REPRODUCED


def test_a_share_beyond_an_exact_bound_is_impossible():
    assert verdicts.attained(LOW, published=0.76, bound=0.47).verdict == Verdict.IMPOSSIBLE


def test_one_failing_part_fails_a_claim():
    parts = {"a": verdicts.at_least(HIGH), "b": verdicts.at_least(LOW)}
    verdict, evidence = verdicts.every(parts)
    assert (verdict, evidence[:11]) == (Verdict.NOT_REPRODUCED, "1 of 2 hold")


def test_the_odds_of_tic_tac_toe():
    assert odds.chance(odds.DRAW, "optimal", mean) == Fraction(1, 192)
    assert odds.chance(odds.WIN, "lookahead", max) == Fraction(7, 15)


def test_measures_of_a_curve_by_hand(tmp_path):
    make_folder(tmp_path, {"a": [[0, 0.9, 0.6, 0.2, 0.4, 1]]}, stages=(20, 30))
    variant = read_results(tmp_path)["a"]
    assert measures.early(variant) == pytest.approx([0.9])
    assert measures.largest_jump(variant) == pytest.approx([0.3])
    assert measures.stage_end(variant, 0) == pytest.approx([0.6])
    assert measures.recovery(variant, 1) == pytest.approx([0.3])
    assert measures.under_drift(variant) == pytest.approx([(0.1 + 0.3 + 0.7) / 3])


def test_a_quick_run_keeps_every_variant_and_test():
    def tests(design):
        return {v.label: v.config.length / v.config.evaluation.every for v in design.variants}

    full = load_design(CONFIGS["tgr-tictactoe"])
    quick = shortened(full)
    assert tests(quick) == tests(full)
    assert quick.variants[0].config.length < full.variants[0].config.length


def test_explanations_name_claims_that_exist():
    keys = [claim.key for claims in report.PAPERS.values() for claim in claims]
    assert len(set(keys)) == len(keys)
    groups = yaml.safe_load((report.HERE / "explanations.yaml").read_text("utf-8"))
    assert {key for group in groups for key in group["claims"]} <= set(keys)
