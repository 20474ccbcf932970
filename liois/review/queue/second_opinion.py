"""Move the queue's likely rows by a second reader of free text.

The last positives of a screening are unlike the first. Naive Bayes counts every word that the
finds have used, where the model weighs the few that tell them apart, so the two miss other rows.
"""

import numpy as np
from scipy.special import expit, logit
from scipy.stats import zscore
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.class_weight import compute_sample_weight

from liois.review.inputs.rows import LabeledRows
from liois.tables.spelling import WORD

#: A row that lacks a text which most rows have, such as an abstract, is less surely a negative.
#: It is raised by this many standard deviations.
LACKS_TEXT = 1.0


def read_texts(rows: LabeledRows, known: np.ndarray) -> np.ndarray | None:
    """Score every row by its words, in standard deviations; None if there is nothing to go by.

    ``known`` holds 1 or 0 for the rows to learn from, and NaN for the others.
    """
    texts = [each.values for each in rows.typed.values() if each.kind == "text"]
    if not texts or not (0 in known and 1 in known):
        return None
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, token_pattern=WORD.pattern)
    try:
        words = vectorizer.fit_transform(map(" ".join, zip(*texts, strict=True)))
    except ValueError:  # no word occurs twice
        return None
    seen = ~np.isnan(known)
    weights = compute_sample_weight({0: 1, 1: np.sum(known == 0) / np.sum(known == 1)}, known[seen])
    bayes = MultinomialNB().fit(words[seen], known[seen], weights)
    scores = words @ np.diff(bayes.feature_log_prob_, axis=0)[0]
    if not np.ptp(scores):
        return None
    lacks = [column == "" for column in texts if np.mean(column == "") < 0.5]
    return zscore(scores) + LACKS_TEXT * np.any(lacks, axis=0)


def blend(chances: np.ndarray, opinion: np.ndarray) -> np.ndarray:
    """Move some rows' chances by the opinion, for ordering only.

    It counts as far as it goes with the model, and so hardly at all where other columns decide.
    """
    log_odds = logit(np.clip(chances, 1e-9, 1 - 1e-9))
    if len(chances) < 2 or not (np.ptp(log_odds) and np.ptp(opinion)):
        return chances
    weight = max(np.corrcoef(log_odds, opinion)[0, 1], 0)
    second = log_odds.mean() + log_odds.std() * zscore(opinion)
    return expit((log_odds + weight * second) / (1 + weight))
