"""Keep the work bounded on tables of any length."""

from collections.abc import Callable

import numpy as np

BLOCK_ROWS = 2048


def subsample(rows: np.ndarray, cap: int, rng: np.random.RandomState) -> np.ndarray:
    """Return at most ``cap`` of the row numbers, drawn at random and kept in order."""
    return rows if len(rows) <= cap else np.sort(rng.choice(rows, cap, replace=False))


def in_blocks(function: Callable[[np.ndarray], np.ndarray], X: np.ndarray) -> np.ndarray:
    """Apply a row-wise function a block at a time, so its temporaries stay small."""
    starts = range(0, max(len(X), 1), BLOCK_ROWS)
    return np.concatenate([function(X[start : start + BLOCK_ROWS]) for start in starts])


def subsample_by_kind(
    observed: np.ndarray, max_labeled: int, max_unlabeled: int, rng: np.random.RandomState
) -> np.ndarray:
    """Return the row numbers that the caps let through; a rare class is spared first."""
    positives, negatives = np.flatnonzero(observed > 0), np.flatnonzero(observed < 0)
    n_positives = min(len(positives), max(max_labeled // 2, max_labeled - len(negatives)))
    kept = [
        subsample(positives, n_positives, rng),
        subsample(negatives, max_labeled - n_positives, rng),
        subsample(np.flatnonzero(observed == 0), max_unlabeled, rng),
    ]
    return np.sort(np.concatenate(kept))


def deal_folds(kinds: np.ndarray, n_folds: int, rng: np.random.RandomState) -> np.ndarray:
    """Give each row a fold, stratified by dealing each kind out like shuffled cards."""
    shuffled = rng.permutation(len(kinds))
    deck = shuffled[np.argsort(kinds[shuffled], kind="stable")]
    folds = np.empty(len(kinds), dtype=int)
    folds[deck] = np.arange(len(kinds)) % n_folds
    return folds
