"""Nothing overlaps, spills, jumps or hides from assistive technology."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pytest import approx
from screen import can_be_hit, control, curves, type_into

MENUS = ["Study", "Select", "Export", "Sort and tick", "More for year", "More for the curve body_mass_g"]


@pytest.mark.parametrize("width", [700, 1280])
def test_panels_are_square_and_nothing_spills(lab, shown, width):
    lab.page.set_viewport_size({"width": width, "height": 1200})
    expect(shown.locator(".rw-cv")).not_to_have_text("…")
    for name in ("roc", "varoc"):
        box = shown.locator(f".rw-frame.rw-{name} .rw-plot").bounding_box()
        assert box["width"] == approx(box["height"], abs=1)
    spills = """root => [...root.querySelectorAll("button, input, select, table, .rw-tile > *")].filter(element =>
        element.checkVisibility({ visibilityProperty: true })
        && (element.getBoundingClientRect().right > root.getBoundingClientRect().right
            || element.scrollWidth > element.clientWidth + 1)).map(element => element.outerHTML)"""
    assert shown.evaluate(spills) == []


def test_five_pins_and_new_data_fit_a_laptop(lab):
    lab.page.set_viewport_size({"width": 1366, "height": 768})
    widget = lab.show("w = rw.ROCWidget(data, 'sex ~ . - year - island', validation=data[::2]); w.pin_each(); w")
    expect(curves(widget)).to_have_count(13)
    widget.evaluate("root => root.scrollIntoView()")
    assert can_be_hit(control(widget, "button", "Export"))
    assert can_be_hit(control(widget, "textbox", "Prevalence in percent"))


def test_nothing_shifts_as_the_status_changes(lab):
    widget = lab.show("w = rw.ROCWidget(data.assign(gappy=data.year.mask(data.index < 40)), 'sex ~ body_mass_g'); w")

    def places():
        parts = widget.locator(".rw-plot, .rw-legend, .rw-track, .rw-tile, .rw-tabs").all()
        return [part.bounding_box() for part in parts]

    before = places()
    control(widget, "button", "Yes").click()
    control(widget, "checkbox", "gappy").check()
    expect(control(widget, "button", "Impute")).to_be_visible()
    type_into(widget, "Probability threshold", "2")
    expect(widget.get_by_role("alert")).to_be_visible()
    assert places() == before


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_every_menu_can_be_hit_and_axe_finds_no_violation(lab, shown, theme):
    lab.theme(theme)
    lab.run("w.pin(); w.predictors = ['year', 'species']; w.tab = 'coefficients'")
    expect(control(shown, "tabpanel", "Coefficients")).to_contain_text("Gentoo")
    for name in [*MENUS, None]:
        if name:
            control(shown, "button", name).click()
            controls = control(shown, "group", f"{name} options").locator(":is(button, input, select):visible")
            expect(controls.first).to_be_visible()
            assert all(can_be_hit(each) for each in controls.all()), name
        else:
            type_into(shown, "Probability threshold", "2")
            expect(shown.get_by_role("alert")).to_contain_text("between 0 and 1")
        expect(shown.locator(".rw-readouts")).to_have_css("opacity", "1")
        results = Axe().run(lab.page, context=".rw")
        assert results.violations_count == 0, results.generate_report()
        lab.page.keyboard.press("Escape")
