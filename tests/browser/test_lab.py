import docx
import pytest
from axe_playwright_python.sync_playwright import Axe
from lab import KERNEL
from playwright.sync_api import expect
from pytest import approx
from rocwidget.widget.tabs import TABS
from samples import HOSTILE, males


def control(widget, role, name):
    return widget.get_by_role(role, name=name, exact=True)


def rate(widget, name):
    return control(widget, "group", name).locator("strong")


def curves(widget):
    """The ROC panel's paths, after the diagonal."""
    return widget.locator(".rw-roc path.line")


def type_into(widget, name, text):
    control(widget, "textbox", name).fill(text)
    control(widget, "textbox", name).press("Enter")


def test_a_tick_refits_and_redraws(lab, shown, penguins):
    expect(shown).to_contain_text("333 of 344 rows · 168 cases")
    expect(shown.locator(".rw-auc")).to_have_text("0.752 (0.700–0.804)")
    before = curves(shown).last.get_attribute("d")
    control(shown, "checkbox", "bill_depth_mm").check()
    expected = males(penguins, "body_mass_g + bill_depth_mm")
    expect(shown.locator(".rw-auc")).to_have_text(expected.roc.auc_text())
    expect(rate(shown, "Sensitivity")).to_have_text(f"{expected.roc.best().sensitivity:.1%}")
    expect(curves(shown).last).not_to_have_attribute("d", before)
    assert lab.value("w.predictors") == ["body_mass_g", "bill_depth_mm"]


def test_python_drives_the_controls(lab, shown):
    lab.run("w.predictors = ['year']; w.positive = 'female'; w.cutoff = 0.25")
    expect(control(shown, "checkbox", "year")).to_be_checked()
    expect(control(shown, "checkbox", "body_mass_g")).not_to_be_checked()
    expect(control(shown, "combobox", "Positive").locator(":checked")).to_have_text("female")
    expect(control(shown, "textbox", "Probability threshold")).to_have_value("0.250")


def test_pin_and_remove(lab, shown):
    control(shown, "button", "Pin").click()
    control(shown, "checkbox", "species").check()
    expect(curves(shown)).to_have_count(3)
    expect(shown.locator(".rw-varoc .rw-cursor")).to_have_count(2)
    control(shown, "button", "Remove body_mass_g").click()
    expect(curves(shown)).to_have_count(2)
    assert lab.value("len(w.pinned)") == 0


def test_a_drag_moves_the_readouts_and_the_thumb_stays(lab, shown):
    slider, mouse = control(shown, "slider", "Cutoff"), lab.page.mouse
    box = slider.bounding_box()
    mouse.move(box["x"] + 0.4 * box["width"], box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2, steps=40)
    released_at = float(slider.input_value())
    mouse.up()
    expect(control(shown, "textbox", "Probability threshold")).to_have_value(f"{released_at:.3f}")
    assert float(slider.input_value()) == approx(released_at, abs=0.001) == lab.value("w.point.cutoff")
    expect(rate(shown, "Specificity")).to_have_text(f"{lab.value('w.point.specificity'):.1%}")
    expect(control(shown, "combobox", "Rule")).to_have_value("manual")
    assert slider.bounding_box() == box


def test_keys_step_between_scores_and_run_no_shortcut(lab, shown):
    units, slider = control(shown, "textbox", "Threshold in the predictor's units"), control(shown, "slider", "Cutoff")
    expect(units).to_have_value("3725")
    for key, mass in [("ArrowRight", "3750"), ("ArrowUp", "3775"), ("ArrowLeft", "3750"), ("End", "6300")]:
        slider.press(key)
        expect(units).to_have_value(mass)
    for key in ("a", "b", "d", "d", "m", "Space"):
        control(shown, "checkbox", "year").press(key)
    expect(control(shown, "checkbox", "year")).to_be_checked()
    expect(lab.page.locator(".jp-Notebook .jp-Cell")).to_have_count(1)
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(1)


def test_typed_values_and_pickers(lab, shown):
    type_into(shown, "Threshold in the predictor's units", "5000")
    expect(rate(shown, "Sensitivity")).to_have_text("35.1%")
    control(shown, "combobox", "Rule").select_option("sensitivity")
    type_into(shown, "Target of the rule", "95")
    type_into(shown, "Prevalence in percent", "10")
    control(shown, "combobox", "VAROC scale").select_option("predictor")
    expect(control(shown, "group", "TMD")).to_contain_text("units of body_mass_g")
    assert lab.value("[w.cutoff_rule, w.cutoff_target, w.point.prevalence]") == ["sensitivity", 0.95, 0.1]


@pytest.mark.parametrize("panel", ["roc", "varoc"])
def test_a_click_on_the_curve_picks_that_point(lab, shown, panel):
    plot = shown.locator(f".rw-{panel} .rw-plot")
    on_curve = """path => {
        const {x, y} = path.getPointAtLength(0.75 * path.getTotalLength()).matrixTransform(path.getScreenCTM());
        return [x, y];
    }"""
    x, y = curves(shown).last.evaluate(on_curve)
    x += plot.bounding_box()["x"] - shown.locator(".rw-roc .rw-plot").bounding_box()["x"]
    lab.page.mouse.click(x, y)
    expect(control(shown, "combobox", "Rule")).to_have_value("manual")
    marker = plot.locator(".rw-cursor").bounding_box()
    assert (marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2) == approx((x, y), abs=4)
    assert lab.value("w.point.sensitivity") < 0.7


def test_a_failed_refit_shows_its_reason_and_unticks(lab):
    widget = lab.show("w = rw.ROCWidget(data.assign(eggs=data.year.where(data.sex == 'female')), 'sex ~ year'); w")
    auc = widget.locator(".rw-auc").inner_text()
    control(widget, "checkbox", "eggs").click()
    expect(widget.get_by_role("alert")).to_contain_text("both classes are needed. Missing values in eggs (179)")
    expect(control(widget, "checkbox", "eggs")).not_to_be_checked()
    expect(widget.locator(".rw-auc")).to_have_text(auc)
    control(widget, "checkbox", "species").check()
    expect(widget.locator(".rw-error")).to_be_empty()


def test_a_click_that_waits_for_the_kernel_shows_as_busy(lab, shown):
    lab.page.evaluate(f"() => {{ {KERNEL}.requestExecute({{code: 'import time; time.sleep(3)'}}) }}")
    control(shown, "checkbox", "species").check()
    expect(shown.locator(".rw-readouts")).to_have_css("opacity", "0.4")
    expect(shown.get_by_role("progressbar")).to_be_visible()
    expect(shown.locator(".rw-legend")).to_contain_text("species")
    expect(shown.locator(".rw-readouts")).to_have_css("opacity", "1")


def test_quick_clicks_end_on_the_last_models_figure(shown, penguins):
    for name in ("species", "island", "bill_length_mm", "year", "body_mass_g", "island"):
        control(shown, "checkbox", name).click(force=True)
    last = males(penguins, "species + bill_length_mm + year")
    expect(shown.locator(".rw-auc")).to_have_text(last.roc.auc_text())
    expect(shown.locator(".rw-cv")).to_have_text(f"{last.validate().auc:.3f}")
    expect(control(shown, "group", "Sensitivity")).to_contain_text(f"cross-validated {last.validate().sensitivity:.1%}")


def test_stepwise_and_every_tab(lab, shown):
    control(shown, "checkbox", "year").check()
    control(shown, "button", "Stepwise").click()
    expect(control(shown, "checkbox", "year")).not_to_be_checked()
    texts = ["Variable", "likelihood ratio", "logit(probability)", "(1 df)", "Brier score", "Net benefit at"]
    for name, text in zip(TABS.values(), texts, strict=True):
        control(shown, "tab", name).click()
        expect(control(shown, "tabpanel", name)).to_contain_text(text)
    before = shown.locator(".rw-tab .rw-rule").get_attribute("style")
    type_into(shown, "Probability threshold", "0.6")
    expect(shown.locator(".rw-tab .rw-rule")).not_to_have_attribute("style", before)
    expect(shown.locator(".rw-tab path.line")).to_have_count(4)


def test_downloads_and_copied_code(lab, shown):
    def download(name):
        control(shown, "button", "Export").click()
        with lab.page.expect_download() as started:
            control(shown, "button", name).click()
        return started.value

    figure = download("Figure as PDF")
    assert (figure.suggested_filename, figure.path().read_bytes()[:4]) == ("rocwidget-figure.pdf", b"%PDF")
    assert docx.Document(str(download("Report as Word").path())).paragraphs[0].text == "ROC analysis of sex = male"
    assert download("Rates as CSV").path().read_text("utf-8-sig").startswith("rate,estimate")
    control(shown, "button", "Export").click()
    control(shown, "button", "Copy code").click()
    expect(shown.locator(".rw-menu")).to_contain_text("Copied")
    assert lab.page.evaluate("navigator.clipboard.readText()") == lab.value("w.code()")


def test_two_views_agree_and_two_widgets_do_not_interfere(lab):
    first = lab.show("w, other = (rw.ROCWidget(data, 'sex ~ year') for _ in 'ab'); display(w, w, other)")
    second, other = lab.page.locator(".rw").nth(1), lab.page.locator(".rw").nth(2)
    control(second, "checkbox", "species").check()
    expect(control(first, "checkbox", "species")).to_be_checked()
    expect(control(other, "checkbox", "species")).not_to_be_checked()
    downloads = []
    lab.page.on("download", lambda download: downloads.append(download))
    control(first, "button", "Export").click()
    with lab.page.expect_download():
        control(first, "button", "Rates as CSV").click()
    lab.run("other.close()")
    expect(lab.page.locator(".rw")).to_have_count(2)
    assert len(downloads) == 1


def test_names_stay_text(lab):
    names = {"body_mass_g": HOSTILE[0], "year": "$x_{1}$", "island": "=1+1`"}
    table = f"data.rename(columns={names}).replace({{'Dream': {HOSTILE[0]!r}, 'male': '<b>m</b>'}})"
    widget = lab.show(
        f"w = rw.ROCWidget({table}, 'sex ~ .', positive='<b>m</b>', tab='coefficients'); display(w, w.model)"
    )
    expect(widget.locator(".rw-tab")).to_contain_text("$x_{1}$")
    for name in names.values():
        expect(control(widget, "checkbox", name)).to_be_checked()
        expect(widget.locator(".rw-summary")).to_contain_text(name)
    output = lab.page.locator(".jp-OutputArea")
    expect(output.locator(".jp-RenderedHTML")).to_contain_text("$x_{1}$")
    expect(output.locator("img, b, mjx-container")).to_have_count(0)


def test_two_thousand_columns_can_be_filtered(lab):
    widget = lab.show(
        "import numpy as np, pandas as pd; wide = pd.DataFrame(np.random.default_rng(0).normal(size=(99, 2000)))\n"
        "w = rw.ROCWidget(wide.add_prefix('gene').assign(y=wide[1999] + wide[0] > 0)); w"
    )
    control(widget, "searchbox", "Filter predictors").fill("GENE1999")
    expect(widget.locator(".rw-predictors li:not([hidden])")).to_have_count(1)
    widget.locator(".rw-predictors li:not([hidden]) input").check()
    expect(widget.locator(".rw-legend .rw-name")).to_have_text("gene1999")


def test_a_figure_shows_once(lab, shown):
    lab.show("display(w); w.figure()")
    expect(lab.page.locator(".jp-OutputArea img")).to_have_count(1)
    lab.show("%matplotlib inline\ndisplay(w); w.figure()")
    expect(lab.page.locator(".jp-OutputArea img")).to_have_count(1)


@pytest.mark.parametrize("width", [700, 1280])
def test_panels_are_square_and_nothing_spills(lab, shown, width):
    lab.page.set_viewport_size({"width": width, "height": 1200})
    for plot in shown.locator(".rw-panels .rw-plot").all():
        box = plot.bounding_box()
        assert box["width"] == approx(box["height"], abs=1)
    spills = """root => [...root.querySelectorAll("button, input, select, table, .rw-tile > *")].filter(element =>
        element.getBoundingClientRect().right > root.getBoundingClientRect().right
        || element.scrollWidth > element.clientWidth + 1).map(element => element.outerHTML)"""
    expect(shown.locator(".rw-cv")).not_to_have_text("…")
    assert shown.evaluate(spills) == []


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_axe_finds_no_violation(lab, shown, theme):
    lab.theme(theme)
    lab.run("w.pin(); w.predictors = ['year', 'species']; w.tab = 'coefficients'")
    type_into(shown, "Probability threshold", "2")
    expect(shown.get_by_role("alert")).to_contain_text("between 0 and 1")
    control(shown, "button", "Export").click()
    results = Axe().run(lab.page, context=".rw")
    assert results.violations_count == 0, results.generate_report()
