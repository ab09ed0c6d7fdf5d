"""Configs as people type them."""

import contextlib
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rrl.config.design import load_design
from rrl.config.yaml_text import read_assignments
from rrl.errors import InputError
from tests.commands import ROOT, SMALL, rrl, written

BLOCKS = "environment:\n  type: blocks\n"


def summaries(design):
    return {variant.label: variant.config.summary for variant in design.variants}


def resolved(tmp_path, text, *changes):
    return summaries(load_design(written(tmp_path, text), changes))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(word, word) for word in ("on", "no", "off", "1:10", "3..5", "2001-01-01", "0x10")],
        *[("1e-3", 0.001), ("010", 10), ("10_000", 10_000), ("'5'", "5"), ("True", True)],
    ],
)
def test_a_scalar_means_what_it_says(text, value):
    read = read_assignments([f"key={text}"])["key"]
    assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        (BLOCKS + "episods: 5", ":3: episods", "did you mean episodes?"),
        (BLOCKS + "  gaol: stack", ":3: environment.gaol", "did you mean goal?"),
        (BLOCKS + "episodes: 5\nepisodes: 6", ":4: episodes", "also on line 3"),
        (BLOCKS + "episodes: -5", ":3: episodes", "greater than or equal to 1"),
        (BLOCKS + "episodes: true", ":3: episodes", "should be a number"),
        (BLOCKS + "agent:\n  discount: 1.5", ":4: agent.discount", "less than or equal to 1"),
        (BLOCKS + "agent:\n  discount: nan", ":4: agent.discount", "finite"),
        (BLOCKS + "regressor:\n  type: trendy", ":4: regressor.type", "did you mean trendi?"),
        (BLOCKS + "  blocks: 1:10", ":3: environment.blocks", "such as 3..5"),
        (BLOCKS + "  bias: none.pl", ":3: environment.bias", "cannot read"),
        ("environment: {type: blocks, goal: on(A,B)}", ":1: environment.goal", "in quotes"),
        (BLOCKS + "sweep:\n  environment.goal: [on(A,B)]", ":4: sweep.environment", "in quotes"),
        (BLOCKS + "sweep:\n  episodes: 5", ":4: sweep.episodes", "list of values"),
        ("environment:\n\ttype: blocks", ":2", "spaces, not tabs"),
        ("episodes:\xa05\n" + BLOCKS, ":2", "no-break space"),
        (BLOCKS + "seeds: [1, 1]", ":3: seeds", "twice"),
        (BLOCKS + "examples: 5", ":3: examples", "does not go with `environment`"),
        (BLOCKS + "episodes: 5\nschedule: [{episodes: 5}]", ":3: episodes", "keep one"),
        (BLOCKS + "schedule: [{announce: true}]", ":3: schedule.0", "needs the key episodes"),
        (BLOCKS + "agent: policy\nregressor: tg", ":4: regressor", "takes no regressor"),
        (BLOCKS + "guidance: {every: 3, traces: 4}", ":3: guidance", "do not fit"),
        (BLOCKS + "evaluation: {folds: 3}", ":3: evaluation.folds", "fixed set"),
        (BLOCKS + "variants: {a: {}, A: {}}", ":3: variants", "letter case"),
        (BLOCKS + "variants: {a: {seeds: 3}}", ":3: variants.a.seeds", "unknown key"),
        (BLOCKS + "name: !!python/name:os.system", ":3: name", "not supported"),
        ("episodes: 5", "", "needs a task"),
        ("", "", "rrl init"),
    ],
)
def test_a_mistake_is_named_with_its_place_before_any_work(tmp_path, text, place, advice):
    config = written(tmp_path, text)
    message = rrl("run", config, "-o", tmp_path / "out", status=2).stderr
    assert f"{config}{place}" in message
    assert advice in message
    assert message.count("\n") == 1
    assert not (tmp_path / "out").exists()


def _doubling_aliases():
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    "text",
    [
        _doubling_aliases(),
        "a: &a [*a]",
        "a: " + "[" * 5000,
        ".".join("a" * 400) + ": 1",
        "#" * 600_000,
        BLOCKS + "sweep:\n" + "".join(f"  key{n}: [1, 2]\n" for n in range(60)),
        BLOCKS + "seeds: 100000\nvariants: {a: {}, b: {}}",
        BLOCKS + "episodes: 1000000\nevaluation: {every: 1}",
    ],
    ids=["aliases", "cycle", "nesting", "dots", "size", "sweep", "runs", "tests"],
)
def test_past_a_limit_comes_a_refusal(tmp_path, text):
    with pytest.raises(InputError, match="the limit of"):
        resolved(tmp_path, text)


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "---\n" + text.replace("\n", "  # é\n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: text.replace("3..4", "[4, 3]").replace("type: trendi", "type: TRENDI"),
        lambda text: text.replace("{regressor: {type: tg,", "{regressor.type: tg, regressor: {"),
    ],
)
def test_spellings_of_one_config_resolve_alike(tmp_path, respell):
    assert respell(SMALL) != SMALL
    assert resolved(tmp_path, respell(SMALL)) == resolved(tmp_path, SMALL)


def test_numbers_may_be_quoted(tmp_path):
    design = load_design(written(tmp_path, BLOCKS + 'seeds: "2"\nepisodes: "7"'))
    assert (design.seeds, design.variants[0].config.length) == ([0, 1], 7)


def test_a_sweep_is_crossed_with_the_variants(tmp_path):
    found = resolved(tmp_path, SMALL + "sweep: {regressor.min_samples: [5, 7], episodes: [8]}")
    assert {label: run["regressor"]["min_samples"] for label, run in found.items()} == {
        f"{family}, min_samples={size}, episodes=8": size
        for family in ("TG", "TRENDI")
        for size in (5, 7)
    }


def test_set_has_the_last_word(tmp_path):
    found = resolved(tmp_path, SMALL + "sweep: {episodes: [1, 2]}", "episodes=9", "guidance=null")
    assert [run["schedule"][0]["episodes"] for run in found.values()] == [9, 9]
    assert "guidance" not in found["TG"]


def test_a_new_type_starts_its_block_afresh(tmp_path):
    text = BLOCKS + "regressor: {type: trendi, max_variance: 3}\nvariants:\n"
    text += (
        "  same: {regressor: {min_samples: 9}}\n  other: {regressor: rib}\n  own: {agent: policy}"
    )
    found = resolved(tmp_path, text)
    assert found["same"]["regressor"]["max_variance"] == 3
    assert found["other"]["regressor"]["max_variance"] != 3
    assert "regressor" not in found["own"]


def test_nested_environments_change_only_the_keys_they_name(tmp_path):
    text = BLOCKS + "evaluation: {environment: {blocks: 9}}\nschedule:\n"
    text += (
        "- {episodes: 5, environment: {goal: stack}}\n- {episodes: 5, environment: {goal: unstack}}"
    )
    (run,) = resolved(tmp_path, text).values()
    tested = [(s["tested_on"]["goal"], s["tested_on"]["blocks"]) for s in run["schedule"]]
    assert tested == [("stack", [9]), ("unstack", [9])]


def test_setting_the_length_does_not_drop_a_schedule(tmp_path):
    text = BLOCKS + "schedule: [{episodes: 5}, {episodes: 6}]"
    with pytest.raises(InputError, match=r"schedule\.0\.episodes"):
        resolved(tmp_path, text, "episodes=3")
    (run,) = resolved(tmp_path, text, "schedule.1.episodes=3").values()
    assert [stage["episodes"] for stage in run["schedule"]] == [5, 3]


_PIECES = [*"{}[]:,-&*#'\"\n\t .|>?%0", "null", "type", "schedule", "sweep", "data", "1e999", "<<"]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(0, len(SMALL)), st.integers(0, 9), st.sampled_from(_PIECES))))
def test_any_edit_gives_a_design_or_our_own_error(tmp_path_factory, edits):
    text = SMALL
    for start, cut, piece in edits[:3]:
        text = text[:start] + piece + text[start + cut :]
    with contextlib.suppress(InputError):
        assert resolved(tmp_path_factory.getbasetemp(), text)


@pytest.mark.parametrize(
    "config",
    sorted([*ROOT.glob("configs/**/*.yaml"), *ROOT.glob("rrl/starters/*.yaml")]),
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_every_shipped_config_is_valid(config):
    assert "is valid" in rrl("check", config).stdout


STAGES = BLOCKS + "schedule:\n" + "- {episodes: 5, environment: {blocks: 3}}\n" * 2


@pytest.mark.parametrize(
    ("text", "changes", "advice"),
    [
        (STAGES + "sweep: {environment.blocks: [3, 9]}", [], "schedule.1.environment.blocks"),
        (STAGES + "variants: {a: {environment.blocks: 9}}", [], "schedule.1.environment.blocks"),
        (STAGES, ["environment.blocks=9"], "schedule.1.environment.blocks"),
        (BLOCKS + "sweep: {guidance.every: [9, 8]}", ["guidance=null"], "swept"),
        (BLOCKS + "sweep: {regressor.min_samples: [9, 8]}", ["agent=policy"], "not be swept"),
    ],
)
def test_a_value_that_would_not_be_used_is_refused(tmp_path, text, changes, advice):
    with pytest.raises(InputError, match=advice):
        resolved(tmp_path, text, *changes)


def test_a_setting_without_effect_is_said_before_any_run(tmp_path):
    text = BLOCKS + "agent: {exploration: %s}\nsweep: {agent.temperature: [1, 2]}"
    said = rrl("check", written(tmp_path, text % "epsilon-greedy")).stderr
    assert said.count("temperature: has no effect without") == 1
    assert not rrl("check", written(tmp_path, text % "boltzmann")).stderr


def test_a_key_that_serves_some_variant_is_in_order_unless_it_is_swept(tmp_path):
    def notes(text, learners):
        variants = {name: {"regressor": name} for name in learners}
        return load_design(written(tmp_path, f"{BLOCKS}{text}\nvariants: {variants}")).notes

    assert "uses the task's distance" in notes("  mismatch_penalty: 2", ["tg"])[0]
    assert not notes("  mismatch_penalty: 2", ["tg", "rib"])
    assert len(notes("sweep: {environment.mismatch_penalty: [1, 2]}", ["tg", "rib"])) == 1
    assert not notes("sweep: {environment.mismatch_penalty: [1, 2]}", ["trendi"])


def test_a_baseline_is_one_variant_beside_a_sweep(tmp_path):
    text = BLOCKS + "agent: {exploration: boltzmann}\nsweep: {regressor.min_samples: [5, 7]}\n"
    found = resolved(tmp_path, text + "variants: {TG: {regressor: tg}, chance: {agent: random}}")
    assert list(found) == ["TG, min_samples=5", "TG, min_samples=7", "chance"]


def test_a_variant_with_a_regressor_leaves_the_policy_agent(tmp_path):
    found = resolved(tmp_path, BLOCKS + "agent: policy\nvariants: {a: {}, b: {regressor: tg}}")
    assert [run["agent"]["type"] for run in found.values()] == ["policy", "q-learning"]


def test_paths_may_be_written_as_on_windows(tmp_path):
    shutil.copytree(ROOT / "configs/pddl", tmp_path / "my files")
    text = "environment:\n  type: pddl\n  domain: ./my files/domain.pddl\n"
    text += "  problems: my files/training/p[12].pddl\nagent: random"
    assert resolved(tmp_path, text.replace("/", "\\")) == resolved(tmp_path, text)


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"regressor": "rib"}, "has the regressor tg"),
        ({"agent": "policy"}, "has the agent q-learning"),
        ({"environment": None, "data": "bongard"}, "did not learn from `data`"),
        ({"seeds": 3}, "no model of seed 2"),
        ({"start_from": "nowhere"}, "there is no file"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(changes, advice):
    config = {"environment": "blocks", "start_from": ROOT / "tests/fixtures/results/runs/TG"}
    assert load_design(config).variants[0].label == "TG"
    with pytest.raises(InputError, match=advice):
        load_design(config | changes)
