"""Run any estimators on any data under the paper's protocol, beside the book's methods."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.semi_supervised import LabelPropagation, LabelSpreading, SelfTrainingClassifier
from sklearn.utils import check_array, check_consistent_length
from tqdm import tqdm

from liois._internal.arguments import check_count
from liois.base import CapWarning, OneClassWarning
from liois.datasets import NOISES
from liois.experiments.comparison import MEASURES, Comparison
from liois.experiments.methods import METHODS, PRINTED, REPAIRED, build_method
from liois.experiments.protocol import (
    Split,
    draw_split,
    draw_split_by_hardness,
    fit_method,
    load_benchmark,
)
from liois.labels import as_column, is_blank, read_labels

MIN_POSITIVES = 3  # the fewest with which LIoIS and Auto can be fitted
# The second form is LightGBM's, which does not say which input it checked.
NAN_IN_LABELS = re.compile(
    r"(?=.*\bnan\b).*\b(y|labels?|targets?)\b|^Input contains NaN", re.IGNORECASE
)
MINUS_ONE_IS_BLANK = (LabelPropagation, LabelSpreading, SelfTrainingClassifier)

# For each data set's name, a function from a seed to a split.
Draws = dict[str, Callable[[int], Split]]


def compare(
    estimators: Any,
    datasets: Any,
    *,
    rivals: Iterable[str] = ("LIoIS", "LIoIS as printed", "Default SVM", "SVM + prior"),
    seeds: int | Iterable[int] = 10,
    per_class: int = 50,
    rate: float | None = None,
    noise: str | Callable[[Any, np.ndarray], Any] = "graded",
    pos_label: Any = None,
    known_prior: bool = True,
    jobs: int = 1,
    progress: bool = True,
) -> Comparison:
    """Compare estimators as the paper's Table 2 does; see :ref:`ch-compare`.

    Each trial labels `per_class` rows of each class, turns some of the labeled positives into
    negatives, and fits every method on all the rows. On the unlabeled ones it measures the
    accuracy, the accuracy with the scores cut at the true prior, and the AUC.

    Parameters
    ----------
    estimators : dict of name to estimator, or one estimator
        Your methods, or ``{}``. The first is tested against all the others. A fresh copy is fitted
        on unscaled features and y = 1, 0 or NaN, and must ``predict`` 1 for a positive. One that
        cannot take NaN is fitted on the labeled rows; scikit-learn's semi-supervised classifiers
        get their -1. Parameters named ``prior`` and ``random_state`` are filled in where None.
    datasets : dict of name to data, list of names, or one data set
        A data set is ``(X, y)``, ``(DataFrame, "label column")`` or a name that
        :func:`liois.datasets.load` knows. It needs numeric features and every row's true class.
        A DataFrame reaches your estimators as a DataFrame, and anything else as an array.
    rivals : list of str, default=("LIoIS", "LIoIS as printed", "Default SVM", "SVM + prior")
        The book's methods to run too: keys of ``liois.experiments.METHODS``. "LIoIS as printed"
        is the paper's method, and "LIoIS" our repair of it.
    seeds : int or list of int, default=10
        The number of trials on each data set, or their seeds. The tests need at least two.
    per_class : int, default=50
        The rows labeled in each true class.
    rate : float, optional
        The share of the labeled positives that a named noise flips; 0.2 by default.
    noise : {"graded", "hardest", "easiest", "uniform"} or function, default="graded"
        Which positives are flipped; see :func:`liois.datasets.observe`. A function
        ``noise(X, positive)`` gets a data set's features and the mask of its true positives. It
        returns the hardness: for each row, the chance that a positive there is labeled negative.
    pos_label : label or dict of data set's name to label, optional
        The positive class of your own data; inferred for the usual spellings.
    known_prior : bool, default=True
        Whether methods that take a ``prior`` are told the true share of positives among the
        unlabeled rows, as in the paper. Otherwise the book's methods estimate it.
    jobs : int, default=1
        Trials to run at once; -1 uses every core.
    progress : bool, default=True
        Show a progress bar.

    Returns
    -------
    Comparison
        The trials, which show as a table, and convert to Markdown, LaTeX and a figure.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> result = compare(GaussianNB(), "house", rivals=["Default SVM"], seeds=3, progress=False)
    >>> len(result.trials)
    6
    """
    methods, seeds = _read_methods(estimators, rivals), _read_seeds(seeds)
    check_count(per_class, "per_class", 1)
    sets = _read_datasets(datasets, pos_label, per_class)
    if callable(noise):
        draws, flips = _own_noise(noise, rate, sets, seeds, per_class)
    else:
        draws, flips = _named_noise(noise, rate, sets, per_class)

    def tasks() -> Iterable[Any]:
        # Seed by seed, so that a method that fails on some data set does so early.
        for seed in seeds:
            for dataset, draw in draws.items():
                data = draw(seed)
                for name, method in methods.items():
                    key = {"dataset": dataset, "method": name, "seed": seed}
                    yield delayed(_trial)(key, method, data, known_prior)

    running = Parallel(jobs, return_as="generator")(tasks())
    total = len(sets) * len(methods) * len(seeds)
    rows = pd.DataFrame(list(tqdm(running, "compare", total, unit="fit", disable=not progress)))
    order = pd.MultiIndex.from_product([list(sets), list(methods), seeds], names=rows.columns[:3])
    trials = rows.set_index(order.names).loc[order].reset_index()

    notes = [f"{per_class} labels a class, with {flips}."]
    for (name, handling), count in Counter(
        trials[["method", "handling"]].itertuples(False)
    ).items():
        share = f" in {count} trials" if count < len(sets) * len(seeds) else ""
        notes += [f"{name} {handling}{share}."] if handling else []
    notes += _prior_notes(methods, known_prior)
    if isinstance(methods.get(REPAIRED), str):
        notes += [f"{REPAIRED} is this library's repair of the paper's method, {PRINTED}."]
    return Comparison(trials.drop(columns="handling"), next(iter(methods)), tuple(notes))


def _named_noise(
    noise: str, rate: float | None, sets: Mapping[str, Any], per_class: int
) -> tuple[Draws, str]:
    """Return how to draw each data set's splits, and what to tell the reader of their flips."""
    if not isinstance(noise, str) or noise not in NOISES:
        raise ValueError(f"noise must be a function or one of {', '.join(NOISES)}, not {noise!r}.")
    rate = 0.2 if rate is None else rate
    if not isinstance(rate, Real):
        raise TypeError(f"rate must be one number, not {rate!r}. Call compare once for each rate.")
    if not 0 <= rate < 1 or per_class - (flips := round(rate * per_class)) < MIN_POSITIVES:
        raise ValueError(
            f"rate must be a share that leaves at least {MIN_POSITIVES} labeled positives; "
            f"got rate={rate} with per_class={per_class}."
        )
    draws: Draws = {
        name: partial(draw_split, X, truth, noise=noise, rate=rate, per_class=per_class)
        for name, (X, truth) in sets.items()
    }
    return draws, f"{flips} positives flipped ({noise} noise)"


def _own_noise(
    noise: Callable[[Any, np.ndarray], Any],
    rate: float | None,
    sets: Mapping[str, Any],
    seeds: list[int],
    per_class: int,
) -> tuple[Draws, str]:
    """Do as `_named_noise` does, for a function that gives the hardness."""
    if rate is not None:
        raise ValueError("A noise of your own sets the chance of each flip, so leave rate out.")
    draws: Draws = {}
    flips = []
    for name, (X, truth) in sets.items():
        hardness = _read_hardness(noise(X.copy(), truth.copy()), name, len(truth))
        draws[name] = partial(
            draw_split_by_hardness, X, truth, hardness=hardness, per_class=per_class
        )
        for seed in seeds:
            if (left := np.sum(draws[name](seed).observed == 1)) < MIN_POSITIVES:
                raise ValueError(
                    f"On {name!r} with seed {seed}, noise leaves {left} labeled positives, and a "
                    f"fit needs {MIN_POSITIVES}. Lower the hardness, or raise per_class."
                )
            flips.append(per_class - left)
    return draws, f"{np.mean(flips):.1f} positives flipped on average (a noise of your own)"


def _read_hardness(returned: Any, dataset: str, n_rows: int) -> np.ndarray:
    hardness = np.asarray(returned)
    numeric = hardness.dtype.kind in "biuf" and hardness.shape == (n_rows,)
    if not numeric or not np.all((hardness >= 0) & (hardness <= 1)):
        raise ValueError(
            f"noise must return a probability from 0 to 1 for each of the {n_rows} rows of "
            f"{dataset!r}, positive or not."
        )
    return hardness.astype(float)


def _trial(key: dict[str, Any], method: Any, data: Split, known_prior: bool) -> dict[str, Any]:
    """Score one of the book's methods, given by name, or a user's estimator."""
    prior, seed = data.prior if known_prior else None, key["seed"]
    try:
        with warnings.catch_warnings():
            for expected in (CapWarning, OneClassWarning):  # the accuracy shows what they cost
                warnings.simplefilter("ignore", expected)
            if isinstance(method, str):
                handling = "saw the labels before any was flipped" * METHODS[method].oracle
                model = fit_method(method, data, seed, prior=prior)
                scores = model.decision_function(data.X[data.unlabeled])
                return key | data.measures(scores) | {"handling": handling}
            model = clone(method, safe=False)
            for parameter, value in {"prior": prior, "random_state": seed}.items():
                if unset := [name for name, now in _named(model, parameter).items() if now is None]:
                    model.set_params(**dict.fromkeys(unset, value))
            model, handling = _fit_estimator(model, data)
            return key | _score_estimator(model, data) | {"handling": handling}
    except Exception as error:
        error.add_note("While comparing {method!r} on {dataset!r}, seed {seed}.".format(**key))
        raise


def _fit_estimator(unfitted: Any, data: Split) -> tuple[Any, str]:
    """Fit on as many rows as the estimator takes; also return what the reader must know of that."""

    def fit(X: Any, y: np.ndarray) -> Any:
        model = clone(unfitted, safe=False)
        model.fit(X.copy(), y.copy())  # copies, since the other methods get the same split
        return model

    if isinstance(unfitted[-1] if isinstance(unfitted, Pipeline) else unfitted, MINUS_ONE_IS_BLANK):
        marked = np.nan_to_num(data.observed, nan=-1).astype(int)
        return fit(data.X, marked), "was given -1 for an unlabeled row"
    try:
        with np.errstate(invalid="ignore"):  # scikit-learn casts y to integers before refusing it
            model = fit(data.X, data.observed)
        if not pd.isna(getattr(model, "classes_", [])).any():  # else NaN became a third class
            return model, ""
    except Exception as error:
        # Only a complaint about NaN among the labels is a refusal; anything else is a fault.
        if not any(map(NAN_IN_LABELS.search, str(error).splitlines())):
            raise
    labeled = ~data.unlabeled
    model = fit(data.X[labeled], data.observed[labeled].astype(int))
    return model, "cannot take blanks, so it was fitted on the labeled rows alone"


def _score_estimator(model: Any, data: Split) -> dict[str, float]:
    """Score `predict` on the unlabeled rows, and the model's scores if it has any."""
    X, truth = data.X[data.unlabeled], data.truth[data.unlabeled]
    calls = np.asarray(model.predict(X))
    if calls.shape != truth.shape or not np.isin(calls, [1, 0, -1]).all():
        raise ValueError(f"predict must return 1 or 0 for each row, not {calls[:3].tolist()}.")
    row = dict.fromkeys(MEASURES, np.nan)
    if hasattr(model, "decision_function"):
        row = data.measures(np.ravel(model.decision_function(X)))
    elif hasattr(model, "predict_proba"):
        row = data.measures(np.reshape(model.predict_proba(X), (len(truth), -1))[:, -1])
    return row | {"accuracy": 100 * float(np.mean((calls == 1) == truth))}


def _named(model: Any, parameter: str) -> dict[str, Any]:
    """Return the estimator's parameters of that name, those of a pipeline's steps included."""
    parameters = model.get_params() if hasattr(model, "get_params") else {}
    return {name: v for name, v in parameters.items() if name.split("__")[-1] == parameter}


def _prior_notes(methods: Mapping[str, Any], known_prior: bool) -> list[str]:
    told, notes = [], []
    for name, method in methods.items():
        priors = _named(build_method(method) if isinstance(method, str) else method, "prior")
        told += [name] if known_prior and any(v is None for v in priors.values()) else []
        notes += [f"{name} keeps its own prior={v}." for v in priors.values() if v is not None]
    return [f"Told the true prior: {', '.join(told) or 'no method'}.", *notes]


def _read_methods(estimators: Any, rivals: Iterable[str]) -> dict[str, Any]:
    """Map each name to a user's estimator, or to the name of one of the book's methods."""
    if not isinstance(estimators, Mapping):
        estimators = {type(estimators).__name__: estimators}
    for name, model in estimators.items():
        if isinstance(model, type):
            raise TypeError(f"Pass an instance, {model.__name__}(), and not the class.")
        if not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise TypeError(
                f"estimators must map names to objects with fit and predict; {name!r} is "
                f"{model!r}. The book's methods go by name in rivals."
            )
        clone(model, safe=False)  # fails now if the constructor alters its arguments
    names = [rivals] if isinstance(rivals, str) else list(rivals)
    for name in names:
        build_method(name)
    methods = {str(name): model for name, model in estimators.items()} | {n: n for n in names}
    if len(methods) < len(estimators) + len(names):
        raise ValueError(f"Two methods have the same name: {[*estimators, *names]}.")
    if not methods:
        raise ValueError("There is nothing to compare: give estimators or rivals.")
    return methods


def _read_seeds(seeds: int | Iterable[int]) -> list[int]:
    given = range(int(seeds)) if isinstance(seeds, Integral) else seeds
    listed = list(given) if isinstance(given, Iterable) else []
    whole = all(isinstance(seed, Integral) and 0 <= int(seed) < 2**32 for seed in listed)
    if not whole or not 2 <= len(set(listed)) == len(listed):
        raise ValueError(f"seeds must give two or more different whole numbers, not {seeds!r}.")
    return [int(seed) for seed in listed]


def _read_datasets(datasets: Any, pos_label: Any, per_class: int) -> dict[str, Any]:
    """Map each name to the features, and to whether each row is positive."""
    if isinstance(datasets, str):
        datasets = [datasets]
    if isinstance(datasets, list | tuple) and all(isinstance(name, str) for name in datasets):
        datasets = {name: name for name in datasets}
    elif not isinstance(datasets, Mapping):
        datasets = {"data": datasets}
    if not datasets:
        raise ValueError("There is no data set to compare on.")
    own = [name for name, data in datasets.items() if not isinstance(data, str)]
    positive = pos_label if isinstance(pos_label, Mapping) else dict.fromkeys(own, pos_label)
    if strangers := [name for name in positive if name not in own]:
        raise ValueError(f"pos_label names {strangers}, but your own data sets are {own}.")
    sets = {}
    for name, data in datasets.items():
        try:
            X, truth = _read(data, positive.get(name)) if name in own else load_benchmark(data)
            if (smaller := min(truth.sum(), (~truth).sum())) <= per_class:
                raise ValueError(
                    f"its smaller class has {smaller} rows, so labeling {per_class} of each would "
                    "leave none to score. Lower per_class."
                )
        except ValueError as error:
            raise ValueError(f"Data set {name!r}: {error}") from error
        sets[str(name)] = X, truth
    return sets


def _read(data: Any, pos_label: Any) -> tuple[Any, np.ndarray]:
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise ValueError('give it as (X, y), as (DataFrame, "label column"), or by its name.')
    X, y = data
    if isinstance(y, str):
        if y not in getattr(X, "columns", ()):
            raise ValueError(f"it has no column {y!r}.")
        X, y = X.drop(columns=y), X[y]
    if isinstance(X, pd.DataFrame):
        if words := list(X.columns.difference(X.select_dtypes(["number", "bool"]).columns)):
            raise ValueError(f"the columns {words} are not numbers. Drop or encode them.")
        if gaps := list(X.columns[X.isna().any()]):
            raise ValueError(f"the columns {gaps} have missing values. Drop or fill them.")
        if isinstance(y, pd.Series) and y.name in X and np.array_equal(X[y.name], y):
            raise ValueError(f"the label {y.name!r} is among the features. Drop it from X.")
    numbers = check_array(X, dtype=np.float64, input_name="X")
    check_consistent_length(numbers, column := as_column(y))
    if blanks := is_blank(column).sum():
        raise ValueError(
            f"{blanks} rows have no label. A comparison hides labels itself, and needs every row's "
            "true class to score it. Drop those rows."
        )
    if (count := len(pd.unique(column))) != 2:
        raise ValueError(f"y has {count} classes, and a comparison needs two.")
    truth = read_labels(column, pos_label).observed > 0
    return X.astype(float) if isinstance(X, pd.DataFrame) else numbers, truth
