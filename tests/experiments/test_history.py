import numpy as np
import pytest

from liois.datasets import DataUnavailableError
from liois.datasets.repository import Commits
from liois.experiments import clones, load_results
from liois.experiments.studies import history
from liois.history.table import RISK


@pytest.fixture
def case(tmp_path, monkeypatch):
    """Three files in a window of 100 days: one fixed twice, one extended and one left alone."""
    commits = Commits()
    commits.add(0, "Begin", {"fixed.py": "a", "extended.py": "b", "idle.py": "c"})
    commits.add(210, "Extend", {"fixed.py": "a\na", "extended.py": "b\nb"})
    commits.add(240, "Fix it", {"fixed.py": "a\na\nif a"})
    commits.add(300, "Fix it again", {"fixed.py": "a\na\nif a\na"})
    commits.add(400, "Fix the other", {"idle.py": "later"})
    commits.write(tmp_path / "own")
    monkeypatch.setenv("LIOIS_CLONES", str(tmp_path))
    monkeypatch.setattr(history, "open_clone", clones.open_clone.__wrapped__)
    monkeypatch.setitem(clones.REPOSITORIES, "own", ("", "HEAD", ()))
    return history.Case("own", "2020-12-01")


@pytest.mark.parametrize(
    "labels, extended, idle, fixed",
    [
        ("windows", 0, 0, [(1, 1)]),
        ("versions", 0, 0, [(1, 1), (2, 1), (3, 0)]),
        ("versions, blank", -1, -1, [(1, 1), (2, 1), (3, 0)]),
    ],
)
def test_each_labelling_matches_a_reading_by_hand(case, labels, extended, idle, fixed):
    rows = case.label(labels).fillna({"y": -1})
    last = rows[rows["moment"] == rows["moment"].max()].set_index("path")
    assert (last.at["extended.py", "y"], last.at["idle.py", "y"]) == (extended, idle)
    assert list(last.loc[["fixed.py"], ["lines", "y"]].itertuples(index=False)) == fixed


def test_the_next_year_is_the_truth_and_no_rule_sees_it(case):
    assert case.files["path"][case.fixed].tolist() == ["idle.py"]
    # The formula of bugspots: the first fix is at t = 0 and the latest at t = 1.
    spots = sum(1 / (1 + np.exp(-12 * t + 12)) for t in (0, 1))
    np.testing.assert_allclose(case.by_rule("bugspots"), [0, spots, 0])


def test_a_random_order_finds_its_share_of_the_fixes():
    fixed, lines = np.array([1, 0, 1, 1]), np.array([5, 50, 25, 20])
    assert history.finds_within(np.zeros(4), fixed, lines, budget=20) == pytest.approx(3 / 5)


def test_the_risks_powers_are_the_stored_fit_rounded():
    fitted = load_results("history_powers").iloc[0]
    assert {name: round(fitted[name], 1) for name in RISK} == {k: v[1] for k, v in RISK.items()}


def test_missing_clones_come_with_their_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("LIOIS_CLONES", str(tmp_path))
    (tmp_path / "hugo").mkdir()
    with pytest.raises(DataUnavailableError, match="git clone --bare .*scrapy/scrapy") as error:
        clones.open_clone("scrapy")
    assert str(error.value).count("git clone") == len(clones.REPOSITORIES) - 1
