"""The page prints and places what the kernel sent. The kernel's numbers are checked in tests/widget."""

import pytest
from playwright.sync_api import expect
from pytest import approx
from screen import control, curves


@pytest.fixture
def sent(lab):
    widget = lab.show(
        "w = rw.ROCWidget(data, 'sex ~ bill_length_mm', validation=data[::3], tab='coefficients')\n"
        "w.pin(); w.predictors = ['body_mass_g', 'species']; w"
    )
    expect(control(widget, "tabpanel", "Coefficients")).to_contain_text("Gentoo")
    expect(widget.locator(".rw-is-working")).to_have_count(0)
    return lambda section: lab.value(f"w.children[0].{section}")


def cells(table):
    return [row.locator("th, td").all_text_contents() for row in table.locator("tbody tr").all()]


def test_every_number(lab, sent):
    widget, readout = lab.page.locator(".rw"), sent("readout")
    for field, column in {"auc": "auc", "cross_validated": "cv", "new_data": "new", "itmd": "itmd"}.items():
        expect(widget.locator(f"td.rw-{column}")).to_have_text([row[field] for row in sent("legend")["rows"]])
    for tile in readout["tiles"]:
        shown = control(widget, "group", tile["label"])
        for part, field in {"strong": "value", ".rw-interval": "interval", ".rw-corrected": "cross_validated"}.items():
            expect(shown.locator(part)).to_have_text(tile[field])
        expect(shown.locator(".rw-on-new-data")).to_have_text([f"new data {tile['new_data']}"] * bool(tile["new_data"]))
    assert cells(control(widget, "table", "2×2 table")) == [["", "Cases", "Controls"], *readout["counts"]["rows"]]
    assert [cells(table) for table in widget.locator(".rw-summary table").all()] == [
        table["rows"] for table in sent("tab")["tables"]
    ]
    expect(widget.locator(".rw-color-bar span")).to_have_text(sent("frames")["varoc"]["color_bar"]["ends"])
    names, screening = {column["id"]: column["name"] for column in sent("columns")}, sent("screening")
    for number, figure in zip(screening["ids"], screening["figures"], strict=True):
        row = widget.locator(".rw-predictors li").filter(has=control(lab.page, "checkbox", names[number]))
        expect(row.locator(".rw-own-figure")).to_have_text(figure)


def test_the_cursor_lies_at_its_rates_by_the_axes_ticks_and_on_its_curve(lab, sent):
    widget = lab.page.locator(".rw")
    expect(curves(widget)).to_have_count(5)
    places = """axis => Object.fromEntries([...axis.querySelectorAll(".tick")].map(tick => {
        const { e, f } = tick.getScreenCTM();
        return [tick.textContent, [e, f]];
    }))"""
    across, up = (axis.evaluate(places) for axis in widget.locator(".rw-figure.rw-roc .axis").all())
    fpr, sensitivity = lab.value("[w.point.fpr, w.point.sensitivity]")
    x = across["0.0"][0] + fpr * (across["1.0"][0] - across["0.0"][0])
    y = up["0.0"][1] + sensitivity * (up["1.0"][1] - up["0.0"][1])
    box = widget.locator(".rw-frame.rw-roc .rw-cursor").last.bounding_box()
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == approx((x, y), abs=1.5)
    is_on_curve = (
        "(path, [x, y]) => path.isPointInStroke(new DOMPoint(x, y).matrixTransform(path.getScreenCTM().inverse()))"
    )
    assert curves(widget).last.evaluate(is_on_curve, [x - 0.5, y - 0.5])
