import gc
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from front_end import act, bytes_sent, finish_background, part
from rocwidget.model.model import Model
from rocwidget.widget.tabs import TABS
from samples import base, fit, simulated


def cv_figures(widget):
    return [row["cv"] for row in part(widget, "Legend").state["rows"]]


def test_cross_validation_runs_only_while_displayed(widget):
    finish_background()
    assert cv_figures(widget) == ["…"]
    act(widget, "watch", ["viewer", True])
    finish_background()
    validation = widget.model.validate()
    assert cv_figures(widget) == [f"{validation.auc:.3f}"]
    assert part(widget, "Cutoff").state["rates"]["specificity"][2] == f"{validation.specificity:.1%}"
    widget.cutoff = 0.5
    assert part(widget, "Cutoff").state["rates"]["specificity"][2] == ""
    act(widget, "watch", ["viewer", False])
    widget.predictors = ["year"]
    finish_background()
    assert cv_figures(widget) == ["…"]


def test_a_figure_found_by_an_export_reaches_the_legend(widget):
    widget.figure()
    widget.cutoff = 0.4
    act(widget, "watch", ["viewer", True])
    finish_background()
    assert cv_figures(widget) == [f"{widget.model.validate().auc:.3f}"]


def test_a_stale_figure_never_shows(widget):
    act(widget, "watch", ["viewer", True])
    shown = []
    legend = part(widget, "Legend")
    legend.observe(lambda change: shown.append((change["new"]["rows"][0]["cv"], widget.model)), "state")
    for name in ["year", "species", "bill_depth_mm", "island"] * 5:
        widget.predictors = [name]
        np.linalg.svd(np.ones((300, 300)))
    finish_background()
    assert shown[-1][0] != "…"
    assert all(figure in ("…", f"{model.validate().auc:.3f}") for figure, model in shown)


def test_a_refit_shows_that_it_is_busy_and_a_slider_move_does_not(widget):
    busy = []
    part(widget, "Status").observe(lambda change: busy.append(change["new"]["busy"]), "state")
    widget.cutoff = 0.3
    widget.predictors = ["year"]
    assert busy == [True, False]


def test_a_click_never_undoes_a_cells_assignment(widget):
    clicks = threading.Thread(target=lambda: [act(widget, "tick", [0, turn % 2 == 0]) for turn in range(100)])
    clicks.start()
    kept = []
    for prevalence in np.linspace(0.1, 0.9, 100):
        widget.prevalence = prevalence
        kept.append(widget.point.prevalence == prevalence)
    clicks.join()
    assert all(kept)


def test_a_background_failure_is_shown(widget, monkeypatch):
    monkeypatch.setattr(Model, "validate", lambda *_, **__: 1 / 0)
    act(widget, "watch", ["viewer", True])
    finish_background()
    assert "ZeroDivisionError" in widget.error


def test_columns_show_their_facts(make_widget):
    data = base(down=[9, 8, 4, 7, None, 6, 1, 2], g=list("aabacbbc"), same=1, name=list("abcdefgh"))
    widget = make_widget(data.assign(day=pd.Timestamp(0), none=None), outcome="y")
    act(widget, "watch", ["viewer", True])
    finish_background()
    columns = part(widget, "Predictors").columns
    assert [column.get("reason") for column in columns[4:]] == ["constant", "identifier", "date", "empty"]
    assert (columns[2]["missing"], columns[3]["levels"]) == ("1 missing", 3)
    assert part(widget, "Predictors").aucs[:4] == ["0.81", "", f"{fit(data, 'down').roc.auc:.2f}", ""]


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("predictors", [[], ["x"], ["g"], ["split", "x"]])
def test_every_tab_survives_every_cutoff(make_widget, monkeypatch, tab, predictors):
    data = base(g=list("aabacbbc")).assign(split=lambda d: d.y)
    with bytes_sent(monkeypatch):
        widget = make_widget(data, outcome="y", predictors=predictors, tab=tab, validation=data)
        widget.pin_each()
        for cutoff in (0, 0.5, 1):
            widget.cutoff = cutoff
    assert part(widget, "Details").state["tab"] == TABS[tab]
    assert part(widget, "Cutoff").state["rates"]["ppv"][0] == "–"


@pytest.mark.parametrize("n", [500, 1000, 2000, 5000, 100_000])
def test_messages_stay_small_whatever_the_rows(make_widget, monkeypatch, n):
    data = simulated(n, [1, 0.8, 0.6, 0.4, 0.2, 0.1]).assign(x5=lambda d: d.x5.mask(d.index < 99))
    widget = make_widget(data, "y ~ . - x5")
    widget.pin_each()
    # This tick costs rows, so all six curves change on both panels.
    with bytes_sent(monkeypatch) as tick:
        act(widget, "tick", [5, True])
    act(widget, "drag", 0.4)
    with bytes_sent(monkeypatch) as move:
        act(widget, "drag", 0.3)
    assert 10_000 < sum(tick) < 100_000
    assert 0 < sum(move) < 2000


def test_two_thousand_columns(make_widget, monkeypatch):
    widget = make_widget(simulated(100, [0.02] * 2000))
    with bytes_sent(monkeypatch) as tick:
        act(widget, "tick", [1999, True])
    assert widget.predictors == ["x1999"]
    assert sum(tick) < 20_000


def test_a_random_walk_always_equals_a_fresh_computation(make_widget):
    generator = np.random.default_rng(0)
    data = simulated(120, [1, 0.5, 0, 0]).assign(g=generator.choice(list("abc"), 120), z=lambda d: d.x3 > 0)
    data = data.assign(x1=data.x1.mask(data.index % 7 == 0), x2=data.x2.mask(data.index % 5 == 0))
    names, widget = list(data), make_widget(data, outcome="y")
    outcome, ticked, pins, cutoff = "y", set(), [], None
    for _ in range(300):
        move = generator.choice(["tick", "tick", "tick", "pin", "unpin", "outcome", "drag", "rule"])
        if move == "tick" and (name := generator.choice(names)) != outcome:
            ticked = ticked ^ {name}
            act(widget, "tick", [names.index(name), name in ticked])
        elif move == "pin" and ticked not in pins:
            pins.append(ticked)
            act(widget, "pin")
        elif move == "unpin" and pins:
            pins.pop(0)
            widget.unpin(0)
        elif move == "outcome":
            outcome, cutoff = "z" if outcome == "y" else "y", None
            ticked = ticked - {outcome}
            widget.outcome = outcome
            pins = [set(pin.predictors) for pin in widget.pinned]
        elif move == "drag":
            widget.cutoff = cutoff = generator.random()
        elif move == "rule":
            widget.cutoff_rule, cutoff = "youden", None

        assert [set(model.predictors) for model in (widget.model, *widget.pinned)] == [ticked, *pins]
        rows = data.dropna(subset=list(ticked.union(*pins)))
        fresh = [fit(rows, *model.predictors, outcome=outcome) for model in (*widget.pinned, widget.model)]
        for model, expected in zip((*widget.pinned, widget.model), fresh, strict=True):
            assert model.probability.equals(expected.probability)
        assert widget.point == (fresh[-1].roc.best() if cutoff is None else fresh[-1].roc.at(cutoff))
        assert {row["auc"] for row in part(widget, "Legend").state["rows"]} == {m.roc.auc_text() for m in fresh}


def test_memory_stays_flat_over_a_thousand_refits(make_widget):
    widget = make_widget(simulated(10_000, [0.3] * 8), "y ~ x0")
    widget.pin()

    def refit(times):
        for number in range(times):
            widget.predictors = [f"x{bit}" for bit in range(8) if number >> bit & 1]
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    refit(256)
    tracemalloc.start()
    try:
        before, after = refit(8), refit(1032)
    finally:
        tracemalloc.stop()
    # One model takes 1 MB, and Python's own bounded cache of attribute names up to 270 kB.
    assert after - before < 300_000
