"""Fit the estimator to a record, and read off the lists."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.stats import mannwhitneyu

from liois.auto import AutoLIoISClassifier
from liois.base import MIN_UNLABELED
from liois.review.inputs.rows import LabeledRows
from liois.review.job.record import Record
from liois.review.queue.second_opinion import blend, read_texts

SIGNIFICANCE, MIN_NOES = 0.01, 5


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model, read by the record's rows. It saw each set of copies once."""

    model: AutoLIoISClassifier
    place: np.ndarray
    """Each row's number among the model's."""
    known: np.ndarray
    """For each of the model's rows, its check or else its label."""
    opinion: np.ndarray | None
    """A second reader's score of each of the record's rows, if they have free text."""

    @property
    def chances(self) -> np.ndarray:
        """Each row's chance of being positive, given its label and its check."""
        return self.model.positive_proba_[self.place]

    @property
    def held_out(self) -> np.ndarray:
        """Each row's chance by its columns, from models that did not see its label."""
        return self.model.held_out_proba_[self.place]

    def count_interval(self, rows: np.ndarray) -> tuple[int, int]:
        """Return the assumed range of the positives among some counted rows."""
        return self.model.count_interval(self.place[rows]) if len(rows) else (0, 0)

    def held_out_test(self) -> tuple[float, int, bool]:
        """Return the held-out AUC, the yeses behind it, and whether it beats chance."""
        cases, scores = self.model.cases_, self.model.held_out_proba_
        yes, no = self.known == 1, self.known == 0
        if len(np.unique(cases[no])) < MIN_NOES:
            no = ~yes
        above, below = (scores[m][np.unique(cases[m], return_index=True)[1]] for m in (yes, no))
        test = mannwhitneyu(above, below, alternative="greater", method="asymptotic")
        auc = round(float(test.statistic / (len(above) * len(below))), 6)
        return auc, len(above), bool(test.pvalue < SIGNIFICANCE)


def fit_model(record: Record, rows: LabeledRows) -> Fit:
    """Fit the estimator, or say in the table's terms why it cannot learn."""
    options, counted = record.options, record.counted
    labels, checks = record.labels[counted], record.log.checks()[counted]
    known = check_learnable(record)
    refuted = options.missed == 0 and np.any((labels == 0) & (checks == 1))
    model = AutoLIoISClassifier(
        options.prior,
        selection=options.selection,
        missed=None if refuted else options.missed,
        trust_yes=not options.doubt_yes,
        random_state=options.seed,
    )
    X = rows.X[counted].reset_index(drop=True)
    verified = None if np.isnan(checks).all() else checks
    groups = None if rows.groups is None else rows.groups[counted]
    # They speak of the estimator's parts. The report says in plain words what the fit is worth.
    with warnings.catch_warnings(action="ignore"):
        model.fit(X, labels, verified=verified, groups=groups)
    place = (np.cumsum(counted) - 1)[record.first_copy]
    return Fit(model, place, known, read_texts(rows, np.where(counted, known[place], np.nan)))


def check_learnable(record: Record) -> np.ndarray:
    """Refuse a job with too little to learn from. Return each counted row's check, or label."""
    options, checks = record.options, record.log.checks()
    known = np.where(np.isnan(checks), record.labels, checks)[record.counted]
    n_yes, needed = np.sum(known == 1), AutoLIoISClassifier.min_positives
    if not n_yes:
        wanted = " or ".join(map(repr, options.positive)) or "yes"
        raise ValueError(
            f"{record.table.name}: no row of column {options.label!r} says {wanted}; "
            "the method needs known positives (--positive names their value)"
        )
    if n_yes < needed:
        raise ValueError(f"too few yes rows: {n_yes}; the method needs {needed}")
    if 0 not in known and np.isnan(known).sum() < MIN_UNLABELED:
        raise ValueError(
            f'the method needs "no" rows or {MIN_UNLABELED} blank rows to set against "yes"'
        )
    return known


def ranked_lists(record: Record, fit: Fit, values: np.ndarray | None) -> dict[str, np.ndarray]:
    """Return the rows of each list, in the order to check them."""
    order = np.lexsort((-fit.held_out, -fit.chances * _worth(values)))
    is_open = record.open
    masks = {
        "next": is_open,
        "suspects": is_open & (record.labels == 0),
        "likeliest_blanks": is_open & np.isnan(record.labels),
    }
    lists = {name: order[mask[order]] for name, mask in masks.items()}
    if record.options.doubt_yes:
        unchecked_yeses = record.positive & np.isnan(record.log.checks())
        order = np.lexsort((fit.held_out, fit.chances))
        lists["doubted"] = order[unchecked_yeses[order]]
    return lists


def likely_rows(record: Record, fit: Fit, values: np.ndarray | None) -> np.ndarray:
    """Return the open rows in the order in which the queue takes them."""
    chances, is_open = fit.chances, record.open
    if fit.opinion is not None:
        chances[is_open] = blend(chances[is_open], fit.opinion[is_open])
    order = np.lexsort((-fit.held_out, -chances * _worth(values)))
    return order[is_open[order]]


def _worth(values: np.ndarray | None) -> np.ndarray | float:
    """Return what a find is worth: its value, the median if it has none, or else all alike."""
    return 1.0 if values is None else np.where(np.isnan(values), np.nanmedian(values), values)
