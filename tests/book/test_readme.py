"""The README repeats the book's headline, and must not drift from it."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
from refresh import BOOK, HEADLINE, first_picture

from liois.experiments import load_results, paper

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def figures(opening):
    (paragraph,) = [text for text in README.split("\n\n") if text.startswith(opening)]
    return re.findall(r"\d+(?:\.\d+)?(?=%)|\d+\.\d+", paragraph)


def test_its_percentages_are_the_stored_results():
    means = load_results("table2", BOOK / "results").groupby("method")["accuracy"].mean()
    printed, repaired, moved = means[["LIoIS as printed", "LIoIS", "SVM + prior"]]
    reported = paper.table2().query("method == 'LIoIS'")["mean"].mean()
    expected = f"{printed:.2f} {reported:.2f} {repaired - printed:.1f} {repaired:.2f} {moved:.2f}"
    assert figures("- **As printed") == expected.split()


def test_its_example_finds_the_model_by_cvxpy_within_the_papers_library():
    example = re.search(r"(?s)```python\n(.*?)```", README)[1]
    files = "(m.__file__ for name, m in sys.modules.items() if name.partition('.')[0] == 'liois')"
    code = f"{example}\nimport sys\nprint(*{files}, sep='\\n')"
    same, *loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    library = [Path(file) for file in loaded if Path(file).parent.name != "datasets"]
    assert same == "True" and "under 3,000 lines" in README
    assert sum(len(file.read_text("utf-8").splitlines()) for file in library) < 3000


def test_its_figures_on_raw_tables_are_the_stored_results():
    rows = load_results("field", BOOK / "results")
    means = rows.query("dataset != 'diabetes' and yes_rows >= 5").groupby("method")["blanks"].mean()
    assert figures("On nine raw tables") == [f"{means[m]:.1f}" for m in ["Auto", "Random forest"]]


def test_its_figures_on_stopping_are_the_stored_results():
    stops = load_results("stops", BOOK / "results").groupby(["user", "hidden"])["wrong_stop"]
    jobs = load_results("screening", BOOK / "results").query("way == 'queue' and stage == 'stop'")
    wrong, read = stops.mean().max(), 100 * (jobs["read"] / jobs["rows"]).mean()
    assert figures("In simulations") == [f"{wrong:.1f}", "5", "95", f"{read:.0f}"]


def test_its_picture_is_the_first_page_figure():
    assert HEADLINE in README
    index = nbformat.read(BOOK / "notebooks" / "index.ipynb", 4)
    assert (BOOK / HEADLINE).read_bytes() == first_picture(index)


def test_its_links_exist():
    targets = re.findall(r"\]\(([^)#]+)\)", README)
    assert targets and [target for target in targets if not (ROOT / target).exists()] == []
