"""What is said of each row: its chances, its places and its reasons."""

import numpy as np
import pandas as pd

from liois.review.inputs.rows import Rows
from liois.review.job import stamp
from liois.review.job.columns import RANKS, RESULTS, free_name
from liois.review.queue.round import Round
from liois.review.report.reasons import Explainer

#: At least so many rows of each list get reasons.
MIN_EXPLAINED = 200
# A random row has no reason for its place.
_EXPLAINED_LISTS = ("next", "suspects", "likeliest_blanks", "doubted")


def results_of(this: Round, explainer: Explainer) -> pd.DataFrame:
    """Return the columns to add to the job's table."""
    record, counts, fit = this.record, this.counts, this.fit
    probability = fit.held_out
    seen = ~np.isnan(record.labels) | ~np.isnan(record.log.checks())
    probability[seen] = fit.model.predict_proba(this.rows.X[seen])[:, 1]
    is_open = this.progress.open[record.first_copy]
    given_label = np.where(is_open, counts.adjust(fit.chances), fit.chances)

    results = _columns(this, explainer, this.rows, this.lists)
    results["probability"] = counts.adjust(probability)
    results["probability_given_label"] = given_label
    rounds = pd.Series(this.progress.rounds[record.first_copy])
    results["check_round"] = rounds.where(rounds > 0).rank(method="dense").astype("Int64")
    names = {name: free_name(record.table, name) for name in RESULTS}
    renamed = {name: given for name, given in names.items() if given != name}
    stamps = stamp.write_stamps(record, this.rows.witnesses, renamed)
    results[stamp.COLUMN] = pd.Series(stamps, dtype="string")
    return results[[name for name in RESULTS if name in results]]


def results_of_other(this: Round, explainer: Explainer, rows: Rows) -> pd.DataFrame:
    """Return the columns to add to a second table, whose rows all count as blank."""
    probability = this.counts.adjust(this.fit.model.predict_proba(rows.X)[:, 1])
    order = np.argsort(-probability, kind="stable")
    results = _columns(this, explainer, rows, {"suspects": order[:0], "likeliest_blanks": order})
    results["probability"] = results["probability_given_label"] = probability
    return results[[name for name in RESULTS if name in results]]


def _columns(
    this: Round, explainer: Explainer, rows: Rows, lists: dict[str, np.ndarray]
) -> pd.DataFrame:
    """Return the places in the lists, and the reasons of their first rows."""
    results = pd.DataFrame(index=range(len(rows.X)))
    for name, order in lists.items():
        results[RANKS[name]] = pd.Series(np.arange(len(order)) + 1, order, "Int64")
    most = max(this.record.options.top, MIN_EXPLAINED)
    first = np.unique(np.concatenate([lists[n][:most] for n in _EXPLAINED_LISTS if n in lists]))
    signs = np.where(np.isin(first, lists.get("doubted", [])), -1, 1)
    results["reasons"] = pd.Series(explainer.reasons(rows, first, signs), first, dtype="string")
    return results
