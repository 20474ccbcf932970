"""Fit the estimator, and work out what is said of each row: its chances, places and reasons."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from liois.auto import AutoLIoISClassifier
from liois.base import MIN_UNLABELED
from liois.ranking.audit import read_audit
from liois.ranking.checks import Round
from liois.ranking.counts import count_rows
from liois.ranking.inputs import LabeledRows, Rows
from liois.ranking.output import RANKS
from liois.ranking.reasons import Explainer

MIN_EXPLAINED = 200


class Scores:
    """All that follows from a round's fitted model."""

    def __init__(
        self,
        job: Round,
        model: AutoLIoISClassifier,
        other: Rows | None,
        seed: int,
        top: int,
        recall: float | None,
        new_audit: bool,
        quality: bool,
    ) -> None:
        self.job, self.model, y, verified = job, model, job.rows.labels.y, job.rows.labels.verified
        #: The positions of the rows of each list, in the order to check them.
        self.lists = _lists(model, job.rows.labels.rows, job.first_copy)
        earlier = job.earlier.drop(columns="audit_rank" if new_audit else [], errors="ignore")
        self.audit = read_audit(earlier, y, verified, job.first_copy, seed)
        self.counts = count_rows(model, y, verified, self.lists, self.audit, recall, (), quality)
        self.explainer = Explainer(model.decision_function, job.rows, seed)
        #: So many rows of each list get reasons, and a place on the page.
        self.explained = max(top, MIN_EXPLAINED)
        #: The columns to add to the table.
        self.results = self._results()
        #: The second table, if there is one, and the columns to add to it.
        self.scored = None if other is None else (other, self.of_other(other))

    def of_other(self, rows: Rows) -> pd.DataFrame:
        """Return the columns to add to a second table, whose rows all count as blank."""
        probability = self.counts.adjust(self.model.predict_proba(rows.X)[:, 1])
        order = np.argsort(-probability, kind="stable")
        lists = {"suspects": order[:0], "likeliest_blanks": order}
        return self._columns(rows, probability, probability, lists)

    def _results(self) -> pd.DataFrame:
        rows, model = self.job.rows, self.model
        probability, seen = model.held_out_proba_.copy(), ~np.isnan(rows.labels.known)
        probability[seen] = model.predict_proba(rows.X[seen])[:, 1]
        given_label = model.positive_proba_
        given_label = np.where(self.counts.is_open, self.counts.adjust(given_label), given_label)
        results = self._columns(rows, self.counts.adjust(probability), given_label, self.lists)
        results = results.assign(check_round=self.job.check_round, **self.audit.columns)
        return results[[*dict.fromkeys(["next_rank", "audit_rank", *results])]]

    def _columns(
        self, rows: Rows, chance: np.ndarray, given_label: np.ndarray, lists: dict[str, np.ndarray]
    ) -> pd.DataFrame:
        results = pd.DataFrame({"probability": chance, "probability_given_label": given_label})
        for name, order in lists.items():
            results[RANKS[name]] = pd.Series(np.arange(len(order)) + 1, order, "Int64")
        first = np.unique(np.concatenate([order[: self.explained] for order in lists.values()]))
        signs = np.where(np.isin(first, lists.get("doubted", [])), -1, 1)
        reasons = self.explainer.reasons(rows, first, signs)
        return results.assign(reasons=pd.Series(reasons, first, dtype="string"))


def fit_model(rows: LabeledRows, seed: int, doubt_yes: bool, **options: Any) -> AutoLIoISClassifier:
    """Fit the estimator, or say in the table's terms why it cannot learn."""
    labels = rows.labels
    model = AutoLIoISClassifier(random_state=seed, trust_yes=not doubt_yes, **options)
    if (n_yes := np.sum(labels.known == 1)) < model.min_positives:
        raise ValueError(f"too few yes rows: {n_yes}; the method needs {model.min_positives}")
    if 0 not in labels.known and np.isnan(labels.known).sum() < MIN_UNLABELED:
        raise ValueError(
            f'the method needs "no" rows or {MIN_UNLABELED} blank rows to set against "yes"'
        )
    verified = labels.verified if labels.checked.any() else None
    # They speak of the estimator's parts. The report says in plain words what the fit is worth.
    with warnings.catch_warnings(action="ignore"):
        return model.fit(rows.X, labels.y, verified=verified, groups=rows.groups)


def _lists(
    model: AutoLIoISClassifier, unchecked: dict[str, np.ndarray], first_copy: np.ndarray
) -> dict[str, np.ndarray]:
    """Return the positions in each list, from the masks of the unchecked rows of each kind."""
    order = np.lexsort((-model.held_out_proba_, -model.positive_proba_))

    def once(mask: np.ndarray) -> np.ndarray:
        # A row whose first copy is not on this list stands for itself.
        mask = mask & ((first_copy == np.arange(len(mask))) | ~mask[first_copy])
        return order[mask[order]]

    lists = {
        "next": once(unchecked["no"] | unchecked["blank"]),
        "suspects": once(unchecked["no"]),
        "likeliest_blanks": once(unchecked["blank"]),
    }
    return lists if model.trust_yes else lists | {"doubted": once(unchecked["yes"])[::-1]}
