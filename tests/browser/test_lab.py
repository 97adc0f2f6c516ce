"""Each control, used once in a real JupyterLab."""

import json

import docx
import pytest
from playwright.sync_api import expect
from pytest import approx
from samples import HOSTILE, males
from screen import auc_text, choose, control, curves, download, on_curve, rate, type_into

import rocwidget as rw


def test_a_tick_refits_and_redraws(lab, shown, penguins):
    expect(shown).to_contain_text("333 of 344")
    expect(shown.locator(".rw-auc")).to_have_text("0.752 (0.697–0.800)")
    before = curves(shown).last.get_attribute("d")
    control(shown, "checkbox", "bill_depth_mm").check()
    expected = males(penguins, "body_mass_g + bill_depth_mm")
    expect(shown.locator(".rw-auc")).to_have_text(auc_text(expected))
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
    plot = shown.locator(f".rw-frame.rw-{panel} .rw-plot")
    x, y = on_curve(shown, 0.75)
    x += plot.bounding_box()["x"] - shown.locator(".rw-frame.rw-roc .rw-plot").bounding_box()["x"]
    lab.page.mouse.click(x, y)
    expect(control(shown, "combobox", "Rule")).to_have_value("manual")
    marker = plot.locator(".rw-cursor[data-color]").bounding_box()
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
    expect(widget.get_by_role("alert")).to_have_count(0)


def test_two_views_agree_and_two_widgets_do_not_interfere(lab):
    first = lab.show("w, other = (rw.ROCWidget(data, 'sex ~ year') for _ in 'ab'); display(w, w, other)")
    second, other = lab.page.locator(".rw").nth(1), lab.page.locator(".rw").nth(2)
    control(second, "checkbox", "species").check()
    expect(control(first, "checkbox", "species")).to_be_checked()
    expect(control(other, "checkbox", "species")).not_to_be_checked()
    downloads = []
    lab.page.on("download", lambda each: downloads.append(each))
    download(first, "Figure as SVG")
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
        expect(widget.locator(".rw-summary").first).to_contain_text(name)
    output = lab.page.locator(".jp-OutputArea")
    expect(output.locator(".jp-RenderedHTML").last).to_contain_text("$x_{1}$")
    expect(output.locator("img:not([src^='data:']), b, mjx-container")).to_have_count(0)


def test_a_figure_shows_once(lab, shown):
    lab.show("display(w); w.figure()")
    expect(lab.page.locator(".jp-OutputArea img:visible")).to_have_count(1)
    lab.show("%matplotlib inline\ndisplay(w); w.figure()")
    expect(lab.page.locator(".jp-OutputArea img:visible")).to_have_count(1)


def test_downloads_and_copied_code(lab, shown):
    figure = download(shown, "Figure as PDF")
    assert (figure.suggested_filename, figure.path().read_bytes()[:4]) == ("rocwidget-figure.pdf", b"%PDF")
    assert "sex" in docx.Document(str(download(shown, "Report as Word").path())).paragraphs[0].text.lower()
    control(shown, "button", "Export").click()
    shown.get_by_text("One table").click()
    with lab.page.expect_download() as started:
        control(shown, "button", "Rates as CSV").click()
    assert "sensitivity" in started.value.path().read_text("utf-8-sig").lower()
    choose(shown, "Export", "Copy code")
    expect(control(shown, "group", "Export options")).to_contain_text("Copied")
    assert lab.page.evaluate("navigator.clipboard.readText()") == lab.value("w.code()")


def test_settings_are_saved_and_opened_from_the_export_menu(lab, shown):
    saved = download(shown, "Settings as JSON").path()
    assert json.loads(saved.read_text("utf-8")) == lab.value("w.settings")
    lab.run("w.predictors = ['year']")
    with lab.page.expect_file_chooser() as chooser:
        choose(shown, "Export", "Open settings")
    chooser.value.set_files(saved)
    expect(control(shown, "checkbox", "body_mass_g")).to_be_checked()


def test_stepwise_and_every_tab(lab, shown):
    control(shown, "checkbox", "year").check()
    choose(shown, "Select", "Stepwise")
    expect(control(shown, "checkbox", "year")).not_to_be_checked()
    lab.run("w.by = 'island'")
    texts = {
        "Trade-off": "likelihood ratio",
        "Coefficients": "Odds ratio",
        "Compare": "McNemar",
        "Subgroups": "Torgersen",
        "Calibration": "Brier score",
        "Decision curve": "Net benefit at",
    }
    control(shown, "tab", "Distribution").click()
    expect(shown.locator(".rw-frame.rw-first")).to_contain_text("Cases")
    for name, text in texts.items():
        control(shown, "tab", name).click()
        expect(control(shown, "tabpanel", name)).to_contain_text(text, ignore_case=True)
    before = shown.locator(".rw-tab .rw-rule").get_attribute("style")
    type_into(shown, "Probability threshold", "0.6")
    expect(shown.locator(".rw-tab .rw-rule")).not_to_have_attribute("style", before)
    expect(shown.locator(".rw-figure.rw-first path.line")).to_have_count(4)


def test_the_legend_renames_hides_lights_and_returns(lab, shown):
    lab.run("w.pin(); w.predictors = ['bill_depth_mm']")
    control(shown, "button", "Return to body_mass_g").hover()
    faded = shown.locator(".rw-figure.rw-roc .rw-is-faded path.line")
    expect(faded).to_have_count(2)
    assert faded.last.get_attribute("d") == curves(shown).last.get_attribute("d")
    expect(shown.locator(".rw-figure.rw-varoc .rw-is-faded")).to_have_count(2)
    control(shown, "button", "More for the curve body_mass_g").click()
    type_into(shown, "Name", "Mass")
    control(shown, "button", "Hide").click()
    expect(curves(shown)).to_have_count(2)
    control(shown, "button", "Return to Mass").click()
    expect(control(shown, "checkbox", "body_mass_g")).to_be_checked()
    assert lab.value("w.model.name") == "Mass"


def test_hovering_reads_out_the_point_that_a_click_would_choose(lab, shown):
    lab.page.mouse.move(*on_curve(shown, 0.6))
    reading = shown.locator(".rw-reading").inner_text()
    lab.page.mouse.down()
    lab.page.mouse.up()
    expect(control(shown, "combobox", "Rule")).to_have_value("manual")
    for figure in (rate(shown, name).inner_text() for name in ("Sensitivity", "Specificity", "TMD")):
        assert figure in reading


def test_terms_explain_themselves_on_hover_and_on_focus(shown):
    control(shown, "button", "ITMD").hover()
    expect(shown.get_by_role("tooltip")).to_contain_text("integrated tail mean difference")
    shown.page.mouse.move(0, 0)
    control(shown, "button", "Apparent AUC").focus()
    expect(shown.get_by_role("tooltip")).to_contain_text("flatters")


def test_a_marker_with_two_thumbs(lab, shown):
    choose(shown, "More for bill_depth_mm", "Use as a marker: higher is a case")
    control(shown, "combobox", "Rule").select_option("zones")
    type_into(shown, "Rule-in threshold", "19")
    type_into(shown, "Rule-out threshold", "16")
    expect(control(shown, "textbox", "Rule-out threshold")).to_have_value("16")
    for name in ("Rule-out cutoff", "Rule-in cutoff"):
        control(shown, "slider", name).press("ArrowRight")
    expect(control(shown, "textbox", "Rule-in threshold")).to_have_value("19.1")
    assert lab.value("[w.marker, w.cutoff]") == ["bill_depth_mm", [16.1, 19.1]]
    type_into(shown, "Rule-out threshold", "20")
    expect(shown.get_by_role("alert")).to_contain_text("wrong order")


def test_twenty_thousand_columns_are_searched_sorted_and_ticked(lab):
    widget = lab.show(
        "import numpy as np, pandas as pd; wide = pd.DataFrame(np.random.default_rng(0).normal(size=(99, 20_000)))\n"
        "w = rw.ROCWidget(wide.add_prefix('gene ').assign(y=wide[19_999] + wide[0] / 2 > 0)); w"
    )
    rows = widget.locator(".rw-predictors li")
    assert rows.count() < 100
    control(widget, "button", "Sort and tick").click()
    control(widget, "combobox", "Sort by").select_option("auc")
    expect(rows.first).to_contain_text("gene 19999")
    lab.page.keyboard.press("Escape")
    control(widget, "searchbox", "Filter predictors").fill("9999 GENE")
    expect(rows).to_have_count(2)
    choose(widget, "Sort and tick", "Tick all that are shown")
    expect(curves(widget)).to_have_count(2)
    assert sorted(lab.value("w.predictors")) == ["gene 19999", "gene 9999"]


def test_a_raw_table_gets_to_a_validated_model_by_clicks(lab, penguins):
    widget = lab.show("w = rw.ROCWidget(data.assign(body_mass_g=data.body_mass_g.astype(object).fillna('?'))); w")
    expect(widget).to_contain_text("Tick a predictor")
    expect(control(widget, "checkbox", "body_mass_g")).to_be_disabled()
    widget.get_by_role("button", name="as missing").click()
    choose(widget, "More for species", "Use as the outcome")
    control(widget, "button", "Cases").click()
    control(widget, "checkbox", "Gentoo").uncheck()
    control(widget, "checkbox", "Adelie").check()
    lab.page.keyboard.press("Escape")
    control(widget, "checkbox", "body_mass_g").check()
    control(widget, "button", "Study").click()
    control(widget, "combobox", "Hold out as new data").select_option(label="year")
    control(widget, "checkbox", "2009").check()
    table = penguins.assign(y=penguins.species != "Gentoo")
    model = rw.fit(table[table.year < 2009], "y ~ body_mass_g")
    expect(widget.locator(".rw-auc")).to_have_text(auc_text(model))
    expect(widget.locator(".rw-new")).to_have_text(auc_text(model.evaluate(table[table.year == 2009])))


def test_a_reused_axis_shows_its_new_names(lab, shown):
    lab.run("w.tab, w.by = 'subgroups', 'species'")
    names = shown.locator(".rw-figure.rw-second .axis").last.locator(".tick text")
    expect(names).to_have_text(["Adelie", "Chinstrap", "Gentoo"])
    lab.run("w.leave_out = 'island'")
    expect(names).to_have_text(["Biscoe", "Dream", "Torgersen", "Pooled"])
