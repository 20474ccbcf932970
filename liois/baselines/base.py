"""What every comparison method shares: its label arguments, scaling and checks."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import check_random_state

from liois._internal.arguments import check_choice, check_count, check_number
from liois.base import PartialLabelClassifier
from liois.features.sampling import in_blocks, subsample
from liois.priors import estimate_prior


@dataclass(kw_only=True, eq=False, repr=False)
class Baseline(PartialLabelClassifier):
    """A comparison method that works on features scaled to [0, 1].

    A subclass declares its parameters as dataclass fields and implements ``_train`` and
    ``_score``, which see scaled features and the labels +1, -1 and 0 (unlabeled).

    Parameters
    ----------
    pos_label : label, optional
        The trusted class; inferred for the usual spellings.
    unlabeled : label, optional
        A marker of unlabeled rows beside NaN and None.
    random_state : int, RandomState or None
        Seeds folds, subsamples and starts.
    """

    pos_label: Any = None
    unlabeled: Any = None
    random_state: int | np.random.RandomState | None = None

    # The fewest (positive, negative, unlabeled) rows that the method can work with.
    _needs: ClassVar[tuple[int, int, int]] = (2, 2, 0)
    _choices: ClassVar[dict[str, tuple[Any, ...]]] = {}

    def _fit(self, X: np.ndarray, observed: np.ndarray, **extra: Any) -> None:
        self._check_parameters()
        kinds = {"labeled positive": 1, "labeled negative": -1, "unlabeled": 0}
        for (kind, label), needed in zip(kinds.items(), self._needs, strict=True):
            if (count := np.count_nonzero(observed == label)) < needed:
                name = type(self).__name__
                raise ValueError(f"{name} needs at least {needed} {kind} rows; got {count}.")
        self.scaler_ = MinMaxScaler().fit(X)
        rng = check_random_state(self.random_state)
        self._train(self.scaler_.transform(X), observed, rng, **extra)

    def _positive_score(self, X: np.ndarray) -> np.ndarray:
        return in_blocks(self._score, self.scaler_.transform(X))

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        raise NotImplementedError

    def _score(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _check_parameters(self) -> None:
        """Hold each parameter to the kind of value that its default is."""
        for field in fields(self):
            name, value, default = field.name, getattr(self, field.name), field.default
            if name in self._choices:
                check_choice(value, name, self._choices[name])
            elif isinstance(default, tuple):
                if np.ndim(value) != 1 or not len(value):
                    raise ValueError(f"{name} must be a sequence of values to try, not {value!r}.")
                if min(default) > 0:
                    for each in value:
                        _check_positive(each, name, like=default[0])
            elif isinstance(default, int | float):
                _check_positive(value, name, like=default)


def _check_positive(value: Any, name: str, like: float) -> None:
    if isinstance(like, int):
        check_count(value, name, 1)
    else:
        check_number(value, name, 0)


def resolve_prior(
    prior: float | None, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState
) -> float:
    """Return the given share of positives among the unlabeled rows, or else an estimate of it."""
    if prior is None:
        positives, negatives, unlabeled = (X[observed == label] for label in (1, -1, 0))
        return estimate_prior(positives, unlabeled, negatives=negatives, random_state=rng)
    return float(prior)


def draw_unlabeled(observed: np.ndarray, limit: int, rng: np.random.RandomState) -> np.ndarray:
    """Return the indices of all labeled rows, then of at most ``limit`` unlabeled ones."""
    blanks = subsample(np.flatnonzero(observed == 0), limit, rng)
    return np.concatenate([np.flatnonzero(observed), blanks])


def signs(scores: np.ndarray) -> np.ndarray:
    """Return +1 where a score is positive and -1 elsewhere, as ``predict`` does."""
    return np.where(scores > 0, 1, -1)


def soft_threshold(values: np.ndarray, amount: float | np.ndarray) -> np.ndarray:
    """Move values towards zero by ``amount``: the proximal map of the absolute value."""
    return values - np.clip(values, -amount, amount)
