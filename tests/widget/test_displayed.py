"""Every number that the widget shows, and every point that it draws, against an independent calculation."""

import numpy as np
import oracle
import pytest
from front_end import column_id, do, legend, shown, tile, watch
from matplotlib.colors import to_rgba_array
from oracle import FORMULA, NEW, NEW_Y, SMALL_FORMULA, STUDY, USED, Counts, Y, assert_shows
from pytest import approx
from sklearn.metrics import roc_auc_score

from rocwidget.plot.palette import gradient_colors

RISKS, SMALL_RISKS = oracle.risks(), oracle.risks(SMALL_FORMULA)
CUTOFF = oracle.youden(Y, RISKS)
RATES = {"Sensitivity": "sensitivity", "Specificity": "specificity", "PPV": "ppv", "NPV": "npv"}


@pytest.fixture
def widget(make_widget):
    widget = make_widget(STUDY, SMALL_FORMULA, validation=NEW)
    widget.pin()
    widget.predictors = ["crp", "age", "sex", "stage"]
    watch(widget)
    return widget


def figure(widget, panel):
    return widget.children[1 + ["roc", "varoc", "first"].index(panel)]


def read_off(widget, panel, x, y):
    """Places in the panel, as a reader would take them from its ticks' labels."""

    def along(axis, places):
        labels = [float(label.replace("−", "-")) for label in axis.tick_labels.values()]
        assert [float(at) for at in axis.tick_labels] == approx(axis.tick_values)
        return np.polynomial.Polynomial.fit(axis.tick_values, labels, 1)(np.asarray(places, dtype=float))

    across, up = figure(widget, panel).axes
    return np.column_stack([along(across, x), along(up, y)])


def distance_to_path(points, path):
    """The greatest from any of the points."""
    starts, moves = path[:-1], np.diff(path, axis=0)
    offsets = points[:, None] - starts
    along = np.clip((offsets * moves).sum(axis=2) / (moves**2).sum(axis=1), 0, 1)
    return np.linalg.norm(offsets - along[..., None] * moves, axis=2).min(axis=1).max()


def assert_rates(widget, counts, labels=RATES):
    for label in labels:
        assert_shows(f"{tile(widget, label)['value']} {tile(widget, label)['interval']}", *counts.printed(RATES[label]))


def test_the_status_line_and_the_list(widget):
    assert_shows(shown(widget, "header")["status"], len(USED), len(STUDY), Y.sum(), len(NEW), 4, Y.sum() / 5)
    screening, everybody = shown(widget, "screening"), STUDY.sepsis == "yes"
    figures = dict(zip(screening["ids"], screening["figures"], strict=True))
    for name in ("crp", "age", "lactate", "days"):
        known = STUDY[name].notna()
        auc = roc_auc_score(everybody[known], STUDY[name][known])
        assert_shows(figures[column_id(widget, name)], max(auc, 1 - auc))
    by_rank = [figure for _, figure in sorted(zip(screening["ranks"], screening["figures"], strict=True))]
    assert by_rank == sorted(by_rank, reverse=True)
    weak = dict(zip(screening["ids"], screening["weak"], strict=True))
    names = ["crp", "age", "lactate", "score", "days"]
    p_values = [oracle.mann_whitney(Y, USED[name].to_numpy()) for name in names]
    assert [weak[column_id(widget, name)] for name in names] == [p > 0.05 for p in p_values]
    assert_shows(shown(widget, "columns")[column_id(widget, "age")]["aside"], 4)


def test_the_legend(widget):
    rows = shown(widget, "legend")["rows"]
    for row, formula, model in zip(rows, (SMALL_FORMULA, FORMULA), (*widget.pinned, widget.model), strict=True):
        assert_shows(row["auc"], *oracle.auc(Y, oracle.risks(formula)))
        assert_shows(row["new_data"], *oracle.auc(NEW_Y, oracle.risks(formula, NEW)))
        assert_shows(row["itmd"], oracle.itmd(Y, oracle.risks(formula)))
        folds = [repeat.folds for repeat in model.validate().results]
        assert_shows(row["cross_validated"], oracle.cross_validated(folds, formula)[0])


def test_the_readouts_at_the_best_cutoff(widget):
    counts, readout = Counts.at(Y, RISKS, CUTOFF), shown(widget, "readout")
    assert_rates(widget, counts)
    assert readout["counts"]["rows"] == [
        ["Positive", str(counts.tp), str(counts.fp)],
        ["Negative", str(counts.fn), str(counts.tn)],
    ]
    assert readout["counts"]["header"] == ["Cases", "Controls"]
    assert readout["thumbs"][0]["place"] == approx(CUTOFF, abs=0.002)
    assert Counts.at(Y, RISKS, float(readout["thumbs"][0]["text"])) == counts
    assert_shows(readout["prevalence_in_use"], 100 * Y.mean())
    assert_shows(tile(widget, "TMD")["value"], np.subtract(*oracle.tail_means(Y, RISKS, CUTOFF)))
    new = Counts.at(NEW_Y, oracle.risks(on=NEW), float(readout["thumbs"][0]["text"]))
    for label, rate in RATES.items():
        at_prevalence = [100 * NEW_Y.mean()] if rate in ("ppv", "npv") else []
        assert_shows(tile(widget, label)["new_data"], new.printed(rate)[0], *at_prevalence)
    validation = widget.model.validate()
    assert_shows(tile(widget, "Sensitivity")["cross_validated"], 100 * validation.sensitivity)
    assert_shows(tile(widget, "Specificity")["cross_validated"], 100 * validation.specificity)


def test_predictive_values_at_a_typed_prevalence(widget):
    do(widget, "SetPrevalence", text="7")
    fpr, sensitivity = Counts.at(Y, RISKS, CUTOFF).spot
    assert_shows(tile(widget, "PPV")["value"], 100 * sensitivity * 7 / (sensitivity * 7 + fpr * 93))
    assert_shows(tile(widget, "NPV")["value"], 100 * (1 - fpr) * 93 / ((1 - fpr) * 93 + (1 - sensitivity) * 7))


def test_the_curves_and_their_cursors(widget):
    _, *lines = figure(widget, "roc").marks
    truths = [
        oracle.corners(y, oracle.risks(formula, on))
        for formula in (SMALL_FORMULA, FORMULA)
        for y, on in ((Y, USED), (NEW_Y, NEW))
    ]
    colors = [look["color"] for look in legend(widget, "look") for _ in "ab"]
    assert len(lines) == len(truths)
    for truth, color, is_new in zip(truths, colors, [False, True] * 2, strict=True):
        (line,) = [each for each in lines if each.colors == [color] and (each.line_style == "dotted") == is_new]
        drawn = read_off(widget, "roc", line.x, line.y)
        assert max(distance_to_path(truth, drawn), distance_to_path(drawn, truth)) < 0.001
    spots = [Counts.at(Y, risks, oracle.youden(Y, risks)).spot for risks in (SMALL_RISKS, RISKS)]
    for panel in ("roc", "varoc"):
        cursors = [each for each in shown(widget, "cursors")[panel] if not each.get("hollow")]
        places = read_off(widget, panel, *zip(*((each["x"], each["y"]) for each in cursors), strict=True))
        assert places == approx(np.array(spots), abs=1e-4)
        assert [each["color"] for each in cursors] == colors[::2]


def test_varocs_colours_agree_with_its_colour_bar(make_widget):
    widget = make_widget(STUDY, FORMULA)
    bar, line = shown(widget, "frames")["varoc"]["color_bar"], figure(widget, "varoc").marks[-1]
    low, high = (float(end.replace("−", "-")) for end in bar["ends"])
    shades, corners, tmd = gradient_colors(32), oracle.corners(Y, RISKS), oracle.tmd(Y, RISKS)
    assert low <= tmd.min() < tmd.max() <= high
    assert to_rgba_array([bar["stops"][0], bar["stops"][-1]]) == approx(to_rgba_array(shades[::31]), abs=0.03)
    paths = [read_off(widget, "varoc", *row) for row in zip(line.x, line.y, strict=True)]
    for middle, value in zip((corners[1:] + corners[:-1]) / 2, tmd[1:], strict=True):
        (color,) = {color for path, color in zip(paths, line.colors, strict=True) if _passes(path, middle)}
        assert low + (shades.index(color) + 0.5) / 32 * (high - low) == approx(value, abs=(high - low) / 30)


def _passes(path, point):
    pairs = (path[at : at + 2] for at in range(len(path) - 1))
    return any(distance_to_path(point[None], pair) < 1e-4 for pair in pairs if np.abs(np.diff(pair, axis=0)).sum() > 0)


def test_a_hover(widget):
    cutoff = np.sort(RISKS[Y])[-12]
    counts = Counts.at(Y, RISKS, cutoff)
    low, high = read_off(widget, "roc", [0, 1], [0, 1])
    x, y = (counts.spot - low) / (high - low)
    hovered = do(widget, "Hover", x=x, y=y)["hovered"]
    assert read_off(widget, "roc", [hovered["x"]], [hovered["y"]])[0] == approx(counts.spot, abs=1e-4)
    *_, condition, rates, tmd = hovered["lines"]
    assert Counts.at(Y, RISKS, float(condition.split()[-1])) == counts
    assert_shows(rates, counts.printed("sensitivity")[0], counts.printed("specificity")[0])
    assert_shows(tmd, np.subtract(*oracle.tail_means(Y, RISKS, cutoff)))


def test_a_marker_with_zones(make_widget):
    widget = make_widget(STUDY, outcome="sepsis", marker="lactate", cutoff=(1.5, 3))
    y, lactate = (STUDY.sepsis == "yes").to_numpy(), STUDY.lactate.to_numpy()
    out, into = Counts.at(y, lactate, 1.5), Counts.at(y, lactate, 3)
    assert_rates(widget, out, ["Sensitivity", "NPV"])
    assert_rates(widget, into, ["Specificity", "PPV"])
    assert shown(widget, "readout")["counts"]["rows"] == [
        ["Rule in", str(into.tp), str(into.fp)],
        ["Grey", str(out.tp - into.tp), str(out.fp - into.fp)],
        ["Rule out", str(out.fn), str(out.tn)],
    ]
    assert [thumb["text"] for thumb in shown(widget, "readout")["thumbs"]] == ["1.5", "3"]
    assert_shows(legend(widget, "itmd")[0], oracle.itmd(y, lactate))


def test_a_tabs_lines_and_labels_lie_where_its_axes_say(widget):
    widget.tab = "decision"
    watch(widget)
    lines = [read_off(widget, "first", mark.x, mark.y).T for mark in figure(widget, "first").marks]
    is_treat_all = [np.allclose(y, [oracle.treat_all(Y, at) for at in x], atol=0.002) for x, y in lines]
    assert sum(is_treat_all) == 1
    (rule,) = [cursor for cursor in shown(widget, "cursors")["first"] if "y" not in cursor]
    assert read_off(widget, "first", [rule["x"]], [0])[0, 0] == approx(CUTOFF, abs=0.002)
