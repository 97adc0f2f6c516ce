"""Finds things in the widget as a user would: by their roles and names."""

_IS_ON_TOP = """element => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}"""


def auc_text(model):
    low, high = model.roc.auc_ci()
    return f"{model.roc.auc:.3f} ({low:.3f}–{high:.3f})"


def control(widget, role, name):
    return widget.get_by_role(role, name=name, exact=True)


def can_be_hit(element):
    """Playwright scrolls to what is clipped or covered, where a user could not click it."""
    return element.evaluate(_IS_ON_TOP)


def rate(widget, name):
    return control(widget, "group", name).locator("strong")


def curves(widget):
    """The ROC panel's paths: the diagonal, and then the curves."""
    return widget.locator(".rw-figure.rw-roc path.line")


def on_curve(widget, share):
    """The place in the window that lies this `share` of the way along the current curve."""
    script = """(path, share) => {
        const { x, y } = path.getPointAtLength(share * path.getTotalLength()).matrixTransform(path.getScreenCTM());
        return [x, y];
    }"""
    return curves(widget).last.evaluate(script, share)


def type_into(widget, name, text):
    control(widget, "textbox", name).fill(text)
    control(widget, "textbox", name).press("Enter")


def drag(widget, start, end):
    """The cutoff's thumb, between two shares of its track. Returns where it was let go."""
    slider, mouse = control(widget, "slider", "Cutoff"), widget.page.mouse
    box = slider.bounding_box()
    mouse.move(box["x"] + start * box["width"], box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2, steps=40)
    released_at = float(slider.input_value())
    mouse.up()
    return released_at


def choose(widget, menu, item):
    control(widget, "button", menu).click()
    control(widget, "button", item).click()


def download(widget, item):
    with widget.page.expect_download(timeout=60_000) as started:
        choose(widget, "Export", item)
    return started.value
