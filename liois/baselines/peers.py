"""What other libraries offer for weak labels, behind this library's interface.

None of these methods has a use for the class prior, so each is given it in the simplest way: its
scores are cut so that this share of the unlabeled rows is called positive. Their default settings
are the best of a few tried on the twelve benchmarks with seeds from 100 up.
"""

import importlib
import warnings
from abc import abstractmethod
from dataclasses import dataclass
from types import ModuleType
from typing import ClassVar

import numpy as np
from sklearn import semi_supervised
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from liois._internal.arguments import check_count, check_number
from liois.baselines.base import Baseline, draw_unlabeled, resolve_prior
from liois.features.sampling import in_blocks

__all__ = ["Cleanlab", "LabelSpreading", "PUBagging", "SelfTraining"]

FOLDS = 5
GRAPH_COLUMNS = 50


def import_peer(module: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        with warnings.catch_warnings():  # cleanlab asks notebooks for widgets that it never shows
            warnings.filterwarnings("ignore", "IProgress not found")
            return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"This comparison method needs {module.partition('.')[0]}, which comes with the "
            "'peers' extra. In a checkout of liois, run: pip install '.[peers]'"
        ) from error


def _calibrated_svm() -> CalibratedClassifierCV:
    """Return the default SVM with Platt's probabilities, for the peers that need probabilities."""
    return CalibratedClassifierCV(SVC(), cv=3, ensemble=False)


def _semi_supervised_labels(observed: np.ndarray) -> np.ndarray:
    """Recode the labels as scikit-learn wants them: 1, 0, and -1 for unlabeled."""
    return np.where(observed == 0, -1, observed > 0)


@dataclass(kw_only=True, eq=False, repr=False)
class _Peer(Baseline):
    """A method that ranks rows, cut at the prior. It implements ``_learn`` and ``_rank``."""

    prior: float | None = None

    _needs: ClassVar[tuple[int, int, int]] = (3, 3, 1)

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        rows = draw_unlabeled(observed, getattr(self, "max_unlabeled", 0), rng)
        self._learn(X[rows], observed[rows], rng)
        self.prior_ = resolve_prior(self.prior, X, observed, rng)
        self.threshold_ = float(np.quantile(self._rank(X[observed == 0]), 1 - self.prior_))

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self._rank(X) - self.threshold_

    @abstractmethod
    def _learn(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None: ...

    @abstractmethod
    def _rank(self, X: np.ndarray) -> np.ndarray: ...


@dataclass(kw_only=True, eq=False, repr=False)
class PUBagging(_Peer):
    """The PU bagging of pulearn: SVMs that set the positives against small draws of other rows.

    Each default SVM sees every positive, and as many rows drawn from the labeled negatives and a
    sample of the unlabeled rows. Their scores are averaged.

    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.
    n_estimators : int, default=25
        The number of SVMs.
    max_unlabeled : int, default=60
        The unlabeled rows that join the labeled negatives. More of them lowered the accuracy.
    """

    n_estimators: int = 25
    max_unlabeled: int = 60

    def _learn(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        check_count(self.n_estimators, "n_estimators", 1)
        positive = observed > 0
        self.gamma_ = 1 / (X.shape[1] * (X.var() or 1))  # scikit-learn's default, but shared
        # In a pipeline the SVM is handed the drawn rows, instead of all rows with zero weights.
        bagging = import_peer("pulearn").BaggingPuClassifier(
            make_pipeline(SVC(gamma=self.gamma_)),
            n_estimators=self.n_estimators,
            max_samples=int(min(positive.sum(), (~positive).sum())),
            oob_score=False,
            random_state=rng,
        )
        self.bagging_ = bagging.fit(X, positive.astype(int))
        self._merge_members()

    def _merge_members(self) -> None:
        """Write the mean of the SVMs as one kernel expansion, which scores rows far faster."""
        svms = [member[-1] for member in self.bagging_.estimators_]
        shuffles = zip(svms, self.bagging_.estimators_features_, strict=True)
        vectors = [svm.support_vectors_[:, np.argsort(columns)] for svm, columns in shuffles]
        self.vectors_, which = np.unique(np.vstack(vectors), axis=0, return_inverse=True)
        duals = np.concatenate([svm.dual_coef_[0] for svm in svms])
        self.dual_coef_ = np.bincount(which.ravel(), duals) / len(svms)
        self.intercept_ = np.mean([svm.intercept_ for svm in svms])

    def _rank(self, X: np.ndarray) -> np.ndarray:
        def expansion(rows: np.ndarray) -> np.ndarray:
            return rbf_kernel(rows, self.vectors_, self.gamma_) @ self.dual_coef_

        return in_blocks(expansion, X) + self.intercept_


@dataclass(kw_only=True, eq=False, repr=False)
class Cleanlab(_Peer):
    """The default SVM, fitted after cleanlab has removed the negatives that it suspects.

    The suspects come from confident learning on out-of-fold probabilities. Positives are trusted,
    so none of them is removed.

    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.

    Attributes
    ----------
    dropped_ : ndarray of shape (n_labeled,)
        Whether each labeled row was removed, in the order of the table.
    """

    _needs = (FOLDS, FOLDS, 1)

    def _learn(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        find_label_issues = import_peer("cleanlab.filter").find_label_issues
        labels = (observed > 0).astype(int)
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=rng)
        proba = cross_val_predict(_calibrated_svm(), X, labels, cv=folds, method="predict_proba")
        self.dropped_ = find_label_issues(labels, proba, n_jobs=1) & (labels == 0)
        self.svm_ = SVC().fit(X[~self.dropped_], labels[~self.dropped_])

    def _rank(self, X: np.ndarray) -> np.ndarray:
        return self.svm_.decision_function(X)


@dataclass(kw_only=True, eq=False, repr=False)
class SelfTraining(_Peer):
    """The self-training of scikit-learn around the default SVM, with the labels trusted.

    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.
    per_round : int, default=20
        The most confident unlabeled rows that are given their predicted label in each round.
    rounds : int, default=3
        The number of rounds.
    max_unlabeled : int, default=400
        The unlabeled rows that it may choose from.
    """

    per_round: int = 20
    rounds: int = 3
    max_unlabeled: int = 400

    def _learn(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        check_count(self.per_round, "per_round", 1)
        check_count(self.rounds, "rounds", 1)
        check_count(self.max_unlabeled, "max_unlabeled", 1)
        training = semi_supervised.SelfTrainingClassifier(
            _calibrated_svm(),
            criterion="k_best",
            k_best=min(self.per_round, int(np.sum(observed == 0))),
            max_iter=self.rounds,
        )
        self.training_ = training.fit(X, _semi_supervised_labels(observed))

    def _rank(self, X: np.ndarray) -> np.ndarray:
        return self.training_.predict_proba(X)[:, 1]


@dataclass(kw_only=True, eq=False, repr=False)
class LabelSpreading(_Peer):
    """The label spreading of scikit-learn on a symmetric neighbour graph, with the labels trusted.

    A row's score is the mean over its neighbours in the graph. Wide tables are first reduced to 50
    principal components.

    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.
    n_neighbors : int, default=20
        The neighbours of each row.
    alpha : float, default=0.8
        The weight of the neighbours against a row's own label, between 0 and 1.
    max_unlabeled : int, default=3000
        The unlabeled rows in the graph.
    """

    n_neighbors: int = 20
    alpha: float = 0.8
    max_unlabeled: int = 3000

    def _learn(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        check_count(self.n_neighbors, "n_neighbors", 1)
        check_number(self.alpha, "alpha", 0, 1)
        wide = min(X.shape) > GRAPH_COLUMNS
        reduction = PCA(GRAPH_COLUMNS, random_state=rng) if wide else FunctionTransformer()
        self.reduction_, points = reduction, reduction.fit_transform(X)
        self.neighbours_ = NearestNeighbors(n_neighbors=min(self.n_neighbors, len(X))).fit(points)
        graph = self.neighbours_.kneighbors_graph(points)
        spreading = semi_supervised.LabelSpreading(
            lambda *_: (graph + graph.T).tocoo(), alpha=self.alpha, max_iter=1000
        ).fit(points, _semi_supervised_labels(observed))
        self.leanings_ = spreading.label_distributions_ @ np.array([-1.0, 1.0])

    def _rank(self, X: np.ndarray) -> np.ndarray:
        nearest = self.neighbours_.kneighbors(self.reduction_.transform(X), return_distance=False)
        return self.leanings_[nearest].mean(axis=1)
