import io
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from PIL import Image
from pytest import approx
from samples import HOSTILE, fit, simulated


@pytest.mark.parametrize("ending", ["png", "tiff"])
def test_images_have_the_width_and_resolution_asked_for(widget, tmp_path, ending):
    path = tmp_path / f"figure.{ending}"
    for options, width, dpi in [({}, 183, 600), ({"width": 85, "dpi": 300, "panels": "roc"}, 85, 300)]:
        widget.save(path, **options)
        with Image.open(io.BytesIO(path.read_bytes())) as image:
            assert (image.width, float(image.info["dpi"][0])) == approx((width / 25.4 * dpi, dpi), abs=1)
            assert ending == "png" or image.mode == "RGB"


def test_vector_files_keep_their_text(make_widget, tmp_path):
    widget = make_widget(simulated(40, [1]).rename(columns={"x0": HOSTILE[0]}), "y ~ .")
    widget.save(tmp_path / "figure.svg")
    widget.save(tmp_path / "figure.PDF")
    texts = ElementTree.parse(tmp_path / "figure.svg").findall(".//{*}text")
    assert any(HOSTILE[0] in text.text for text in texts)
    pdf = (tmp_path / "figure.PDF").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


@pytest.mark.parametrize("name", ["thresholds", "rates", "coefficients", "comparisons"])
def test_tables_round_trip(widget, tmp_path, name):
    widget.pin()
    widget.predictors = ["body_mass_g", "species"]
    table = widget.table(name)
    for ending, read in (("csv", pd.read_csv), ("xlsx", pd.read_excel)):
        widget.save(tmp_path / f"table.{ending}", table=name)
        saved = read(tmp_path / f"table.{ending}", index_col=0 if table.index.name else None)
        pd.testing.assert_frame_equal(saved, table, check_dtype=False, check_index_type=False)


def test_a_name_is_never_a_spreadsheet_formula(make_widget, tmp_path):
    names = ["=1+1", "+A1", "@SUM(A1)", "-2+3", "{=1+1}", "http://example.org"]
    widget = make_widget(simulated(80, [0.3] * 6).set_axis([*names, "y"], axis=1), "y ~ .")
    for ending in ("csv", "xlsx"):
        widget.save(tmp_path / f"table.{ending}", table="coefficients")
    cells = openpyxl.load_workbook(tmp_path / "table.xlsx").active["A"][2:]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(name, "s", None) for name in names]
    assert pd.read_csv(tmp_path / "table.csv").term.tolist()[1:5] == [f"'{name}" for name in names[:4]]


def test_a_bad_path_names_its_cause(widget, tmp_path):
    (tmp_path / "folder.pdf").mkdir()
    with pytest.raises(FileNotFoundError, match=r"the folder .*missing.* does not exist"):
        widget.save(tmp_path / "missing" / "figure.pdf")
    with pytest.raises(OSError, match=r"Cannot write .*folder\.pdf"):
        widget.save(tmp_path / "folder.pdf")
    with pytest.raises(ValueError, match=re.escape(".html, .docx or .pptx")):
        widget.report(tmp_path / "report.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["folder.pdf"]


def test_a_failed_export_leaves_the_old_file(widget, tmp_path, monkeypatch):
    path = tmp_path / "figure.png"
    path.write_text("precious")
    with pytest.raises(ValueError, match="millimetres"):
        widget.save(path, width=7)

    def fill_the_disk(self, content):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space left"):
        widget.save(path, dpi=50)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


@pytest.mark.parametrize("ending", ["docx", "pptx"])
def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch, ending):
    monkeypatch.setitem(sys.modules, ending, None)
    with pytest.raises(ImportError, match=f"pip install python-{ending}"):
        fit(simulated(40, [1]), "x0").report(tmp_path / f"report.{ending}")
