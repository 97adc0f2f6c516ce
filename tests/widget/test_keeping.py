"""Settings, undo and generated code: nothing that the user did is lost."""

import json
from pathlib import Path

import numpy as np
import pytest
from front_end import column_id, do, send, shown, tick
from samples import ODD_NAMES, simulated

import rocwidget as rw

STORED = Path(__file__).with_name("stored")


def pixels(figure):
    figure.canvas.draw()
    return np.asarray(figure.canvas.buffer_rgba())


def same_curves(first, second):
    return all(a.name == b.name and a.roc.table().equals(b.roc.table()) for a, b in zip(first, second, strict=True))


def assert_kept(widget, make_widget, **tables):
    """Through the settings as JSON, and through both kinds of code."""
    settings = json.loads(json.dumps(widget.settings, allow_nan=False))
    from_code = dict(tables)
    exec(widget.code("widget"), from_code)
    for again in (from_code["w"], make_widget(tables["data"], validation=tables.get("validation"), settings=settings)):
        assert again.point == widget.point
        assert same_curves([again.model, *again.pinned], [widget.model, *widget.pinned])
        assert again.code() == widget.code()
        assert again.settings["tried"] == settings["tried"]
    assert again.settings == settings
    from_code["w"].close()

    exec(widget.code(), tables)
    assert tables["point"] == widget.point
    assert np.array_equal(pixels(tables["figure"]), pixels(widget.figure()))


def test_the_simplest_code_is_short(widget):
    assert widget.code() == (
        "import rocwidget as rw\n\n"
        'model = rw.fit(data, outcome="sex", predictors=["body_mass_g"], positive="male")\n'
        'assert (model.n, model.n_cases) == (333, 168), "`data` is another table"\n'
        "point = model.roc.best()\n\n"
        "figure = rw.plot_panels(model, point=point)\nfigure\n"
    )
    assert 'w = rw.ROCWidget(data, outcome="sex", positive="male", predictors=["body_mass_g"])\n' in widget.code(
        "widget"
    )


def test_code_refuses_to_run_on_another_table(make_widget, penguins):
    widget = make_widget(
        penguins[penguins.year < 2009], "sex ~ body_mass_g", validation=penguins[penguins.year == 2009]
    )
    with pytest.raises(AssertionError, match="`data` is another table"):
        exec(widget.code(), {"data": penguins, "validation": penguins[penguins.year == 2009]})
    with pytest.raises(AssertionError, match="`validation` is another table"):
        exec(widget.code(), {"data": penguins[penguins.year < 2009], "validation": penguins})


def test_models_selections_rules_and_colours(make_widget, penguins):
    data = penguins.assign(bill_depth_mm=penguins.bill_depth_mm.astype(object).mask(penguins.index % 5 == 0, " "))
    data = data.assign(bill_length_mm=data.bill_length_mm.mask(data.index % 7 == 0))
    widget = make_widget(data, "sex ~ log(body_mass_g) * species", positive="male")
    changes = [
        lambda: widget.pin("First"),
        lambda: setattr(widget, "predictors", ["bill_depth_mm", "year", "body_mass_g"]),
        lambda: setattr(widget, "categorical", ["year"]),
        lambda: (widget.stepwise(), widget.pin("Selected")),
        lambda: (setattr(widget, "cutoff_rule", "cost"), setattr(widget, "prevalence", 0.2)),
        lambda: (widget.unpin(0), tick(widget, "bill_length_mm")),
        lambda: (setattr(widget, "varoc_scale", "log-odds"), setattr(widget, "cutoff", 0.3)),
        lambda: (setattr(widget, "missing", "impute"), setattr(widget, "imputations", 3), widget.unpin()),
        lambda: (
            setattr(widget, "penalty", "ridge"),
            setattr(widget, "strength", 0.1),
            setattr(widget, "cutoff_rule", "zones"),
        ),
    ]
    for change in changes:
        change()
        assert_kept(widget, make_widget, data=data)


def test_markers_risks_and_their_own_cutoffs(make_widget, penguins):
    data = penguins.assign(
        risk=penguins.body_mass_g / 7000, bill_depth_mm=penguins.bill_depth_mm.mask(penguins.index < 30)
    )
    widget = make_widget(data, "sex ~ body_mass_g", positive="female", labels={"bill_depth_mm": "Depth, mm"})
    changes = [
        lambda: do(widget, "TypeCutoff", thumb=0, text="4010", in_units=True),
        lambda: (widget.pin(), do(widget, "UseColumn", id=column_id(widget, "Depth, mm"), use="lower marker")),
        lambda: (setattr(widget, "cutoff", 17), widget.pin()),
        lambda: (
            setattr(widget, "risk", "risk"),
            setattr(widget, "cutoff", (0.5, 0.7)),
            setattr(widget, "by", "species"),
        ),
        lambda: (do(widget, "ShowCurve", id=1), setattr(widget, "cutoff", (16, 19))),
    ]
    for change in changes:
        change()
        assert_kept(widget, make_widget, data=data)


def test_preparation_new_data_and_the_studys_design(make_widget, penguins):
    whole = penguins.assign(w=1 + penguins.index % 3, nest=penguins.index // 2, days=penguins.index % 50 + 1)
    data, validation = whole[whole.year < 2009], whole[whole.year == 2009]
    widget = make_widget(data, "sex ~ body_mass_g + island", validation=validation, weights="w", groups="nest")
    changes = [
        lambda: do(widget, "ReadCell", id=column_id(widget, "body_mass_g"), cell="3800", reading="missing"),
        lambda: do(widget, "SetReference", id=column_id(widget, "island"), level="Dream"),
        lambda: do(widget, "ChooseRows", purpose="rows", id=column_id(widget, "bill_length_mm"), levels=[], low="36"),
        lambda: do(widget, "ChooseRows", purpose="held_out", id=column_id(widget, "year"), levels=["2008"]),
        lambda: (do(widget, "SetTime", id=column_id(widget, "days")), setattr(widget, "leave_out", "species")),
    ]
    for change in changes:
        change()
        assert_kept(widget, make_widget, data=data, validation=validation)


@pytest.mark.parametrize("name", [*ODD_NAMES, '"); raise SystemExit #'])
def test_any_name_and_level(make_widget, name):
    data = simulated(40, [1, 1]).assign(y=lambda d: d.y.map({0: "other", 1: str(name)})).rename(columns={"x0": name})
    widget = make_widget(data, "y ~ .^2", positive=str(name))
    widget.pin()
    widget.predictors = [name]
    assert_kept(widget, make_widget, data=data)


def test_a_term_with_any_function_is_kept_in_code_but_never_run_from_a_file(make_widget, penguins, tmp_path):
    widget = make_widget(penguins, "sex ~ np.tanh(body_mass_g / 5000)")
    names = {"data": penguins}
    exec(widget.code("widget"), names)
    assert names["w"].point == widget.point
    names["w"].close()
    with pytest.raises(ValueError, match="Settings run no code"):
        rw.ROCWidget(penguins, settings=widget.settings)
    trace = tmp_path / "ran"
    for formula in (
        f"I(year + len(open({str(trace)!r}, 'w').name))",
        f"I(year.to_csv({str(trace)!r}))",
        f"log(year, out=np.save({str(trace)!r}, 1))",
        "I(year + 9**9**9)",
        "I((lambda: year)())",
    ):
        with pytest.raises(ValueError, match="Cannot use these settings"):
            rw.ROCWidget(penguins, settings={"version": 1, "outcome": "sex", "predictors": [{"formula": formula}]})
    assert list(tmp_path.iterdir()) == []


def test_a_file_holds_choices_and_no_rows(widget, make_widget, penguins, tmp_path):
    widget.pin("Mass")
    widget.save(tmp_path / "analysis.json")
    assert (tmp_path / "analysis.json").stat().st_size < 600
    assert do(widget, "Download", what="settings", ending="json")["files"] == [
        (tmp_path / "analysis.json").read_bytes()
    ]
    assert (
        make_widget(penguins.sample(frac=1, random_state=0), settings=tmp_path / "analysis.json").pinned[0].name
        == "Mass"
    )
    assert make_widget(penguins, settings=str(tmp_path / "analysis.json"), predictors=["year"]).predictors == ["year"]


def test_a_table_with_other_rows_says_so(widget, make_widget, penguins):
    with pytest.warns(UserWarning, match="other rows: 333 with 168 cases, where this table has 193"):
        make_widget(penguins[:200], settings=widget.settings)
    changed = make_widget(penguins.assign(body_mass_g=penguins.body_mass_g % 500))
    assert "other values" in do(changed, "Restore", json=json.dumps(widget.settings))["notice"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 2.*Upgrade"),
        ({"version": None}, "no version"),
        ({"outcome": None}, "name no outcome"),
        ({"predictors": ["weight"]}, "no column 'weight'"),
        ({"predictors": "year"}, "'predictors' in the settings cannot be"),
        ({"predictor": []}, "Did you mean 'predictors'"),
        ({"pins": [3]}, "a pin must be an object"),
        ({"pins": [{"predictors": ["year"], "color": 1}]}, "one colour"),
        ({"cutoff": {"rule": "best"}}, "cutoff rule must be"),
        ({"cutoff": {"values": [{"value": 0.5}]}}, "scale must be"),
        ({"method": {"kind": "best", "size": 3}}, "cannot have"),
        ({"prepare": {"missing": 3}}, "needs a dict"),
        ({"tried": {"sex": "many"}}, "lists of numbers"),
        ({"view": {"tab": "other"}}, "tab must be"),
    ],
)
def test_bad_settings_name_their_fault(widget, penguins, change, cause):
    with pytest.raises(ValueError, match=cause):
        rw.ROCWidget(penguins, settings=widget.settings | change)
    before = widget.settings
    assert send(widget, "Restore", json=json.dumps(before | change))["error"]
    assert widget.settings == before


def test_a_damaged_file_says_so(penguins, tmp_path):
    for content in (b'{"version": 1, "outco', b"\x89PNG", b"[]"):
        (tmp_path / "analysis.json").write_bytes(content)
        with pytest.raises(ValueError, match=r"damaged|not rocwidget's settings"):
            rw.ROCWidget(penguins, settings=tmp_path / "analysis.json")


def test_undo_and_redo_cover_every_change_and_a_drag_is_one_step(widget):
    def choices():
        return {key: value for key, value in widget.settings.items() if key not in ("tried", "ran_selection")}

    changes = [
        lambda: tick(widget, "year"),
        lambda: do(widget, "Select", method="stepwise"),
        lambda: [do(widget, "Drag", thumb=0, place=place, gesture="first") for place in (0.3, 0.4, 0.5)],
        lambda: [do(widget, "Drag", thumb=0, place=place, gesture="second") for place in (0.6, 0.7)],
        lambda: do(widget, "RenameCurve", id=0, name="Full"),
        lambda: do(widget, "SetLabel", id=column_id(widget, "year"), label="Year"),
        lambda: widget.unpin(),
    ]
    states = [choices()]
    for change in changes:
        change()
        states.append(choices())
    tried = widget.settings["tried"]
    for state in reversed(states[:-1]):
        widget.undo()
        assert choices() == state
    assert (shown(widget, "steps"), widget.settings["tried"]) == ({"can_undo": False, "can_redo": True}, tried)
    for state in states[1:]:
        do(widget, "Redo")
        assert choices() == state


def test_the_count_of_models_tried_survives_saving(widget, make_widget, penguins, tmp_path):
    for predictors in (["year"], ["island"], ["year"]):
        widget.predictors = predictors
    again = make_widget(penguins, settings=widget.settings)
    again.predictors = ["island"]
    again.predictors = ["species"]
    again.report(tmp_path / "report.html")
    assert "4 models were tried" in (tmp_path / "report.html").read_text("utf-8")


def test_a_settings_file_of_version_1_opens_whole(make_widget, penguins):
    widget = make_widget(penguins, settings=STORED / "settings-1.json")
    rows, design = penguins.query("year < 2009 and body_mass_g != 2700"), {"positive": "male", "groups": "island"}
    assert widget.settings == json.loads((STORED / "settings-1.json").read_text("utf-8"))
    assert [(pin.name, round(pin.roc.auc, 4)) for pin in widget.pinned] == [
        ("Mass and species", round(rw.fit(rows, "sex ~ log(body_mass_g) + species", **design).roc.auc, 4)),
        ("Depth, mm", round(rw.roc("sex", "bill_depth_mm", data=rows, **design).auc, 4)),
    ]
    assert (widget.pinned[0].n, widget.penalty, widget.prevalence, widget.tab) == (215, "ridge", 0.2, "subgroups")
    assert widget.cutoff == (0.3, 0.7)


@pytest.mark.parametrize("path", sorted(STORED.glob("code-1-*.txt")), ids=lambda path: path.stem)
def test_code_of_version_1_still_gives_its_results(penguins, path):
    """Each file is code that the first release wrote, followed by what it gave there."""
    names = {"data": penguins, "validation": penguins[penguins.year == 2009]}
    code, _, results = path.read_text("utf-8").partition("# Gave: ")
    exec(code, names)
    point, curves = names["point"], [names["model"], *names.get("pins", [])]
    assert [point.tp, point.fp, *(round(curve.roc.auc, 6) for curve in curves)] == json.loads(results)
    assert names["figure"].axes


def test_code_judges_new_data_on_the_rows_that_the_pins_share_there(make_widget, penguins):
    new = penguins.assign(bill_depth_mm=penguins.bill_depth_mm.mask(penguins.index % 2 == 0))
    widget = make_widget(penguins, "sex ~ bill_depth_mm", validation=new)
    widget.pin()
    widget.predictors = ["body_mass_g"]
    names = {"data": penguins, "validation": new}
    exec(widget.code(), names)
    assert names["evaluation"].n == len(new.dropna())
    assert names["evaluation"].roc.auc == widget.table("performance").query("data == 'new data'").auc.iloc[0]
