import itertools

import matplotlib as mpl
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.text import Text
from pytest import approx
from rocwidget.plot.analysis import PANELS
from samples import HOSTILE, base, fit, males, simulated

import rocwidget as rw

LONG = ["Maximum heart rate achieved in exercise", "W" * 45, "Serum C-reactive protein (mg/L)", "age", "b", "c"]


def words(figure):
    return " ".join(" ".join(label.get_text() for label in figure.findobj(Text)).split())


def assert_tidy(figure):
    """No text overlaps other text, or leaves the page."""
    figure.draw_without_rendering()
    labels = [label for label in figure.findobj(Text) if label.get_visible() and label.get_text().strip()]
    boxes = {(label.get_text(), *label.get_window_extent().bounds): label.get_window_extent() for label in labels}
    for (text, *_), box in boxes.items():
        assert figure.bbox.padded(1).count_contains(box.corners()) == 4, text
    for first, second in itertools.combinations(boxes, 2):
        assert not boxes[first].padded(-0.5).overlaps(boxes[second].padded(-0.5)), (first[0], second[0])


@pytest.fixture(scope="module")
def six():
    data = simulated(150, [1, 0.6, 0.4, 0.3, 0.1, 0]).set_axis([*LONG, "y"], axis=1)
    return [fit(data, *LONG[:size]) for size in range(1, 7)]


@pytest.mark.parametrize("count", [1, 2, 6])
@pytest.mark.parametrize("facet", [False, True])
def test_labels_never_overlap(six, count, facet):
    assert_tidy(rw.plot_roc(six[:count], facet=facet))
    assert_tidy(rw.plot_varoc(six[:count], facet=facet))


@pytest.mark.parametrize(
    ("panels", "width"), [(PANELS, None), (("roc", "varoc"), 85), *((name, None) for name in PANELS)]
)
def test_panels_never_overlap(six, panels, width):
    figure = rw.plot_panels(six[-1], panels, pins=six[:-1], width=width)
    assert_tidy(figure)
    assert "y = 1" in words(figure)


@pytest.mark.parametrize("predictors", [(), ("x",), ("g",), ("split",)])
@pytest.mark.parametrize("kind", ["density", "box", "dots"])
def test_degenerate_models_draw(predictors, kind):
    model = fit(base(g=list("aabacbbc")).assign(split=lambda d: d.y), *predictors)
    assert_tidy(rw.plot_panels(model, PANELS, kind=kind))


def test_the_curve_and_its_labels(penguins):
    curve = rw.roc(penguins.sex, penguins.body_mass_g, "male")
    figure = rw.plot_roc(curve)
    assert figure.axes[0].lines[1].get_xydata() == approx(curve.table()[["fpr", "sensitivity"]].to_numpy())
    parts = {"auc": "AUC 0.752 (0.700–0.804)", "p_value": "p < 0.001", "cutoff": "≥ 3725", "rates": "PPV 67.3%"}
    for switch, text in parts.items():
        assert text in words(figure)
        assert text not in words(rw.plot_roc(curve, **{switch: False}))
    assert len(rw.plot_roc(curve, point=False).axes[0].lines) == len(figure.axes[0].lines) - 1
    assert len(rw.plot_roc(curve, band=True).axes[0].patches) == 1


def test_two_curves_carry_their_comparison(penguins):
    small, large = males(penguins, "body_mass_g"), males(penguins, "body_mass_g + year")
    text = words(rw.plot_roc({"Small": small, "Large": large}))
    assert f"likelihood ratio p = {rw.compare(small, large).p_value:.3f}" in text
    assert f"cross-validated {large.validate().auc:.3f}" in text


def test_a_selected_model_has_no_p(penguins):
    result = rw.step(males(penguins, "body_mass_g + year"))
    assert " p " not in words(rw.plot_roc(result.final))
    assert words(rw.plot_roc(result)).count(" p ") == 1


def test_varoc_curves_share_one_colour_range(penguins):
    curves = [rw.varoc(penguins.sex, penguins[name], "male") for name in ("bill_length_mm", "bill_depth_mm")]
    figure = rw.plot_varoc(curves, facet=True, linewidth=5, digits=2)
    (bar,) = (child for ax in figure.axes for child in ax.child_axes)
    assert bar.get_ylim() == approx((min(c.tmd.min() for c in curves), max(c.tmd.max() for c in curves)))
    assert figure.axes[0].findobj(LineCollection)[0].get_linewidth() == approx([5])
    assert f"AUC {curves[0].auc:.2f}, ITMD {curves[0].itmd:.1f}" in words(figure)
    assert rw.plot_varoc(curves, tmd_range=(0, 9)).axes[0].child_axes[0].get_ylim() == (0, 9)


def test_dots_mark_the_tail_means():
    curve = rw.roc(base().y, base().x)
    lines = rw.plot_distribution(curve, "dots", point=curve.at(5)).axes[0].lines
    assert [line.get_xydata().tolist() for line in lines[-2:]] == [[[6, 0]], [[approx(20 / 3), 1]]]


def test_the_trade_off_is_the_curves_rates():
    curve = rw.roc(base().y, base().x, direction="lower")
    sensitivity = rw.plot_tradeoff(curve).axes[0].lines[0]
    assert [curve.at(x).sensitivity for x in sensitivity.get_xdata()] == approx(sensitivity.get_ydata())


def test_each_function_draws_on_a_given_axes(penguins):
    model = males(penguins, "body_mass_g")
    for plot in (rw.plot_roc, rw.plot_varoc, rw.plot_distribution, rw.plot_tradeoff):
        ax = Figure().subplots()
        assert plot(model, ax=ax) is ax
        assert ax.lines
    with pytest.raises(ValueError, match="each of the 2 panels"):
        rw.plot_panels(model, ax=ax)


def test_models_on_other_rows_are_not_overlaid(penguins):
    with pytest.raises(ValueError, match="same rows"):
        rw.plot_panels(males(penguins, "year"), pins=[males(penguins.iloc[20:], "year")])


def test_global_settings_are_neither_changed_nor_obeyed(penguins, tmp_path):
    with mpl.rc_context({"font.size": 30, "text.usetex": True}):
        before = dict(mpl.rcParams)
        figure = rw.plot_roc(males(penguins, "year"))
        figure.savefig(tmp_path / "figure.pdf")
        assert dict(mpl.rcParams) == before
    assert max(label.get_fontsize() for label in figure.findobj(Text) if label.get_text()) < 10


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text(name):
    data = simulated(40, [1]).assign(g=[name, f"${name}$"] * 20).rename(columns={"x0": name})
    figure = rw.plot_panels(fit(data, name, "g"), ["roc", "coefficients", "distribution"], variable="g")
    assert_tidy(figure)
    assert not any(label.get_parse_math() for label in figure.findobj(Text) if name in label.get_text())
    assert f"{name} + g" in words(figure)


def test_korean_names_find_a_font(tmp_path):
    fonts = (font for font in fontManager.ttflist if "Last Resort" not in font.name)
    if not any(get_font(font.fname).get_char_index(ord("키")) for font in fonts):
        pytest.skip("no Korean font is installed")
    figure = rw.plot_panels(fit(base().rename(columns={"x": "키 é"}), "키 é"), ["roc", "coefficients"])
    # A missing glyph would warn, and warnings fail tests.
    figure.savefig(tmp_path / "figure.png")
    assert "키 é" in words(figure)
