import base64
import gc
import weakref

import ipywidgets
import numpy as np
import pytest
from front_end import act, part
from pytest import approx
from samples import counts, fit, males, simulated

import rocwidget as rw


def test_an_assignment_refits_at_once(widget, penguins):
    widget.predictors += ["species"]
    expected = males(penguins, "body_mass_g + species")
    assert widget.model.coefficients.equals(expected.coefficients)
    assert (widget.point, widget.cutoff) == (expected.roc.best(), expected.roc.best().cutoff)


def test_a_model_that_was_kept_outlives_the_next_tick(make_widget, penguins):
    widget, fresh = (
        make_widget(penguins, "sex ~ bs(body_mass_g, df=4)", positive="male"),
        males(penguins, "bs(body_mass_g, df=4)"),
    )
    kept = widget.model
    widget.predictors = ["year"]
    assert kept.coefficients.equals(fresh.coefficients)
    assert (kept.p_value, kept.validate().auc) == (fresh.p_value, fresh.validate().auc)


def test_a_table_alone_is_enough(make_widget, penguins):
    widget = make_widget(penguins)
    assert (widget.outcome, widget.positive, widget.predictors, widget.model.roc.auc) == ("sex", "female", [], 0.5)


def test_the_cutoff_follows_its_rule_until_it_is_moved(widget):
    widget.cutoff_rule, widget.cutoff_target = "sensitivity", 0.95
    widget.predictors = ["bill_depth_mm"]
    assert widget.point == widget.model.roc.best("sensitivity", 0.95)
    widget.cutoff = 0.3
    widget.predictors = ["body_mass_g"]
    assert (widget.cutoff_rule, widget.point) == ("manual", widget.model.roc.at(0.3))
    widget.positive = "female"
    assert (widget.cutoff_rule, widget.point) == ("youden", widget.model.roc.best())


def test_traits_set_together_take_effect_together(make_widget, penguins):
    widget = make_widget(penguins.assign(heavy=penguins.body_mass_g > 4000), outcome="heavy", predictors=["sex"])
    with widget.hold_trait_notifications():
        widget.positive, widget.outcome, widget.predictors = "male", "sex", ["heavy"]
    assert (widget.model.outcome, widget.model.positive, widget.model.predictors) == ("sex", "male", ["heavy"])


def test_observers_see_the_new_state(widget):
    seen = []
    widget.observe(lambda change: seen.append((change["new"], widget.point.cutoff, widget.model.predictors)), "cutoff")
    act(widget, "tick", [0, True])
    assert seen == [(widget.cutoff, widget.cutoff, ["body_mass_g", "species"])]


@pytest.mark.parametrize(
    ("trait", "value", "cause"),
    [
        ("predictors", ["body_mas_g"], "Did you mean 'body_mass_g'"),
        ("predictors", ["log(year)"], "no column"),
        ("predictors", ["sex"], "cannot also be a predictor"),
        ("outcome", "species", "exactly two values"),
        ("positive", "other", "not a value"),
        ("cutoff", 1.5, "between 0 and 1"),
        ("cutoff", None, "must be a number"),
        ("cutoff_rule", "yoden", "Did you mean 'youden'"),
        ("cutoff_target", 0.9, "takes no target"),
        ("prevalence", 20, "between 0 and 1"),
        ("varoc_scale", "logit", "must be"),
        ("categorical", ["nothing"], "no column"),
    ],
)
def test_a_failure_is_shown_and_changes_nothing(widget, trait, value, cause):
    before = getattr(widget, trait), widget.model, widget.point
    with pytest.raises(ValueError, match=cause) as raised:
        setattr(widget, trait, value)
    assert (getattr(widget, trait), widget.model, widget.point) == before
    assert part(widget, "Notes").state["error"] == widget.error == str(raised.value)
    widget.cutoff = 0.5
    assert part(widget, "Notes").state["error"] == ""


def test_pins_share_their_rows_and_keep_their_colours(make_widget):
    data = simulated(200, [1, 1, 1]).assign(x1=lambda d: d.x1.mask(d.index < 80))
    widget = make_widget(data, "y ~ x0")
    widget.pin()
    widget.pin()
    widget.predictors = ["x1"]
    assert [model.n for model in (*widget.pinned, widget.model)] == [120, 120]
    assert widget.pinned[0].aic == approx(fit(data.dropna(), "x0").aic)
    assert "missing: x1 (80)" in part(widget, "Status").state["items"]
    widget.pin()
    widget.predictors = ["x2"]
    colors = [row["color"] for row in part(widget, "Legend").state["rows"]]
    widget.unpin(widget.pinned[1])
    assert [row["color"] for row in part(widget, "Legend").state["rows"]] == [colors[0], colors[2]]
    assert widget.model.n == 200
    widget.unpin()
    assert widget.pinned == []


def test_overlay_each(widget):
    widget.predictors = ["body_mass_g", "species", "year"]
    act(widget, "split")
    assert [pin.predictors for pin in widget.pinned] == [["body_mass_g"], ["species"], ["year"]]
    assert len({row["color"] for row in part(widget, "Legend").state["rows"]}) == 4


def test_stepwise_lasts_until_a_tick_changes(widget, penguins):
    widget.predictors = ["body_mass_g", "year", "species"]
    act(widget, "stepwise")
    expected = rw.step(males(penguins, "body_mass_g + year + species"))
    assert (widget.predictors, widget.pinned[0].predictors) == (expected.final.predictors, expected.initial.predictors)
    widget.cutoff = 0.4
    assert widget.model.validate().auc == expected.final.validate().auc
    widget.predictors += ["island"]
    assert widget.model.search is None
    assert "Stepwise" in part(widget, "Notes").state["notes"][-1]
    widget.predictors = widget.predictors[:-1]
    assert widget.model.validate().auc == expected.final.validate().auc


def test_a_rare_outcomes_slider_and_axes_are_spread_out(make_widget):
    widget = make_widget(simulated(20_000, [1.2], intercept=-6), "y ~ x0", tab="tradeoff")
    state = part(widget, "Cutoff").state
    low, high = state["range"]
    assert 0.3 < (state["value"] - low) / (high - low) < 0.8
    assert 0.3 < part(widget.children[-1], "Frame").cursors[0][0] < 0.8
    before = counts(widget.point)
    act(widget, "drag", state["value"] - 1e-9)
    assert counts(widget.point) == before


def test_a_formulas_terms_get_checkboxes(make_widget, penguins):
    widget = make_widget(penguins, "sex ~ log(body_mass_g) * species")
    names = [column["name"] for column in part(widget, "Predictors").columns]
    act(widget, "tick", [names.index("log(body_mass_g):species"), False])
    assert widget.model.aic == approx(males(penguins, "log(body_mass_g) + species").aic)


def test_the_slider_steps_through_every_score(make_widget):
    widget = make_widget(simulated(30, [1], intercept=-1), "y ~ x0", cutoff=0)
    for row in widget.model.roc.table().iloc[[*range(1, 30), 29]].itertuples():
        act(widget, "step", 1)
        assert counts(widget.point) == counts(row)
    act(widget, "step", -1)
    assert widget.point.tp + widget.point.fp == 2


@pytest.mark.parametrize(("positive", "rule"), [("male", "body_mass_g ≥ 4000"), ("female", "body_mass_g ≤ 4000")])
def test_a_cutoff_typed_in_the_predictors_units(widget, positive, rule):
    widget.positive = positive
    act(widget, "units", "4000")
    assert widget.model.rule(widget.point) == rule
    act(widget, "units", "4,5")
    assert "'4,5'" in widget.error


def test_a_validation_table_is_overlaid_or_its_problem_named(make_widget, penguins):
    new = penguins[penguins.year == 2009].drop(columns="island")
    widget = make_widget(penguins[penguins.year < 2009], "sex ~ body_mass_g", validation=new)
    widget.cutoff = 0.4
    expected = widget.model.evaluate(new, widget.point)
    assert part(widget, "Legend").state["rows"][-1]["auc"] == expected.roc.auc_text()
    assert part(widget, "Cutoff").state["rates"]["sensitivity"][-1] == f"{expected.point.sensitivity:.1%}"
    widget.predictors = ["island"]
    assert "no column 'island'" in part(widget, "Notes").state["notes"][-1]


def test_the_display_carries_a_picture(widget):
    bundle = widget._repr_mimebundle_()
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert bundle["application/vnd.jupyter.widget-view+json"]["model_id"] == widget.model_id


def test_close_frees_everything(penguins):
    def open_widgets():
        return {id(each) for each in gc.get_objects() if issubclass(type(each), ipywidgets.Widget) and each.comm}

    before = open_widgets()
    widget = rw.ROCWidget(penguins, "sex ~ body_mass_g + year", tab="calibration")
    widget.pin_each()
    widget.tab = None
    widget.unpin()
    model = weakref.ref(widget.model)
    widget.close()
    gc.collect()
    assert (open_widgets() - before, model()) == (set(), None)
    with pytest.raises(ValueError, match="closed"):
        widget.tab = "compare"


def test_two_widgets_do_not_interfere(widget, make_widget, penguins):
    other = make_widget(penguins, outcome="sex", predictors=["year"])
    other.pin()
    other.close()
    widget.cutoff = np.float32(0.5)
    assert (widget.pinned, widget.model.predictors, widget.cutoff) == ([], ["body_mass_g"], 0.5)
