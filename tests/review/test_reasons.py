"""Reasons against scores whose causes are known. `test_rank.py` does it with a fitted model."""

import numpy as np
import pandas as pd
import pytest

from liois.review.report.reasons import NO_REASON, Explainer


@pytest.fixture
def rows(prepare):
    rng = np.random.default_rng(0)
    filler = [f"word{number}" for number in range(40)]
    notes = [" ".join(rng.choice(filler, 12)) for _ in range(400)]
    table = pd.DataFrame(
        {
            "Tenure": rng.integers(10, 70, 400).astype(float),
            "Contract": rng.choice(["Month-to-month", "One year", "Two year"], 400),
            "note": np.char.add(
                notes,
                np.where(np.arange(400) % 10 == 3, " I didn't get a REFUND<br /> now", " get now"),
            ),
            "opened": pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 999, 400), "D"),
            **{f"noise {number}": rng.normal(size=400) for number in range(30)},
            "bug": rng.choice(["yes", "no", ""], 400),
        }
    )
    table.loc[:3, "Tenure"] = [2, 69, np.nan, 69]
    table.loc[:3, "Contract"] = ["Month-to-month", "Two year", "Two year", "One year"]
    return prepare(table).rows


def planted(X):
    return (
        -0.1 * X["Tenure"].fillna(0)
        + 2 * (X["Contract"] == "month-to-month")
        + 3 * X["note"].str.contains("REFUND")
    ).to_numpy()


def typical(rows):
    return f"(typical: {rows.X['Tenure'].median():g})"


def test_reasons_are_the_planted_causes_in_the_users_spelling(rows):
    assert Explainer(planted, rows).reasons(rows, np.arange(4), np.ones(4)) == [
        f"2 Tenure {typical(rows)}; Contract: Month-to-month",
        NO_REASON,
        "Tenure is empty",
        'note: "refund"',
    ]


def test_a_doubted_row_is_explained_by_what_lowers_it(rows):
    reasons = Explainer(planted, rows).reasons(rows, np.array([1]), -np.ones(1))
    assert reasons == [f"69 Tenure {typical(rows)}; Contract: Two year"]


def test_importance_goes_to_the_planted_columns_alone(rows):
    importance = Explainer(planted, rows).importance
    assert set(importance) == {"Tenure", "Contract", "note"}
    # In a sum, a column's share follows the spread of its term.
    spreads = np.array([0.1 * 60 / 12**0.5, 2 * (2 / 9) ** 0.5, 3 * 0.3])
    shares = [importance[name] for name in ("Tenure", "Contract", "note")]
    assert shares == pytest.approx(spreads / spreads.sum(), abs=0.05)


def test_a_constant_score_has_no_reasons(rows):
    explainer = Explainer(lambda X: np.zeros(len(X)), rows)
    assert explainer.importance == {}
    assert explainer.reasons(rows, np.arange(2), np.ones(2)) == [NO_REASON] * 2
