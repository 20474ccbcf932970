"""The README repeats the book's headline, and must not drift from it."""

import re
from pathlib import Path

import nbformat
from refresh import BOOK, HEADLINE, first_picture

from liois.experiments import load_results, paper

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_its_percentages_are_the_stored_results():
    means = load_results("table2", BOOK / "results").groupby("method")["accuracy"].mean()
    conditions = load_results("auto_conditions", BOOK / "results")
    expected = [
        means["LIoIS"],
        paper.table2().query("method == 'LIoIS'")["mean"].mean(),
        means["SVM + prior"],
        means["Auto"],
        conditions.query("method == 'Auto' and condition == 'no prior'")["accuracy"].mean(),
    ]
    # The first two have two decimals, so that they subtract to the miss.
    shown = [f"{value:.{2 if place < 2 else 1}f}" for place, value in enumerate(expected)]
    assert re.findall(r"([\d.]+)%", README) == shown
    assert re.findall(r"([\d.]+) points short", README) == [f"{expected[1] - expected[0]:.1f}"]


def test_its_figures_on_raw_tables_are_the_stored_results():
    rows = load_results("field", BOOK / "results")
    rows = rows.query("dataset != 'diabetes' and yes_rows >= 5 and selection != 'rule'")
    rows = rows.assign(share=rows["share_error"].abs())
    cells = rows.groupby(["method", "dataset", "selection", "labeled"])[["blanks", "share"]].mean()
    expected = cells.groupby("method").mean().loc[["Auto", "Random forest"]].unstack()
    (paragraph,) = [text for text in README.split("\n\n") if text.startswith("On nine raw tables")]
    assert re.findall(r"\d+\.\d", paragraph) == [f"{value:.1f}" for value in expected]


def test_its_picture_is_the_first_page_figure():
    assert HEADLINE in README
    index = nbformat.read(BOOK / "notebooks" / "index.ipynb", 4)
    assert (BOOK / HEADLINE).read_bytes() == first_picture(index)


def test_its_links_exist():
    targets = re.findall(r"\]\(([^)#]+)\)", README)
    assert targets and [target for target in targets if not (ROOT / target).exists()] == []
