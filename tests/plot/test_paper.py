"""The matplotlib renderer, on panels that are built by hand."""

import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import style
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image
from plot.tidy import assert_tidy, drawn_texts, words
from pytest import approx

from rocwidget.plot.palette import series_style
from rocwidget.plot.panel import Area, Axis, Cursor, Dots, Key, Label, Line, Panel, guide, segments
from rocwidget.plot.paper import page, sheet

SHORT = "Marker"
LONG = "Plasma concentration of high-sensitivity cardiac troponin T on admission (ng/L)"
UNBROKEN = "WWW_plasma_concentration_of_high_sensitivity_troponin_on_admission"


@pytest.fixture(autouse=True)
def matplotlibs_own_font(monkeypatch):
    """It is the widest of the usual fonts, and the only one on a fresh machine."""
    monkeypatch.setattr(sheet, "journal_family", lambda: "DejaVu Sans")


def step_curve(slot):
    rng = np.random.default_rng(slot)
    scores = np.r_[rng.normal(2.2 / (1 + 0.3 * slot), size=50), rng.normal(size=70)]
    is_case = np.argsort(-scores) < 50
    return np.r_[0, np.cumsum(~is_case) / 70], np.r_[0, np.cumsum(is_case) / 50]


def roc(count=1, name=SHORT, title=""):
    lines = [Line(*step_curve(slot), series_style(slot)) for slot in range(count)]
    keys = [Key(f"{name} {slot + 1}: 0.83 (0.75–0.90)", line.style) for slot, line in enumerate(lines)]
    cursors = [Cursor(line.x[50], line.y[50], line.style) for line in lines]
    marks = [guide([0, 1], [0, 1]), *lines]
    return Panel(title, Axis.unit("1 − specificity"), Axis.unit("Sensitivity"), marks, keys, cursors)


def varoc(count=1, name=SHORT, title="", label=""):
    lines = [
        Line(*step_curve(slot), series_style(slot), 4, np.linspace(-0.3, 0.4, 120), f"{label}{slot + 1}")
        for slot in range(count)
    ]
    keys = [Key(f"{line.label}: {name}") for line in lines]
    color = Axis(f"TMD ({name})", (-0.2, 0.4))
    return replace(roc(title=title), marks=[guide([0, 1], [0, 1]), *lines], keys=keys, cursors=(), color=color)


def forest(count=3, name=SHORT, **options):
    rows = -np.arange(count, dtype=float)
    ratios, look = np.linspace(-0.4, 0.6, count), series_style(0)
    marks = [guide([0, 0], [-count, 1]), Line(*segments(ratios - 0.2, rows, ratios + 0.2, rows), look)]
    x = Axis("Odds ratio (95% CI)", (-1, 1), {np.log10(ratio): f"{ratio:g}" for ratio in (0.1, 0.2, 0.5, 1, 2, 5, 10)})
    y = Axis("", (0.4 - count, 0.6), {row: f"{name} {abs(row):g}" for row in rows})
    values = {"row_values": [f"1.{row}2 (1.10–1.84)" for row in range(count)], "row_values_title": "OR (95% CI)"}
    return Panel("Odds ratios", x, y, [*marks, Dots(ratios, rows, look, 7)], rows=count, **values, **options)


def nomogram():
    marks = []
    for row, length in enumerate((100, 60, 12)):
        marks.append(Line(np.array([0.0, length]), np.full(2, -row), series_style(0), 1))
        marks += [Label(length * step / 10, 0.3 - row, f"{step - 2}") for step in range(11)]
    marks += [Label(40, -2, "female"), Label(41, -2, "male")]
    y = Axis("", (-2.5, 0.7), {0: "Points", -1: "Age", -2: "Sex"})
    return Panel("Nomogram", Axis("", (-3, 103), hidden=True), y, marks, rows=3, wide=True)


def saved(figure, ending, **options):
    buffer = io.BytesIO()
    figure.savefig(buffer, format=ending, **options)
    return buffer.getvalue()


def pixels(figure):
    return np.asarray(Image.open(io.BytesIO(saved(figure, "png", dpi=100))).convert("RGB"))


@pytest.mark.parametrize("width", [60, 89, 183])
@pytest.mark.parametrize(("count", "name"), [(1, SHORT), (1, UNBROKEN), (3, LONG), (10, SHORT), (10, UNBROKEN)])
@pytest.mark.parametrize("build", [roc, varoc, forest])
def test_one_panel_fits(build, count, name, width):
    figure = page.compose([replace(build(count, name), title=name)], width=width)
    assert_tidy(figure)
    assert figure.get_figwidth() * 25.4 == approx(width)
    box = figure.axes[0].get_window_extent()
    assert build is forest or box.width == approx(box.height)


@pytest.mark.parametrize("width", [60, 120, 183])
@pytest.mark.parametrize("name", [SHORT, LONG, UNBROKEN])
def test_a_mixed_page_fits(name, width):
    panels = [roc(3, name, name), varoc(3, name, "VAROC"), forest(10, name), roc(1), nomogram()]
    assert_tidy(page.compose(panels, roc(3, name).keys, width))


@pytest.mark.parametrize("limits", [(-3e9, 8e9), (1e6, 1e6 + 1), (-2e-9, 3e-9), (-900_000, 900_000)])
def test_long_numbers_fit_and_have_a_true_minus(limits):
    figure = page.compose([Panel("", Axis("x", limits), Axis("y", limits), [])], width=60)
    assert_tidy(figure)
    assert "-" not in words(figure)
    numbers = {float(text.replace("−", "-")) for text, _ in drawn_texts(figure) if text not in "xy"}
    assert len(numbers) >= 2
    assert all(limits[0] <= number <= limits[1] for number in numbers)


def test_panels_are_lettered_and_aligned():
    tall_numbers = replace(roc(), y=Axis("Count", (0, 250_000)))
    figure = page.compose([roc(3, LONG, LONG), varoc(), tall_numbers, roc()])
    a, b, c, d = (ax.get_window_extent() for ax in figure.axes)
    assert (a.x0, b.x0, a.y0, c.y0, a.width, a.width) == approx((c.x0, d.x0, b.y0, d.y0, d.width, d.height), abs=1)
    letters = [text for ax in figure.axes for text in ax.texts if text.get_text().strip() in set("ABCD")]
    assert [(text.get_text().strip(), text.get_fontweight()) for text in letters] == [(x, "bold") for x in "ABCD"]
    assert "A" not in words(page.compose([roc()])).split()


def test_a_wide_panel_takes_a_row_and_leaves_the_others_their_size():
    figure = page.compose([roc(), roc(), forest(3, LONG, wide=True)])
    first, second, wide = (ax.get_window_extent() for ax in figure.axes)
    assert wide.y1 < first.y0
    assert wide.x0 < second.x0 < wide.x1
    assert first.width == approx(page.compose([roc(), roc()]).axes[0].bbox.width, abs=1)


def test_a_short_legend_takes_the_lower_right_and_a_long_one_goes_below():
    short = page.compose([roc(2)], [Key("n = 120")]).axes[0]
    box = short.get_legend().get_window_extent().transformed(short.transAxes.inverted())
    assert (box.x1, box.y0) == approx((0.97, 0.03), abs=0.03)
    assert short.get_legend().get_texts()[-1].get_text() == "n = 120"
    for panel, legend in ((roc(10, LONG), "auto"), (roc(1), "below")):
        ax = page.compose([panel], legend=legend).axes[0]
        assert ax.get_legend().get_window_extent().y1 < ax.xaxis.label.get_window_extent().y0
    assert SHORT not in words(page.compose([roc(), roc()], roc().keys, legend=None))


def test_a_legend_avoids_areas_and_the_cutoff():
    floor = Area.between(np.array([0.0, 1]), np.zeros(2), np.full(2, 0.4), series_style(0))
    ax = page.compose([replace(roc(), marks=[floor], keys=[Key("Note")], cursors=[Cursor(0.93)])]).axes[0]
    box = ax.get_legend().get_window_extent().transformed(ax.transAxes.inverted())
    assert box.x1 < 0.5 < box.y0


def test_twelve_styles_are_solid_and_differ_for_colour_blind_readers():
    # Machado, Oliveira and Fernandes (2009): protanopia and deuteranopia, on linear RGB.
    protan = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]
    deutan = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]
    styles = [series_style(slot) for slot in range(12)]
    assert len({each.color for each in styles}) == 12
    assert {(each.dash, each.print_dash) for each in styles} == {("solid", ())}
    for first, second in combinations(styles, 2):
        for eye in (protan, deutan):
            seen = [np.dot(eye, np.power(to_rgb(each.color), 2.2)).clip(0, 1) ** (1 / 2.2) for each in (first, second)]
            assert first.shape != second.shape or np.linalg.norm(seen[0] - seen[1]) > 0.35


def markers_along(ax):
    return [line for line in ax.lines if line.get_marker() and len(line.get_xdata()) > 1]


def test_greyscale_has_no_colour_and_keeps_curves_apart():
    figure = page.compose([roc(3), varoc(2)], greyscale=True)
    assert np.ptp(pixels(figure), axis=2).max() == 0
    along = markers_along(figure.axes[0])
    looks = [(line.get_marker(), line.get_markerfacecolor()) for line in along]
    assert [len(set(each)) for each in zip(*looks, strict=True)] == [3, 3]
    handles = figure.axes[0].get_legend().legend_handles
    assert [(handle.get_marker(), handle.get_color()) for handle in handles] == looks
    lightness = figure.axes[1].collections[0].get_colors()[:, 0]
    assert np.all(np.diff(lightness) > 0)
    assert np.ptp(lightness) > 0.7


def test_twelve_curves_differ_in_grey_or_in_marker():
    along = markers_along(page.compose([roc(12)], greyscale=True).axes[0])
    assert len({(line.get_marker(), line.get_markerfacecolor()) for line in along}) == 12


def test_a_crowded_axis_of_ratios_keeps_its_one():
    labels = [label.get_text() for label in page.compose([forest(3, LONG)], width=60).axes[0].get_xticklabels()]
    assert "" in labels
    assert "1" in labels


def test_colour_gets_markers_only_for_many_curves_or_new_data():
    assert [len(markers_along(page.compose([roc(count)]).axes[0])) for count in (3, 10)] == [0, 10]
    new = Line(*step_curve(0), series_style(0).on_new_data)
    ax = page.compose([replace(roc(), marks=[new], keys=[Key("New data", new.style)])]).axes[0]
    assert (ax.lines[0].get_linestyle(), markers_along(ax)[0].get_markerfacecolor()) == ("-", "white")


@pytest.mark.parametrize("label", ["", "Model "])
def test_each_label_points_at_its_own_line(label):
    panel = varoc(10, label=label)
    figure = page.compose([panel])
    assert_tidy(figure)
    anchors = {note.get_text(): note.xy for note in figure.axes[0].texts}
    for line in panel.marks[1:]:
        x, y = anchors[line.label]
        assert np.interp(x + y, line.x + line.y, line.x) == approx(x)


def test_labels_of_identical_lines_do_not_collide():
    lines = [Line(*step_curve(0), series_style(slot), label=f"Model {slot}") for slot in range(10)]
    figure = page.compose([replace(roc(), marks=lines, keys=())], width=60)
    assert_tidy(figure)
    assert all(line.label in words(figure) for line in lines)


def test_a_crowded_scale_drops_numbers_but_no_words():
    figure = page.compose([nomogram()], width=120)
    assert_tidy(figure)
    texts = [text for text, _ in drawn_texts(figure)]
    assert (texts.count("−2"), texts.count("−1"), texts.count("female"), texts.count("male")) == (3, 2, 1, 1)
    assert not figure.axes[0].spines["bottom"].get_visible()
    assert not len(figure.axes[0].get_xticks())


def test_row_values_stand_level_with_their_rows():
    figure = page.compose([forest(3)], width=120)
    boxes = dict(drawn_texts(figure))
    for row in range(3):
        name, value = boxes[f"{SHORT} {row}"], boxes[f"1.{row}2 (1.10–1.84)"]
        assert value.y0 == approx(name.y0, abs=2)
        assert value.x0 > figure.axes[0].bbox.x1
    with pytest.raises(ValueError, match="1 row values for 3 named rows"):
        page.compose([replace(forest(3), row_values=["1"])])


def test_global_settings_are_never_written(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("rcParams was changed.")

    with monkeypatch.context() as patch:
        for name in ("__setitem__", "_set", "_update_raw"):
            patch.setattr(matplotlib.RcParams, name, refuse, raising=False)
        figure = page.compose([roc(), varoc()])
        assert all(saved(figure, ending) for ending in ("png", "pdf", "svg", "eps"))


HOSTILE_SETTINGS = {
    "text.usetex": True,
    "font.size": 22,
    "font.family": "serif",
    "font.weight": "bold",
    "axes.unicode_minus": False,
    "lines.marker": "x",
    "xtick.minor.visible": True,
    "ytick.minor.visible": True,
    "savefig.bbox": "tight",
    "savefig.transparent": True,
    "figure.autolayout": True,
    "path.sketch": (1, 100, 2),
}


@pytest.mark.parametrize("settings", ["ggplot", "dark_background", "seaborn-v0_8-poster", "bmh", HOSTILE_SETTINGS])
def test_global_settings_do_not_change_a_new_figure(settings):
    panels = [roc(2, title="ROC"), varoc(2), forest(wide=True)]
    plain = pixels(page.compose(panels, [Key("Note")]))
    with style.context(settings):
        styled = pixels(page.compose(panels, [Key("Note")]))
    assert styled.shape == plain.shape
    assert np.mean(styled != plain) < 1e-4


def test_vector_files_keep_literal_text_and_other_figures_keep_their_settings(tmp_path):
    name = r"$\alpha$ <b>&"
    figure = pickle.loads(pickle.dumps(page.compose([roc(1, name, name), forest(1, name)], caption="Words.")))
    assert figure.caption == "Words."
    figure.savefig(tmp_path / "figure.PDF")
    pdf = (tmp_path / "figure.PDF").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    texts = [text.text for text in ElementTree.fromstring(saved(figure, "svg")).findall(".//{*}text")]
    assert sum(name in (text or "") for text in texts) == 3
    other = Figure()
    other.text(0, 0, "a")
    assert b"/Type3" in saved(other, "pdf")
    assert b"<text" not in saved(other, "svg")


def test_figures_can_be_made_in_several_threads():
    def make(_):
        return pixels(page.compose([roc(3), varoc(2)]))

    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(make, range(3))
    assert all(np.array_equal(first, other) for other in others)


def test_drawing_on_a_users_axes_keeps_its_style():
    with style.context({"xtick.labelsize": 13}):
        ax = Figure().add_subplot()
        assert page.draw_on(ax, roc(2), greyscale=True) is ax
    assert_tidy(ax.figure)
    assert ax.get_legend().get_texts()[0].get_fontsize() == 13
    assert np.ptp(pixels(ax.figure), axis=2).max() == 0


def test_describing_a_panel_does_not_import_matplotlib():
    code = "import sys, rocwidget.plot.panel; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize("width", [7, 1001, float("nan")])
def test_an_impossible_width_is_refused(width):
    with pytest.raises(ValueError, match="millimetres"):
        page.compose([roc()], width=width)
