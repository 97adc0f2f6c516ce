"""No click or key is lost, doubled, reordered or taken by the notebook."""

import re

from lab import eventually
from playwright.sync_api import expect
from pytest import approx
from samples import males
from screen import auc_text, can_be_hit, control, curves, drag, on_curve, rate, type_into


def test_a_drag_moves_the_readouts_and_the_thumb_stays(lab, shown):
    lab.run("w.predictors = ['body_mass_g', 'bill_length_mm']")
    expect(shown.locator(".rw-legend")).to_contain_text("bill_length_mm")
    slider = control(shown, "slider", "Cutoff")
    box = slider.bounding_box()
    released_at = drag(shown, 0.4, 0.8)
    expect(shown.locator("[data-waiting]")).to_have_count(0)
    printed = float(control(shown, "textbox", "Probability threshold").input_value())
    assert float(slider.input_value()) == approx(released_at, abs=0.001) == printed == lab.value("w.point.cutoff")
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


def test_a_click_that_waits_for_the_kernel_shows_as_busy(lab, shown):
    with lab.busy():
        control(shown, "checkbox", "species").check()
        expect(shown.locator(".rw-readouts")).to_have_css("opacity", "0.4")
        expect(shown.get_by_role("progressbar")).to_be_visible()
    expect(shown.locator(".rw-legend")).to_contain_text("species")
    expect(shown.locator(".rw-readouts")).to_have_css("opacity", "1")


def test_quick_clicks_end_on_the_last_models_figure(shown, penguins):
    for name in ("species", "island", "bill_length_mm", "year", "body_mass_g", "island"):
        control(shown, "checkbox", name).click(force=True)
    last = males(penguins, "species + bill_length_mm + year")
    expect(shown.locator(".rw-auc")).to_have_text(auc_text(last))
    expect(shown.locator(".rw-cv")).to_have_text(f"{last.validate().auc:.3f}")
    expect(control(shown, "group", "Sensitivity").locator(".rw-corrected")).to_have_text(
        f"{last.validate().sensitivity:.1%}"
    )


def test_what_is_done_while_the_kernel_is_busy_takes_effect_in_order(lab, shown):
    with lab.busy():
        drag(shown, 0.4, 0.8)
        type_into(shown, "Threshold in the predictor's units", "5000")
        control(shown, "button", "Pin").click()
        control(shown, "checkbox", "year").check()
        control(shown, "button", "Pin").click()
        control(shown, "checkbox", "year").uncheck()
    expect(curves(shown)).to_have_count(3)
    expect(shown.locator("[data-waiting]")).to_have_count(0)
    expect(rate(shown, "Sensitivity")).to_have_text("35.1%")
    assert lab.value("[[pin.predictors for pin in w.pinned], w.predictors, w.point.condition]") == [
        [["body_mass_g"], ["body_mass_g", "year"]],
        ["body_mass_g"],
        "body_mass_g ≥ 5000",
    ]


def test_a_click_survives_an_update_between_press_and_release(lab, shown):
    lab.run("w.pin(); w.predictors = ['year']")
    control(shown, "button", "Remove body_mass_g").hover()
    lab.page.mouse.down()
    lab.run("w.predictors = ['year', 'island']")
    expect(shown.locator(".rw-legend")).to_contain_text("island")
    expect(shown.locator(".rw-cv").last).to_contain_text("0.")
    lab.page.mouse.up()
    expect(curves(shown)).to_have_count(2)


def test_a_double_click_is_one_action(lab, shown):
    lab.run("w.predictors = ['island', 'year', 'species']; w.pin_each()")
    control(shown, "button", "Remove island").dblclick(delay=150)
    downloads = []
    lab.page.on("download", lambda each: downloads.append(each))
    control(shown, "button", "Export").click()
    with lab.page.expect_download():
        control(shown, "button", "Figure as SVG").dblclick(delay=100)
    expect(shown.locator("[data-waiting]")).to_have_count(0)
    assert (lab.value("[len(w.pinned), w.cutoff_rule]"), len(downloads)) == ([2, "youden"], 1)


def test_after_a_click_on_the_curve_keys_go_to_the_slider(lab, shown):
    lab.page.mouse.click(*on_curve(shown, 0.75))
    expect(control(shown, "combobox", "Rule")).to_have_value("manual")
    units = control(shown, "textbox", "Threshold in the predictor's units")
    clicked = units.input_value()
    for key in ("m", "ArrowRight"):
        lab.page.keyboard.press(key)
    expect(units).not_to_have_value(clicked)
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(1)


def test_escape_takes_back_typing_and_a_whole_drag_is_undone_by_keyboard(lab, shown):
    box = control(shown, "textbox", "Probability threshold")
    before = box.input_value()
    box.fill("0.9")
    box.press("Escape")
    expect(box).to_have_value(before)
    drag(shown, 0.4, 0.8)
    expect(shown.locator("[data-waiting]")).to_have_count(0)
    dragged = box.input_value()
    assert dragged != before
    for keys, value in [("Control+z", before), ("Control+Shift+z", dragged)]:
        lab.page.keyboard.press(keys)
        expect(box).to_have_value(value)


def test_control_s_saves_the_notebook(lab, shown):
    is_dirty = "jupyterapp.shell.currentWidget.context.model.dirty"
    control(shown, "checkbox", "year").check()
    expect(lab.page.locator(".jp-OutputArea pre")).to_contain_text("year")
    assert lab.page.evaluate(is_dirty)
    lab.page.keyboard.press("Control+s")
    eventually(lambda: not lab.page.evaluate(is_dirty))


def test_a_refusal_is_seen_from_where_the_user_acted(lab, shown):
    lab.page.set_viewport_size({"width": 1366, "height": 650})
    lab.run("w.tab = 'decision'")
    box = control(shown, "textbox", "Highest threshold")
    box.evaluate("box => box.scrollIntoView({ block: 'center' })")
    type_into(shown, "Highest threshold", "many")
    expect(shown.get_by_role("alert")).to_contain_text("many")
    assert can_be_hit(shown.get_by_role("alert"))
    assert can_be_hit(box)


def test_the_last_of_a_flood_of_assignments_arrives(lab, shown):
    lab.show("display(w)\nfor step in range(1, 3001): w.cutoff = step / 4000")
    expect(control(shown, "textbox", "Probability threshold")).to_have_value("0.750")


def test_slow_work_shows_its_progress_and_can_be_cancelled(lab, request):
    endless = """
import time, unittest.mock
from rocwidget.results.resampling import resample

def endless(decision):
    resample(lambda generator, count: [time.sleep(0.05)] * count, 10**5, seed=0, size=10**8, label="")

slowed = unittest.mock.patch("rocwidget.analysis.analysis.cross_validation", endless)
slowed.start()
"""
    lab.run(endless)
    request.addfinalizer(lambda: lab.run("slowed.stop()"))
    widget = lab.show("w = rw.ROCWidget(data, 'sex ~ year'); w")
    expect(widget.get_by_role("progressbar")).to_have_attribute("value", re.compile("0"))
    control(widget, "button", "Cancel").click()
    expect(widget.locator(".rw-cv")).to_have_text("–")
    expect(widget.get_by_role("progressbar")).to_be_hidden()


def test_no_tick_in_a_menu_is_lost_while_the_menu_is_out_of_date(lab):
    widget = lab.show("w = rw.ROCWidget(data.assign(nest=data.index % 8), 'sex ~ body_mass_g'); w")
    control(widget, "button", "Study").click()
    control(widget, "combobox", "Use only rows").select_option(label="nest")
    for nest in "012345":
        control(widget, "checkbox", nest).click()
    expect(widget.locator("[data-waiting]")).to_have_count(0)
    assert lab.value("w.settings['prepare']['rows']") == {"nest": [0, 1, 2, 3, 4, 5]}
