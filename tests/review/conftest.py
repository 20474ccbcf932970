import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from liois.review.queue import fit


class QuickModel:
    """Stands in for Auto where a test is about the record: its score is the column ``risk``."""

    min_positives = 3
    selection_, selection_weights_ = "random", {"random": 1.0, "features": 0.0, "class": 0.0}

    def __init__(self, prior, *, selection, missed, trust_yes, random_state):
        self.prior, self.selection, self.missed, self.trust_yes = (
            prior,
            selection,
            missed,
            trust_yes,
        )

    def fit(self, X, y, verified, groups):
        self.held_out_proba_ = chances = self.predict_proba(X)[:, 1]
        self.positive_proba_ = np.where(y == 1, 1 if self.trust_yes else 0.9, chances)
        if verified is not None:
            self.positive_proba_ = np.where(np.isnan(verified), self.positive_proba_, verified)
        self.cases_, self.unfamiliar_, self.prior_ = np.arange(len(y)), chances < 0, chances.mean()

    def decision_function(self, X):
        return X["risk"].to_numpy(float) if "risk" in X else np.zeros(len(X))

    def predict_proba(self, X):
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def count_interval(self, rows):
        total = self.positive_proba_[rows].sum()
        return int(0.7 * total), min(int(1.5 * total) + 1, len(rows))


@pytest.fixture
def quick(monkeypatch, tmp_path):
    """Fit in no time, in a scratch folder."""
    monkeypatch.setattr(fit, "AutoLIoISClassifier", QuickModel)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def claims():
    """Make a table whose first third is labeled, and the truth by ``claim_id``."""

    def make(n_rows=300, seed=0, start=0):
        rng = np.random.default_rng(seed)
        risk = rng.normal(-3, 3, n_rows).round(4)
        truth = np.where(rng.random(n_rows) < expit(risk), "yes", "no")
        table = pd.DataFrame(
            {
                "claim_id": [f"C{start + number}" for number in range(n_rows)],
                "risk": risk,
                "amount": rng.gamma(2, 500, n_rows).round(2),
                "town": rng.choice(["Łódź", "Zürich", "Leeds"], n_rows),
                "opened": pd.Timestamp("2024")
                + pd.to_timedelta(rng.integers(300, size=n_rows), "D"),
                "fraud": pd.Series(truth).where(np.arange(n_rows) < n_rows / 3),
            }
        )
        return table, pd.Series(truth, table.claim_id)

    return make


@pytest.fixture(scope="session")
def typed():
    """Type the truth into the first rows of one of a ranked table's lists."""

    def fill(table, truth, count=100, rank="queue_rank", column="checked", by="claim_id"):
        rows = table[rank].le(count).fillna(False).astype(bool)
        return table.assign(
            **{column: table[column].astype(object).mask(rows, table[by].map(truth))}
        )

    return fill


@pytest.fixture(scope="session")
def saved_page():
    """Return the answers as the page of this ranking would save them."""
    from liois.review.inputs.answer_files import fingerprints

    def save(ranking, answers, checker="AB", at="2026-01-01T10:00:00.000Z"):
        this, rows = ranking._round, np.array(list(answers))
        return pd.DataFrame(
            {
                "row": [this.record.row_name(row) for row in rows],
                "checked": list(answers.values()),
                "checker": checker,
                "at": at,
                "fingerprint": fingerprints(this.record, this.rows, rows),
            }
        )

    return save
