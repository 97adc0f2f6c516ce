"""Makes the README's picture. Run `python -m docs.screenshot` from the top of the checkout."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Notebook, chromium, server, write_notebook

SOURCE = """
import rocwidget as rw
from greenwood import load_dataset
pbc = load_dataset("pbc", backend="pandas").dropna(subset="stage")
data = pbc[["age", "sex", "albumin", "bili", "platelet", "protime", "ast", "copper", "hepato", "ascites", "edema"]]
data = data.assign(cirrhosis=(pbc["stage"] == 4).map({True: "yes", False: "no"}))
w = rw.ROCWidget(data, outcome="cirrhosis", predictors=["albumin"])
w.pin()
w.predictors = ["albumin", "platelet", "protime", "hepato"]
w
"""

with tempfile.TemporaryDirectory() as folder:
    write_notebook(Path(folder) / "picture.ipynb", "")
    with server(Path(folder)) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1300}, device_scale_factor=1.5)
        widget = Notebook(page, address("lab/tree/picture.ipynb")).show(SOURCE)
        expect(widget).not_to_contain_text("…")
        page.wait_for_timeout(1000)
        widget.screenshot(path=Path(__file__).with_name("widget.png"))
