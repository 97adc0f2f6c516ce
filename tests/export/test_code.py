import numpy as np
import pytest
from samples import ODD_NAMES, simulated


def pixels(figure):
    figure.canvas.draw()
    return np.asarray(figure.canvas.buffer_rgba())


def assert_rebuilds(widget, **tables):
    exec(widget.code(), tables)
    assert tables["point"] == widget.point
    for rebuilt, shown in zip([tables["model"], *tables.get("pins", [])], [widget.model, *widget.pinned], strict=True):
        assert rebuilt.probability.equals(shown.probability)
        assert rebuilt.search == shown.search
    assert np.array_equal(pixels(tables["figure"]), pixels(widget.figure()))


def test_the_simplest_code_is_short(widget, penguins):
    assert widget.code() == (
        "import rocwidget as rw\n\n"
        'model = rw.fit(data, outcome="sex", predictors=["body_mass_g"], positive="male")\n'
        "point = model.roc.best()\n\n"
        "figure = rw.plot_panels(model, point=point)\n"
    )
    assert_rebuilds(widget, data=penguins)


def test_shared_rows_selection_rules_and_colours(make_widget, penguins):
    data = penguins.assign(bill_depth_mm=penguins.bill_depth_mm.astype(object).mask(penguins.index % 5 == 0, " "))
    widget = make_widget(data, "sex ~ log(body_mass_g) * species", positive="male")
    changes = [
        widget.pin,
        lambda: setattr(widget, "predictors", ["bill_depth_mm", "year", "body_mass_g"]),
        lambda: setattr(widget, "categorical", ["year"]),
        widget.stepwise,
        lambda: setattr(widget, "cutoff_rule", "cost"),
        lambda: setattr(widget, "prevalence", 0.2),
        lambda: widget.unpin(0),
        lambda: setattr(widget, "varoc_scale", "log-odds"),
        lambda: setattr(widget, "cutoff", 0.3),
    ]
    for change in changes:
        change()
        assert_rebuilds(widget, data=data)


def test_a_validation_table(make_widget, penguins):
    data, validation = penguins[penguins.year < 2009], penguins[penguins.year == 2009]
    widget = make_widget(data, "sex ~ body_mass_g", validation=validation)
    assert_rebuilds(widget, data=data, validation=validation)


@pytest.mark.parametrize("name", [*ODD_NAMES, '"); raise SystemExit #'])
def test_any_name_and_level(make_widget, name):
    data = simulated(40, [1, 1]).assign(y=lambda d: d.y.map({0: "other", 1: str(name)})).rename(columns={"x0": name})
    widget = make_widget(data, "y ~ .^2", positive=str(name))
    widget.pin()
    widget.predictors = [name]
    assert_rebuilds(widget, data=data)
