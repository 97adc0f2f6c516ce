import io
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from PIL import Image
from plot import studies
from pytest import approx
from samples import HOSTILE, fit, simulated

import rocwidget as rw
from rocwidget.api.gathering import analysis_of
from rocwidget.export import files
from rocwidget.export.images import FIGURE_FORMATS, figure_bytes
from rocwidget.export.tables import TABLES, available_tables, table, table_bytes


@pytest.mark.parametrize("ending", ["png", "tiff"])
def test_the_widgets_images_have_the_width_and_resolution_asked_for(widget, tmp_path, ending):
    path = tmp_path / f"figure.{ending}"
    for options, width, dpi in [({}, 183, 600), ({"width": 85, "dpi": 300, "panels": "roc"}, 85, 300)]:
        widget.save(path, **options)
        with Image.open(io.BytesIO(path.read_bytes())) as image:
            assert (image.width, float(image.info["dpi"][0])) == approx((width / 25.4 * dpi, dpi), abs=1)
            assert ending == "png" or image.mode == "RGB"


def test_vector_files_keep_their_text():
    figure = rw.plot_panels(fit(simulated(40, [1]).rename(columns={"x0": HOSTILE[0]}), HOSTILE[0]))
    texts = ElementTree.fromstring(figure_bytes(figure, "svg")).findall(".//{*}text")
    assert HOSTILE[0] in " ".join(text.text for text in texts)
    pdf = figure_bytes(figure, "pdf")
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


@pytest.mark.parametrize("study", [studies.two_models, studies.zones, studies.followed, studies.centres])
def test_one_workbook_holds_every_table_as_it_is(study):
    analysis = study()
    sheets = pd.read_excel(io.BytesIO(table_bytes(analysis, "all", "xlsx")), sheet_name=None)
    for name, sheet in zip(available_tables(analysis), sheets.values(), strict=True):
        frame = table(analysis, name)
        frame = frame.reset_index() if frame.index.name else frame
        assert list(sheet.columns[-2:]) == ["Data", "Subjects"]
        assert not any("_" in heading or heading.endswith(".1") for heading in sheet.columns)
        for saved in (sheet, pd.read_csv(io.BytesIO(table_bytes(analysis, name, "csv")))):
            saved = saved.set_axis(frame.columns, axis=1)
            in_words = [column for column in ("term", "measure", "rate") if column in frame]
            pd.testing.assert_frame_equal(saved.drop(columns=in_words), frame.drop(columns=in_words), check_dtype=False)
    if "Coefficients" in sheets:
        assert list(sheets["Coefficients"]["Term"][:2]) == ["(Intercept)", "CRP"]
    assert "Positive likelihood ratio" in list(sheets["Rates"]["Rate"])
    for name in set(TABLES) - set(available_tables(analysis)):
        with pytest.raises(ValueError, match=f"The table '{name}' needs"):
            table(analysis, name)


def test_headings_say_what_they_hold():
    def headings(name):
        return list(pd.read_csv(io.BytesIO(table_bytes(studies.two_models(), name, "csv"))).columns)

    limits = ["Odds ratio: lower 95% limit", "Odds ratio: upper 95% limit"]
    assert headings("coefficients")[:7] == [
        "Term",
        "Log-odds",
        "Standard error of the log-odds",
        "Odds ratio",
        *limits,
        "p",
    ]
    assert headings("accuracy")[2:6] == ["True positives", "False positives", "False negatives", "True negatives"]
    with pytest.raises(ValueError, match="holds one table"):
        table_bytes(studies.two_models(), "all", "csv")


def test_a_name_is_never_a_spreadsheet_formula():
    names = ["=1+1", "+A1", "@SUM(A1)", "-2+3", "{=1+1}", "http://example.org"]
    analysis = analysis_of(fit(simulated(80, [0.3] * 6).set_axis([*names, "y"], axis=1), *names))
    xlsx, csv = (io.BytesIO(table_bytes(analysis, "coefficients", ending)) for ending in ("xlsx", "csv"))
    cells = openpyxl.load_workbook(xlsx).active["A"][2:]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(name, "s", None) for name in names]
    assert pd.read_csv(csv).Term.tolist()[1:5] == [f"'{name}" for name in names[:4]]


def test_a_bad_path_names_its_cause(tmp_path):
    curve = studies.marker("crp")
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(FileNotFoundError, match=r"the folder .*missing.* does not exist"):
        curve.report(tmp_path / "missing" / "report.html")
    with pytest.raises(OSError, match=r"Cannot write .*folder\.html"):
        curve.report(tmp_path / "folder.html", sections="methods")
    with pytest.raises(ValueError, match=re.escape(".html, .docx or .pptx")):
        curve.report(tmp_path / "report.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["folder.html"]


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "figure.png"
    path.write_text("precious")

    def save(width):
        files.write(
            path,
            FIGURE_FORMATS,
            lambda ending: figure_bytes(rw.plot_roc(studies.marker("crp"), width=width), ending, 50),
        )

    def fill_the_disk(self, content):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    with pytest.raises(ValueError, match="millimetres"):
        save(width=7)
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space left"):
        save(width=89)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


@pytest.mark.parametrize("ending", ["docx", "pptx"])
def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch, ending):
    monkeypatch.setitem(sys.modules, ending, None)
    with pytest.raises(ImportError, match=f"pip install python-{ending}"):
        fit(simulated(40, [1]), "x0").report(tmp_path / f"report.{ending}", sections="methods")
