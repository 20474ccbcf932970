"""What every classifier inherits: thread limits, the label rules at fit, warnings."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_info, threadpool_limits

from liois import LIoISClassifier, OneClassWarning
from liois._internal.threads import one_blas_thread
from liois.base import PartialLabelClassifier
from liois.model_selection import LabeledKFold


def quick(**options):
    return LIoISClassifier(**dict(prior=0.5, gamma=0.2, solver="fast", random_state=0) | options)


def all_threads():
    return {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture
def two_threads():
    """The caller asks for two threads, and must find everything as it was afterwards."""
    with threadpool_limits(2):
        before = all_threads()
        assert 2 in blas_threads()
        yield
        assert all_threads() == before


class Spy(PartialLabelClassifier):
    pos_label = unlabeled = None

    def _fit(self, X, observed):
        self.threads_ = blas_threads()
        if not X.any():
            raise ZeroDivisionError

    def _positive_score(self, X):
        self.threads_ |= blas_threads()
        return X[:, 0]


def test_fit_and_predict_use_one_thread_and_restore_the_callers(two_threads):
    model = Spy().fit([[1], [-1]], [1, 0])
    model.predict([[1]])
    assert model.threads_ == {1}
    with pytest.raises(ZeroDivisionError):
        Spy().fit([[0], [0]], [1, 0])


def test_overlapping_fits_restore_the_threads_in_any_order(two_threads):
    entered, first_left = Event(), Event()

    def second():
        with one_blas_thread():
            during = blas_threads()
            entered.set()
            first_left.wait(10)
            return during

    with ThreadPoolExecutor(1) as pool:
        with one_blas_thread():
            later = pool.submit(second)
            entered.wait(10)
        first_left.set()
        assert later.result() == {1}


@pytest.mark.filterwarnings("ignore::liois.FallbackWarning")
def test_booleans_with_false_as_the_blank_are_pu_learning_that_can_say_no(base_case):
    X, y, truth = base_case()
    model = quick(unlabeled=False).fit(X, y == 1)
    assert model.fallback_ == "pu" and model.classes_.tolist() == [False, True]
    assert np.mean(model.predict(X) == truth) > 0.85


@pytest.mark.parametrize("marker", [-1, np.nan])
def test_a_marker_that_numpy_turned_into_text_is_honoured(base_case, marker):
    X, y, _ = base_case()
    words = np.array([{1: "yes", 0: "no"}.get(label, marker) for label in y])
    assert words.dtype.kind == "U"
    model = quick(unlabeled=marker).fit(X, words)
    assert model.decision_function(X) == pytest.approx(quick().fit(X, y).decision_function(X))
    with pytest.warns(UserWarning, match="positive-unlabeled"):
        model.fit(X[y != 0], words[y != 0])
    assert model.classes_.tolist() == ["no", "yes"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"width": 1000}, "width=1000"), ({"penalty": 1e4}, "penalty="), ({}, "columns say little")],
)
def test_a_fit_that_answers_one_class_names_the_likely_cause(base_case, options, cause):
    X, y, _ = base_case(share=0.2)
    with pytest.warns(OneClassWarning, match=f"answers 0.0 for every row.*{cause}"):
        quick(prior=0.2, **options).fit(X if options else np.ones_like(X), y)


@pytest.mark.filterwarnings("error::liois.OneClassWarning")
def test_one_rare_answer_is_enough_to_keep_quiet():
    X, y = np.r_[-np.ones(199), 1][:, None], np.arange(200) % 2
    assert Spy().fit(X, y).predict(X).sum() == 1


@pytest.mark.filterwarnings("ignore:invalid value")
def test_plain_folds_fail_on_blanks_as_the_docstring_of_fit_warns(base_case):
    X, y, _ = base_case(blanks=100)
    with pytest.raises(ValueError, match="NaN"):
        cross_val_score(quick(), X, y, cv=3)
    assert "LabeledKFold" in LIoISClassifier.fit.__doc__
    assert cross_val_score(quick(), X, y, cv=LabeledKFold(3)).mean() > 0.75
