import base64
import re
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from swarmwsd.report import figures
from swarmwsd.report.page import Page, cells

MARKUP = "<script>alert(1)</script>"
LABELS = ["$5 or $6", r"$\frac{$", "_hidden", "ቃል", "<b>&"]


def drawn_text(figure):
    return {text.strip() for text in ElementTree.fromstring(figures.render(figure)).itertext()}


def test_every_block_escapes_its_text(tmp_path):
    page = Page(MARKUP, MARKUP)
    for add in (page.section, page.subsection, page.text, page.note, page.code):
        add(MARKUP)
    page.bullets([MARKUP]).facts({MARKUP: MARKUP})
    page.table(pd.DataFrame({MARKUP: [MARKUP]}), MARKUP).write(tmp_path / "page.html")
    html = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<script" not in html
    assert html.count("&lt;script&gt;") == 14


def test_cells_show_labelled_indexes_and_formats():
    frame = pd.DataFrame({"n": [1200, 3], "f1": [71.26, np.nan]}, index=["a", "b"])
    assert cells(frame, {"f1": ".1f"}) == (
        ["", "n", "f1"],
        [["a", "1,200", "71.3"], ["b", "3", "–"]],
        [False, True, True],
    )
    assert cells(frame.reset_index(drop=True).iloc[::-1])[0] == ["n", "f1"]


def test_labels_are_drawn_literally():
    vectors = np.random.default_rng(0).normal(size=(5, 8))
    assert set(LABELS) <= drawn_text(figures.projection(vectors, LABELS))
    assert set(LABELS) <= drawn_text(figures.confusion_matrix(LABELS, LABELS[::-1]))


def test_confusion_matrix_counts_and_pools():
    figure = figures.confusion_matrix(list("aaabcd"), list("aabbdc"), limit=2)
    counts = {text.get_position(): text.get_text() for text in figure.axes[0].texts}
    assert counts == {(0, 0): "2", (1, 0): "1", (1, 1): "1", (2, 2): "2"}
    assert figure.axes[0].get_xticklabels()[-1].get_text() == "(2 others)"


def test_figures_are_embedded_without_pyplot():
    figure = figures.loss_curves([{"loss": 2, "score": 0.5}, {"loss": 1}], best_epoch=0)
    html = Page("Run").figure(figure).html()
    assert b"epoch kept" in base64.b64decode(re.search(r"base64,([^\"]+)", html)[1])
    assert "http" not in re.sub(r"base64,[^\"]+|http-equiv", "", html)
    pyplot = sys.modules.get("matplotlib.pyplot")
    assert pyplot is None or figure.canvas.manager is None
