"""The widget from Python."""

import base64
import gc
import weakref

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from front_end import do, finish_background, legend, shown, tick, watch
from pytest import approx
from samples import fit, males, simulated

import rocwidget as rw
from rocwidget.widget.traits import TRAITS


def test_an_assignment_refits_at_once(widget, penguins):
    widget.predictors += ["species"]
    expected = males(penguins, "body_mass_g + species")
    assert widget.model.coefficients.equals(expected.coefficients)
    assert (widget.point, widget.cutoff) == (expected.roc.best(), expected.roc.best().cutoff)


def test_a_model_that_was_kept_outlives_the_next_tick(make_widget, penguins):
    widget = make_widget(penguins, "sex ~ bs(body_mass_g, df=4)", positive="male")
    fresh, kept = males(penguins, "bs(body_mass_g, df=4)"), widget.model
    widget.predictors = ["year"]
    assert kept.coefficients.equals(fresh.coefficients)
    assert (kept.p_value, kept.validate().auc) == (fresh.p_value, fresh.validate().auc)


def test_a_table_alone_is_enough(make_widget, penguins):
    widget = make_widget(penguins)
    assert (widget.outcome, widget.positive, widget.predictors, widget.model.roc.auc) == ("sex", "female", [], 0.5)
    assert (shown(widget, "legend")["is_empty"], shown(widget, "readout")) == (True, None)


def test_every_trait_is_declared_and_can_be_given_back(widget):
    assert set(TRAITS) == set(widget.trait_names()) - set(ipywidgets.Box.class_trait_names())
    before = widget.point
    for name in TRAITS:
        setattr(widget, name, getattr(widget, name))
    assert (widget.point.tp, widget.point.fp, widget.predictors) == (before.tp, before.fp, ["body_mass_g"])


def test_the_cutoff_follows_its_rule_until_it_is_moved(widget):
    widget.cutoff_rule, widget.cutoff_target = "sensitivity", 0.95
    widget.predictors = ["bill_depth_mm"]
    assert widget.point == widget.model.roc.best("sensitivity", 0.95)
    widget.cutoff = 0.3
    widget.predictors = ["body_mass_g"]
    assert (widget.cutoff_rule, widget.point) == ("manual", widget.model.roc.at(0.3))
    widget.positive = "female"
    assert widget.point.rule is not None
    widget.positive = "male"
    assert widget.point == widget.model.roc.at(0.3)


def test_traits_set_together_take_effect_together(make_widget, penguins):
    widget = make_widget(penguins.assign(heavy=penguins.body_mass_g > 4000), outcome="heavy", predictors=["sex"])
    with widget.hold_trait_notifications():
        widget.positive, widget.outcome, widget.predictors = "male", "sex", ["heavy"]
    assert (widget.model.outcome, widget.model.positive, widget.model.predictors) == ("sex", "male", ["heavy"])
    widget.undo()
    assert (widget.outcome, widget.predictors) == ("heavy", ["sex"])


def test_observers_see_the_new_state_and_links_work(widget):
    seen = []
    widget.observe(lambda change: seen.append((change["new"], widget.point.cutoff, widget.model.predictors)), "cutoff")
    tick(widget, "species")
    assert seen == [(widget.cutoff, widget.cutoff, ["body_mass_g", "species"])]
    tabs = ipywidgets.Dropdown(options=[None, "compare", "decision"])
    ipywidgets.link((widget, "tab"), (tabs, "value"))
    tabs.value = "compare"
    assert widget.tab == "compare"
    do(widget, "OpenTab", tab="decision")
    assert tabs.value == "decision"


@pytest.mark.parametrize(
    ("trait", "value", "cause"),
    [
        ("predictors", ["body_mas_g"], "Did you mean 'body_mass_g'"),
        ("predictors", ["log(year)"], "no column"),
        ("predictors", ["sex"], "cannot also be a predictor"),
        ("outcome", "species", "exactly two values"),
        ("positive", "other", "not a value"),
        ("positive", pd.NA, "not a value"),
        ("positive", ["male"], "not a value"),
        ("cutoff", 1.5, "between 0 and 1"),
        ("cutoff", None, "must be a number"),
        ("cutoff", (0.6, 0.2), "wrong order"),
        ("cutoff_rule", "yoden", "Did you mean 'youden'"),
        ("cutoff_rule", np.array(["youden", "cost"]), "must be"),
        ("cutoff_target", 0.9, "takes no target"),
        ("prevalence", 20, "between 0 and 1"),
        ("varoc_scale", "logit", "must be"),
        ("categorical", ["nothing"], "no column"),
        ("tab", "coefs", "must be"),
        ("tab", np.array([1, 2]), "must be"),
        ("marker", "species", "no order"),
        ("marker", "sex", "cannot also be"),
        ("risk", "bill_depth_mm", "percentages"),
        ("direction", "lower", "Only a marker"),
        ("by", "sex", "cannot make subgroups"),
        ("horizon", 5, "needs both"),
        ("time", "body_mass_g", None),
        ("weights", "species", "must be numbers"),
        ("penalty", "laso", "Did you mean 'lasso'"),
        ("strength", 0.1, "needs penalty"),
        ("imputations", 5, "needs missing"),
        ("labels", {"year": 3}, "text to print"),
    ],
)
def test_a_failure_is_shown_and_changes_nothing(widget, trait, value, cause):
    if cause is None:
        # A ticked column that becomes the time is set aside, and is refused if it is ticked again.
        widget.time = value
        trait, value, cause = "predictors", [value], "follow-up time"
    before = getattr(widget, trait), widget.model, widget.point, widget.settings
    with pytest.raises(ValueError, match=cause) as raised:
        setattr(widget, trait, value)
    assert (getattr(widget, trait), widget.model, widget.point, widget.settings) == before
    assert widget.error == str(raised.value)
    widget.cutoff = 0.5
    assert widget.error == ""


def test_an_error_in_drawing_changes_nothing(widget, monkeypatch):
    before = widget.model, legend(widget, "name")
    with monkeypatch.context() as patched:
        patched.setattr("rocwidget.widget.present.screen.panel", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            widget.predictors = ["year"]
    assert (widget.model, legend(widget, "name")) == before
    assert "ZeroDivisionError" in widget.error
    assert not shown(widget, "steps")["can_undo"]


def test_single_precision_stands_for_its_decimal(widget):
    widget.cutoff_rule, widget.cutoff_target, widget.prevalence = "sensitivity", np.float32(0.85), np.float32(0.1)
    assert (widget.cutoff_target, widget.prevalence) == (0.85, 0.1)
    widget.cutoff = np.float32(0.3)
    assert widget.cutoff == 0.3


def test_pins_share_their_rows_and_keep_their_colours(make_widget):
    data = simulated(200, [1, 1, 1]).assign(x1=lambda d: d.x1.mask(d.index < 80))
    widget = make_widget(data, "y ~ x0")
    widget.pin()
    widget.pin()
    widget.predictors = ["x1"]
    assert [model.n for model in (*widget.pinned, widget.model)] == [120, 120]
    assert widget.pinned[0].aic == approx(fit(data.dropna(), "x0").aic)
    assert "missing: x1 (80)" in shown(widget, "header")["status"]
    widget.pin()
    widget.predictors = ["x2"]
    looks = legend(widget, "look")
    widget.unpin(widget.pinned[1])
    assert legend(widget, "look") == [looks[0], looks[2]]
    assert widget.model.n == 200
    widget.unpin()
    assert widget.pinned == []


def test_a_pin_that_uses_the_outcome_is_set_aside_and_comes_back(make_widget):
    data = simulated(200, [1, 1]).assign(z=lambda d: d.x1 > 0)
    widget = make_widget(data, "y ~ x0 + z", cutoff=0.4, positive=0)
    widget.pin("Both")
    widget.predictors = ["z", "x1"]
    before = widget.pinned[0].probability, widget.point
    widget.outcome = "z"
    assert (widget.pinned, widget.predictors, legend(widget, "tags")[-1]) == ([], ["x1"], ["set aside"])
    widget.outcome = "y"
    assert (widget.pinned[0].name, widget.predictors, widget.positive) == ("Both", ["z", "x1"], 0)
    assert widget.pinned[0].probability.equals(before[0])
    assert widget.point == before[1]


@pytest.fixture
def gappy():
    """The selection drops `x2`, whose gaps cost 60 rows."""
    data = simulated(300, [1, 0.3, 0, 0], seed=1)
    return data.assign(x2=data.x2.mask(data.index < 60), x3=data.x3.mask(data.index >= 130))


def test_ticks_mean_the_plain_model_and_undo_returns_to_the_selection(make_widget, gappy):
    widget = make_widget(gappy, "y ~ x0 + x1 + x2")
    widget.stepwise()
    expected = rw.step(fit(gappy, "x0", "x1", "x2")).final
    assert (widget.predictors, widget.model.n, widget.model.name) == (["x0", "x1"], 240, "x0 + x1 (stepwise)")
    assert widget.model.validate().auc == expected.validate().auc
    widget.unpin()
    widget.predictors = ["x0", "x1"]
    assert (widget.model.n, widget.model.name) == (300, "x0 + x1")
    assert "selection guided" in shown(widget, "notes")[-1]
    widget.undo()
    assert widget.model.probability.to_dict() == approx(expected.probability.to_dict())


def test_a_pinned_selection_keeps_its_predictors_when_rows_are_lost(make_widget, gappy):
    assert rw.step(fit(gappy.dropna(), "x0", "x1", "x2")).final.predictors != ["x0", "x1"]
    widget = make_widget(gappy, "y ~ x0 + x1 + x2")
    widget.stepwise()
    widget.pin()
    widget.predictors = ["x3"]
    assert (widget.pinned[1].predictors, widget.pinned[1].n) == (["x0", "x1"], 70)
    assert widget.pinned[1].aic == approx(fit(gappy.dropna(), "x0", "x1").aic)


def test_a_marker_takes_the_models_place_until_a_tick(make_widget, penguins):
    widget = make_widget(penguins, "sex ~ year", positive="male", name="Mine")
    widget.marker, widget.cutoff = "bill_depth_mm", 18
    assert widget.point == rw.roc(penguins.sex, penguins.bill_depth_mm, "male").at(18)
    widget.pin()
    widget.marker, widget.direction = "body_mass_g", "lower"
    assert widget.model.auc == rw.roc(penguins.sex, penguins.body_mass_g, "male", "lower").auc
    widget.cutoff = 4000
    assert "bill_depth_mm ≥ 18" in set(widget.table("accuracy").astype(str).to_numpy().ravel())
    tick(widget, "species")
    assert (widget.marker, widget.model.predictors, widget.model.name) == (None, ["year", "species"], "Mine")


def test_a_risk_is_not_refitted(make_widget):
    data = simulated(300, [1]).assign(risk=lambda d: 1 / (1 + np.exp(-2.5 * d.x0)))
    widget = make_widget(data, outcome="y", risk="risk")
    assert widget.model.calibration_slope == rw.risk(data.y, data.risk).calibration_slope < 0.6


def test_zones(widget):
    widget.cutoff_rule, widget.cutoff_target = "zones", (0.9, 0.8)
    assert widget.point == widget.model.roc.zones(sensitivity=0.9, specificity=0.8)
    widget.cutoff = (0.3, 0.7)
    assert (widget.point, widget.cutoff_rule) == (widget.model.roc.zones(0.3, 0.7), "zones")


@pytest.mark.parametrize(
    "options",
    [
        {"weights": "w"},
        {"groups": ["g"]},
        {"time": "t", "horizon": 1.0},
        {"missing": "impute", "imputations": 4},
        {"penalty": "lasso"},
        {"penalty": "ridge", "strength": 0.1},
        {"penalty": "firth"},
        {"top": 2},
        {"labels": {"x0": "First"}, "name": "Mine", "subjects": "eyes"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_each_option_gives_the_librarys_model_as_a_keyword_and_as_a_trait(make_widget, options):
    generator = np.random.default_rng(1)
    data = simulated(200, [1, 0.5, 0]).assign(w=generator.uniform(1, 3, 200), g=np.arange(200) // 2)
    data = data.assign(t=generator.exponential(2, 200), x1=data.x1.mask(data.index % 9 == 0))
    expected = rw.fit(data, "y ~ x0 + x1 + x2", **options)
    by_keyword, by_trait = make_widget(data, "y ~ x0 + x1 + x2", **options), make_widget(data, "y ~ x0 + x1 + x2")
    for name, value in options.items():
        setattr(by_trait, name, value)
    for widget in (by_keyword, by_trait):
        assert widget.model.coefficients.equals(expected.coefficients)
        assert {name: getattr(widget, name) for name in options} == options
        watch(widget)
        assert legend(widget, "cross_validated") == [f"{expected.validate().auc:.3f}"]


def test_the_display_carries_a_picture(widget):
    bundle = widget._repr_mimebundle_()
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert bundle["application/vnd.jupyter.widget-view+json"]["model_id"] == widget.model_id
    assert "marimo cannot host bqplot" in widget._mime_()[1]


def open_widgets():
    return {id(each) for each in gc.get_objects() if issubclass(type(each), ipywidgets.Widget) and each.comm}


def test_it_has_few_models_and_close_frees_them_all(penguins):
    before = open_widgets()
    widget = rw.ROCWidget(penguins, "sex ~ body_mass_g + year")
    assert len(open_widgets() - before) <= 14
    widget.tab = "tradeoff"
    widget.pin_each()
    widget.unpin()
    scores = weakref.ref(widget.model.scores)
    widget.close()
    finish_background()
    gc.collect()
    assert (open_widgets() - before, scores()) == (set(), None)
    with pytest.raises(ValueError, match="closed"):
        widget.tab = "compare"


def test_two_widgets_do_not_interfere(widget, make_widget, penguins):
    other = make_widget(penguins, outcome="sex", predictors=["year"])
    other.pin()
    other.close()
    widget.cutoff = 0.5
    assert (widget.pinned, widget.model.predictors, widget.cutoff) == ([], ["body_mass_g"], 0.5)
