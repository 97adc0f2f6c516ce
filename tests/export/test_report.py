import html
import re

import docx
import pptx
import pytest
from samples import HOSTILE, fit, males, simulated

import rocwidget as rw


def read(path):
    """A report's text, and how many native tables and pictures it has."""
    if path.suffix == ".html":
        source = path.read_text(encoding="utf-8")
        assert not re.search(r'<(script|link)|<[^>]*src="(?!data:)', source)
        text = html.unescape(re.sub(r"<[^>]*>", " ", source))
        return text, source.count("<table"), source.count("<img")
    if path.suffix == ".docx":
        document = docx.Document(path)
        cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
        return (
            " ".join(part.text for part in [*document.paragraphs, *cells]),
            len(document.tables),
            len(document.inline_shapes),
        )
    deck = pptx.Presentation(path)
    shapes = [shape for slide in deck.slides for shape in slide.shapes]
    assert all(shape.top + shape.height <= deck.slide_height for shape in shapes)
    tables = [shape.table for shape in shapes if shape.has_table]
    parts = [
        *(shape for shape in shapes if shape.has_text_frame),
        *(cell for table in tables for cell in table.iter_cells()),
    ]
    return " ".join(part.text for part in parts), len(tables), sum(hasattr(shape, "image") for shape in shapes)


@pytest.mark.parametrize("ending", ["html", "docx", "pptx"])
def test_one_content_in_every_format(make_widget, penguins, tmp_path, ending):
    data = penguins.rename(columns={"body_mass_g": HOSTILE[0], "year": "bell\a{{ 7*7 }}"})
    data["patient"] = [f"PATIENT-{number}" for number in data.index]
    widget = make_widget(data.set_index(data.patient), outcome="sex", positive="male", predictors=["island"])
    widget.predictors = [HOSTILE[0]]
    widget.pin()
    widget.predictors = [HOSTILE[0], "species", "bell\a{{ 7*7 }}"]
    widget.report(tmp_path / f"report.{ending}")
    text, tables, pictures = read(tmp_path / f"report.{ending}")
    model = widget.model
    expected = [
        "sex = male",
        "333 of 344 rows",
        model.roc.auc_text(),
        f"{model.validate().auc:.3f}",
        model.equation().replace("\a", " "),
        "3 models were tried by hand",
        "likelihood-ratio test",
        f"rocwidget {rw.__version__}",
    ]
    assert [part for part in expected if part not in text] == []
    assert (tables, pictures) == (6, 3)
    assert "PATIENT" not in text


def test_the_methods_are_true_of_the_analysis(make_widget, penguins, tmp_path):
    path = tmp_path / "report.html"

    def mentions():
        text = read(path)[0]
        topics = [
            "Firth",
            "backward selection",
            "Youden",
            "set by the analyst",
            "Bayes",
            "new data",
            "choice of cutoff",
        ]
        return [topic for topic in topics if topic in text]

    males(penguins, "body_mass_g").report(path)
    assert mentions() == ["Youden", "choice of cutoff"]
    selected = rw.step(males(penguins, "body_mass_g + year")).final
    selected.report(path, selected.roc.at(0.4, prevalence=0.1), validation=penguins)
    assert mentions() == ["backward selection", "set by the analyst", "Bayes", "new data"]
    fit(simulated(30, [100]), "x0").report(path)
    assert mentions() == ["Firth", "Youden", "choice of cutoff"]


def test_the_methods_disclose_a_search_and_lost_validation_rows(make_widget, penguins, tmp_path):
    new = penguins.assign(bill_depth_mm=penguins.bill_depth_mm.where(penguins.index < 10)).drop(columns="island")
    widget, path = make_widget(penguins, "sex ~ body_mass_g + year", validation=new), tmp_path / "report.html"
    widget.stepwise()
    widget.predictors += ["bill_depth_mm"]
    widget.report(path)
    expected = ["stepwise search was run", "7 of 344 rows of new data", "bill_depth_mm (335)", "too few to judge"]
    assert [part for part in expected if part not in read(path)[0]] == []
    widget.predictors = ["island"]
    widget.report(path)
    assert "could not be applied to the validation table. The table has no column 'island'" in read(path)[0]


def test_a_long_table_continues_on_the_next_slide(tmp_path):
    rw.fit(simulated(400, [0.1] * 40), "y ~ .").report(tmp_path / "report.pptx")
    text, tables, _ = read(tmp_path / "report.pptx")
    assert tables > 6
    assert text.count("x39") >= 4
