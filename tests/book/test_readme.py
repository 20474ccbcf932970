"""The README repeats the book's headline, and must not drift from it."""

import re
from pathlib import Path

import nbformat
from refresh import BOOK, HEADLINE, first_picture

from liois.experiments import load_results, paper
from liois.experiments.studies.count import AUDITED

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def figures(opening):
    (paragraph,) = [text for text in README.split("\n\n") if text.startswith(opening)]
    return re.findall(r"\d+(?:\.\d+)?(?=%)|\d+\.\d+", paragraph)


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
    assert figures("The means are over") == shown
    assert re.findall(r"([\d.]+) points short", README) == [f"{expected[1] - expected[0]:.1f}"]


def test_its_figures_on_raw_tables_are_the_stored_results():
    rows = load_results("field", BOOK / "results")
    means = rows.query("dataset != 'diabetes' and yes_rows >= 5").groupby("method")["blanks"].mean()
    assert figures("On nine raw tables") == [f"{means[m]:.1f}" for m in ["Auto", "Random forest"]]


def test_its_figures_on_the_audit_are_the_stored_results():
    rows = load_results("count", BOOK / "results")
    rows = rows.query("dataset != 'diabetes' and stage == 'audits'")
    means = rows.groupby("figure")[["held", "above"]].mean()
    held, misled = means.loc["ours", "held"], means.loc["our bound", "above"]
    assert figures("On the same tables") == ["90", f"{held:.0f}", f"{misled:.1f}", "5"]
    assert f"an audit of {AUDITED} random rows" in README


def test_its_picture_is_the_first_page_figure():
    assert HEADLINE in README
    index = nbformat.read(BOOK / "notebooks" / "index.ipynb", 4)
    assert (BOOK / HEADLINE).read_bytes() == first_picture(index)


def test_its_links_exist():
    targets = re.findall(r"\]\(([^)#]+)\)", README)
    assert targets and [target for target in targets if not (ROOT / target).exists()] == []
