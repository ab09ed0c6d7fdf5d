"""Reading ACE data sets, and keeping their targets from the learner."""

import re
from contextlib import suppress
from random import Random

import pytest

from rrl.agents import Supervised
from rrl.datasets.ace import Ace
from rrl.errors import InputError
from rrl.logic.facts import unpack
from rrl.regressors import REGRESSORS
from rrl.settings import SourceFile
from tests.mutations import mutations
from tests.shared_data import DATA, ROOT, needs_data

NETWORKS = {part: (ROOT / f"configs/ace/networks.{part}").read_text() for part in ("kb", "s", "bg")}

# A crate's price is 10 if it holds something gold, plus 0.5 if it holds anything heavy.
CRATES = {
    "kb": "".join(
        f"price(c{n},{10 * (n % 2) + 0.5 * (n % 3 == 0)}). holds(c{n},i1). holds(c{n},i2). "
        f"made_of(c{n},i1,{'gold' if n % 2 else 'tin'}). "
        f"weight(c{n},i2,{1.5 + 7 * (n % 3 == 0)}).\n"
        for n in range(24)
    ),
    "s": "predict(price(+crate,-euros)).\n",
    "bg": "",
}


def from_text(texts, **changes):
    given = texts | changes
    files = {part: {"name": f"set.{part}", "text": given.pop(part)} for part in ("kb", "s", "bg")}
    parts = {"path": files["kb"], "settings": files["s"], "background": files["bg"]}
    return Ace(Ace.Settings(type="ace", **parts, **given))


def from_file(path):
    return Ace(Ace.Settings(type="ace", path=path))


def trained(data, passes=40):
    learner = Supervised(lambda: REGRESSORS.find("tg")(data.bias(), min_samples=60), data.classes)
    rng = Random(0)
    for _ in range(passes):
        learner.learn(rng.sample(data.examples, len(data.examples)))
    return learner


def fit(data):
    """What a tree says of the examples that it learned from, beside their labels."""
    situations, labels = zip(*data.examples, strict=True)
    return trained(data).labels(situations), list(labels)


def visible(data):
    """The names that reach a distance or kernel through the facts, or a tree through the bias."""
    facts = {fact.name for example in data.examples for fact in unpack(example.situation.facts)}
    return facts | set(re.findall(r"\w+", data.bias().text))


def in_keys_form(models):
    """The networks, with each one's name as the first argument of its facts."""
    lines = []
    for name, body in re.findall(r"begin\(model\((\w+)\)\)\.(.*?)end\(model", models, re.DOTALL):
        body = body.replace("(", f"({name},")
        lines.append(re.sub(r"\b(exposed|risky|safe)\.", rf"status({name},\1).", body))
    return "".join(lines)


def keyed_networks():
    keyed = r"\b(public|stores_data|linked|runs|cable)\("
    settings = ["predict(status(+network,-risk))."]
    for line in NETWORKS["s"].splitlines()[1:]:
        key = {"type": "network", "rmod": "+N"}.get(line[:4], "N")
        settings.append(re.sub(keyed, rf"\1({key},", line))
    rules = re.sub(keyed, r"\1(N,", NETWORKS["bg"])
    return {"kb": in_keys_form(NETWORKS["kb"]), "s": "\n".join(settings), "bg": rules}


def test_three_classes_are_learned_through_background_rules():
    data = from_file(ROOT / "configs/ace/networks.kb")
    assert data.classes == ("exposed", "risky", "safe")
    guesses, labels = fit(data)
    assert guesses == labels


def test_both_forms_give_the_same_tree():
    shown = trained(from_text(NETWORKS)).show()
    assert "stores_data" in shown
    assert trained(from_text(keyed_networks())).show() == shown


def test_a_numeric_target_is_learned_with_a_derived_bias():
    data = from_text(CRATES)
    assert data.classes == ()
    guesses, labels = fit(data)
    assert guesses == pytest.approx(labels)


@pytest.mark.parametrize("texts", [NETWORKS, keyed_networks()], ids=["models", "keys"])
def test_new_examples_need_no_labels(texts):
    data, text = from_text(texts), (ROOT / "configs/ace/new.kb").read_text()
    file = SourceFile(name="new.kb", text=text if texts is NETWORKS else in_keys_form(text))
    names, situations = zip(*Ace.read_examples(data.settings, file), strict=True)
    assert names == ("shop", "school", "clinic")
    assert trained(data).labels(situations) == ["exposed", "risky", "safe"]


def test_a_misspelt_predicate_in_new_examples_is_refused_and_a_new_one_is_not():
    def read(fact):
        file = SourceFile(name="new.kb", text=f"begin(model(c)). {fact}. end(model(c)).")
        return Ace.read_examples(from_text(CRATES).settings, file)

    assert len(read("owner(ann)")) == 1
    with pytest.raises(ValueError, match="no weigth/2; write weight/2"):
        read("weigth(i1,3)")


def test_the_target_and_its_aliases_are_hidden():
    rows = (
        f"potency({n},{n - 9.5}). {'pos' if n > 9 else 'neg'}({n}). serial({n},{n}). "
        f"verdict({n},lab,{'pos' if n > 9 else 'neg'}). mass({n},{n % 4}.5).\n"
        for n in range(20)
    )
    rules = """active(M,pos) :- potency(M,P), P > 0.
        active(M,neg) :- potency(M,P), P =< 0.
        strong(M) :- potency(M,P), P > 5.
        summary(M,W,C) :- mass(M,W), active(M,C).
        light(M) :- mass(M,W), W < 2."""
    data = from_text({"kb": "".join(rows), "s": "predict(active(+drug,-class)).", "bg": rules})
    assert [example.label for example in data.examples] == ["neg"] * 10 + ["pos"] * 10
    aliases = {"active", "potency", "pos", "neg", "serial", "verdict", "strong", "summary"}
    assert visible(data) & (aliases | {"mass", "light"}) == {"mass", "light"}
    assert "neg, pos, potency, serial, strong, summary, verdict" in data.notes()[0]


def models(facts, settings="classes([pos,neg]).", count=40, **changes):
    """`facts(n, label)` gives each example's. The first half is negative."""
    labels = ["pos" if 2 * n >= count else "neg" for n in range(count)]
    rows = (
        f"begin(model(e{n})). {label}. {facts(n, label)} end(model(e{n})).\n"
        for n, label in enumerate(labels)
    )
    return from_text({"kb": "".join(rows), "s": settings, "bg": ""}, **changes)


def test_with_modes_every_learner_sees_just_what_they_reach():
    data = models(
        lambda n, label: f"size({n % 3}). verdict({label[0]}). hue(h{n % 2}).",
        "classes([pos,neg]). rmode(big).",
        bg="big :- size(2).",
    )
    assert visible(data) & {"size", "verdict", "hue"} == {"size"}


@pytest.mark.parametrize(
    ("fact", "outcome"),
    [
        (lambda n, label: f"odd({label if n else 'unknown'}).", "hidden"),
        (lambda n, label: f"odd({n * 17 % 40}).", "hidden"),
        (lambda n, label: f"odd({label if n else 'pos'}).", "states the label in 39 of its 40"),
        (lambda n, label: f"odd({label if n % 2 else 'none'}).", "states the label in 20 of"),
        (lambda n, label: f"odd({n}).", "numbers the examples"),
        (lambda n, label: f"odd({'pos' if n % 3 else label}).", "seen"),
        (lambda n, label: f"odd({'high' if label == 'pos' else 'low'}).", "seen"),
    ],
)
def test_without_modes_a_copy_is_hidden_and_a_doubt_is_the_users_to_settle(fact, outcome):
    if outcome in ("hidden", "seen"):
        assert ("odd" in visible(models(fact))) == (outcome == "seen")
    else:
        with pytest.raises(InputError, match=f"odd/1 {outcome}.*ignore: .*keep: "):
            models(fact)
        assert "odd" not in visible(models(fact, ignore=["odd"]))
    assert "odd" in visible(models(fact, keep=["odd"]))


def test_other_data_is_read_as_the_training_set_was_and_a_model_keeps_none_of_it():
    training = models(lambda n, _: f"age({n // 2}). name(secret_{n}).", ignore=["name"])
    test = models(lambda n, _: f"age({n}). name(x). new(y).", "", **training.keys_for_tests())
    assert [str(fact) for fact in unpack(test.examples[3].situation.facts)] == ["age(3)"]
    assert (test.classes, test.examples[-1].label) == (training.classes, "pos")
    saved = training.settings_for_model().model_dump_json()
    assert not re.search(r"secret|age\(\d", saved)
    kept = Ace.Settings.model_validate_json(saved)
    ((_, situation),) = Ace.read_examples(kept, file_of("begin(model(a)). age(3). end(model(a))."))
    assert situation == test.examples[3].situation
    with pytest.raises(InputError, match="holds no examples"):
        Ace(kept)


def test_a_model_of_format_1_still_sees_what_it_learned_from():
    data = models(lambda n, _: f"size({n % 3}). hue(red).", "classes([pos,neg]). rmode(size(1)).")
    old = Ace.reading_of_format_1(data.settings, ":- dynamic(size/1). :- dynamic(hue/1).")
    ((_, situation),) = Ace.read_examples(old, file_of("begin(model(a)). hue(red). end(model(a))."))
    assert unpack(situation.facts)


def file_of(text):
    return SourceFile(name="new.kb", text=text)


def crates(settings, key="c{}", **changes):
    """A crate is heavy if some item in it weighs over 7. The key is the last argument."""
    rows = (
        f"crate({name},{'heavy' if n % 10 > 7 else 'light'}). weight(i,{n % 10},{name}).\n"
        for n, name in enumerate(map(key.format, range(20, 60)))
    )
    return from_text({"kb": "".join(rows), "s": settings, "bg": ""}, **changes)


@pytest.mark.parametrize("key", ["c{}", "{}"])
@pytest.mark.parametrize(
    "lines",
    [
        "rmode(weight(-I,#[8,9],+K)).",
        "root(crate(K,C)). rmode(weight(-I,#[8,9],+K)).",
        "rmode(weight(-,#,+)).",
        "rmode(3: weight(-item,#kilos,+key)).",
        "rmode(#(T: limit(T), (weight(-I,-W,+K), W > T))). limit(3). limit(7).",
        "rmode(2: #(5*inf*W: weight(_,W,_), weight(-I,W,+K))).",
        "rmode(#((I,W): weight(I,W,K), weight(I,W,+K))).",
        "rmode(#(T: threshold(weight(_,W,_),[W],T), (weight(-I,-V,+K), V > T))).",
    ],
)
def test_tildes_ways_of_writing_modes_are_read_wherever_the_key_stands(key, lines):
    data = crates(f"predict(crate(+,-)). {lines}", key)
    guesses, labels = fit(data)
    assert (guesses, data.notes()) == (labels, [])


@pytest.mark.parametrize("key", ["p{}", "{}"])
def test_modes_that_follow_a_link_to_another_example_are_refused(key):
    names = list(map(key.format, range(20)))
    rows = (f"ill({it},{'yn'[n % 2]}). knows({it},{names[n * 7 % 20]}). coughs({it}).\n"
            for n, it in enumerate(names))  # fmt: skip
    modes = "predict(ill(+person,-class)).\nrmode(knows(+P,-Q)). rmode(coughs(+Q))."
    with pytest.raises(InputError, match="line 2: knows/2 relates examples"):
        from_text({"kb": "".join(rows), "s": modes, "bg": ""})


def test_facts_that_stood_in_the_background_file_are_asked_for():
    texts = {"kb": "c(a,x). c(b,y).", "s": "predict(c(+,-)). rmode(big(+K)).", "bg": "big(a)."}
    kept = from_text(texts).settings_for_model()
    with pytest.raises(InputError, match="no facts of big/0"):
        Ace.read_examples(kept, file_of("c(a,unknown)."))


@pytest.mark.parametrize(
    ("settings", "system"),
    [
        (":- modeh(1,sold(+lot)).\n:- modeb(*,has(+lot,-item)).", "Aleph"),
        ("// modes\nmode: sold(+lot).", "BoostSRL"),
        ("head_pred(sold,1).", "Popper"),
    ],
)
def test_another_systems_files_are_named(settings, system):
    with pytest.raises(InputError, match=f"format of {system}.*not read"):
        from_text(CRATES, s=settings)


def test_ignore_hides_a_predicate_and_the_rules_that_read_it():
    rules = "shiny(C) :- made_of(C,_,gold)."
    assert {"made_of", "shiny"} <= visible(from_text(CRATES, bg=rules))
    assert not {"made_of", "shiny"} & visible(from_text(CRATES, bg=rules, ignore=["made_of"]))
    with pytest.raises(InputError, match="did you mean made_of"):
        from_text(CRATES, ignore=["madeof"])


def test_a_rule_that_cannot_run_is_refused_only_if_the_bias_needs_it():
    rules = NETWORKS["bg"] + "hub(H) :- findall(G, linked(H,G), [_,_|_]).\n"
    assert from_text(NETWORKS, bg=rules).bias().modes
    with pytest.raises(InputError, match=r"set\.bg, line 6: Prolog's findall/3"):
        from_text(NETWORKS, bg=rules, s=NETWORKS["s"] + "rmode(hub(+H)).").bias()


def test_settings_of_tilde_are_listed_once():
    data = from_text(NETWORKS, s="talking(3). constraint(p(X),q(X)). talking(2).\n" + NETWORKS["s"])
    assert data.notes() == ["these ACE settings do not apply here: talking, constraint"]


@pytest.mark.parametrize(
    ("part", "old", "new", "message"),
    [
        ("kb", "end(model(n1)).", "", r"line 7: end\(model\(n1\)\) must come first"),
        ("kb", "end(model(n60)).", "", "model n60 never ends"),
        ("kb", "model(n2)", "model(n1)", "line 7: model n1 is given twice"),
        ("kb", "n1)). exposed.", "n1)).", "n1 must have one label, but has none"),
        ("kb", "n1)). exposed.", "n1)). exposed. safe.", "but has exposed and safe"),
        ("kb", "n1)). exposed.", "n1)). exposed. public(H).", "line 3: a model holds only facts"),
        ("kb", "n1)). exposed.", "n1)). exposed", "line 4: cannot read"),
        ("s", "classes([exposed,risky,safe]).", "", "names no target"),
        ("s", "+-H", "+H", "line 7: every mode needs a .variable"),
        ("s", "rmode(public(+-H))", "rmode(risky)", "line 7: this tests the target, risky"),
        ("s", "rmode(public(+-H))", "rmod(public(+-H))", "line 7: .*did you mean rmode"),
    ],
)
def test_a_fault_is_named(part, old, new, message):
    assert old in NETWORKS[part]
    with pytest.raises(InputError, match=rf"set\.{part}.*{message}"):
        from_text(NETWORKS, **{part: NETWORKS[part].replace(old, new)}).bias()


def test_a_rule_that_relates_two_examples_is_refused():
    texts = keyed_networks()
    rules = texts["bg"] + "stores_data(N,H) :- runs(N,H,S), runs(Other,H,S), N \\= Other."
    with pytest.raises(InputError, match=r"set\.bg, line 6: this relates examples"):
        from_text(texts, bg=rules).bias()


def test_files_saved_on_windows_with_quotes_and_comments_read_the_same(tmp_path):
    for part, text in NETWORKS.items():
        text = re.sub(r"\b(sql|safe|n1)\b", r"'\1'", text).replace(" ", "\t")
        text = "/* é */\n" + text.replace("\n", " % note\n")
        (tmp_path / f"set.{part}").write_text(text, encoding="utf-8-sig", newline="\r\n")
    resaved, clean = from_file(tmp_path / "set.kb"), from_text(NETWORKS)
    assert resaved.examples == clean.examples
    assert resaved.bias().text == clean.bias().text


@pytest.mark.parametrize("part", ["kb", "s", "bg"])
@pytest.mark.parametrize("form", ["models", "keys", "derived"])
def test_damaged_files_give_a_result_or_our_own_error(form, part):
    few = NETWORKS["kb"].partition("begin(model(n4))")[0]
    texts = {
        "models": NETWORKS | {"kb": few},
        "keys": keyed_networks() | {"kb": in_keys_form(few)},
        "derived": NETWORKS | {"kb": few, "s": "classes([exposed,risky,safe]). talking(0)."},
    }[form]
    read = []
    for damaged in mutations(texts[part], 80):
        with suppress(InputError):
            read.append(trained(from_text(texts, **{part: damaged}), passes=1))
    assert 0 < len(read) < 80


@needs_data
@pytest.mark.parametrize(
    ("path", "size", "classes"),
    [
        ("bongard/bongard.kb", 392, 2),
        ("machines/mach.kb", 15, 3),
        ("machines-keys/mach.kb", 15, 3),
        ("mutagenesis/muta.kb", 230, 2),
    ],
)
def test_the_public_sets_load_unchanged_and_hide_their_targets(path, size, classes):
    data = from_file(DATA / "ace" / path)
    assert (len(data.examples), len(data.classes)) == (size, classes)
    assert data.bias().modes
    assert not visible(data) & {*data.classes, "testnr", "dmuta", "logmutag", "allnum"}


@needs_data
def test_both_forms_of_the_machines_give_the_same_tree():
    forms = [from_file(DATA / "ace" / form / "mach.kb") for form in ("machines", "machines-keys")]
    assert trained(forms[0]).show() == trained(forms[1]).show()
    guesses, labels = fit(forms[0])
    assert guesses == labels
