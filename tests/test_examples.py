"""Every example that users are shown runs: in the notebooks, the manual and the docstrings."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import rocwidget as rw

ROOT = Path(__file__).parents[1]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if EXAMPLE.search(page.read_text("utf-8"))
]


@pytest.mark.parametrize("notebook", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_notebook(notebook, tmp_path):
    copy = tmp_path / notebook.name
    copy.write_bytes(notebook.read_bytes())
    subprocess.run([sys.executable, "-m", "nbconvert", "--execute", "--inplace", copy], check=True)
    outputs = [output for cell in nbformat.read(copy, 4).cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)
    assert not any("Warning" in output.get("text", "") for output in outputs)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in EXAMPLE.findall(page.read_text("utf-8")):
        exec(example, names)
    assert names["rw"] is rw


def test_docstrings(penguins):
    modules = [importlib.import_module(found.name) for found in pkgutil.walk_packages(rw.__path__, "rocwidget.")]
    results = [doctest.testmod(module, extraglobs={"rw": rw, "penguins": penguins}) for module in modules]
    assert sum(result.attempted for result in results) > 15
    assert sum(result.failed for result in results) == 0


def test_the_package_is_typed_and_imports_lightly():
    heavy = "{'matplotlib', 'statsmodels', 'formulaic', 'scipy.stats', 'scipy.optimize'}"
    build = "rocwidget.ROCWidget(dict(x=range(4), y=[0, 1, 0, 1]), outcome='y', predictors=['x'])"
    script = f"import sys, rocwidget; {build}; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert Path(rw.__file__).with_name("py.typed").exists()
