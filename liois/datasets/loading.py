"""One function that loads every real data set, whatever its format."""

from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.io import loadmat
from sklearn.datasets import load_svmlight_file
from sklearn.utils import Bunch

from liois.datasets.bugs import read_bug_table
from liois.datasets.cache import PACKAGED, fetch
from liois.datasets.catalogue import CATALOGUE
from liois.datasets.mnist import read_mnist


def load(name: str, *, return_X_y: bool = False) -> Any:
    """Load a real data set with its true labels.

    Nine sets ship with the package. The others are downloaded once into :func:`cache_folder` and
    checked by SHA-256 whenever they are read.

    Parameters
    ----------
    name : str
        One of ``BENCHMARKS``, one of ``BUG_SETS``, or ``"kc1"``.
    return_X_y : bool, default=False
        Return only the features and the labels.

    Returns
    -------
    sklearn.utils.Bunch or tuple of ndarray
        ``data`` (raw features), ``target`` (+1 or -1), ``feature_names``, ``name``, ``positive``
        (what +1 means), ``origin`` and ``credit``. A bug set also has ``row_names``, ``paths`` (the
        file that holds each row) and ``bugs`` (their number). With ``return_X_y``, the pair
        ``(data, target)``. Several sets are sorted by label.

    Raises
    ------
    DataUnavailableError
        If the set is neither cached nor downloadable.

    Examples
    --------
    >>> X, y = load("wdbc", return_X_y=True)
    >>> X.shape, int((y == 1).sum())
    ((569, 14), 357)
    >>> load("wdbc").positive
    'benign'
    """
    if name not in CATALOGUE:
        raise ValueError(f"Unknown data set {name!r}; choose from {', '.join(CATALOGUE)}.")
    entry = CATALOGUE[name]
    dataset = _READERS[PurePath(entry.file).suffix](entry.file)
    if return_X_y:
        return dataset.data, dataset.target
    dataset.update(name=name, positive=entry.positive, origin=entry.origin, credit=entry.credit)
    return dataset


def _dataset(X: NDArray, y: NDArray, feature_names: list[str] | None = None) -> Bunch:
    return Bunch(
        data=np.array(X, dtype=np.float64, order="C"),
        target=np.array(y, dtype=np.int64).ravel(),
        feature_names=feature_names or [f"x{i + 1}" for i in range(X.shape[1])],
    )


def _read_bundled(file: str) -> Bunch:
    with (PACKAGED / file).open("rb") as stream:
        table = pd.read_csv(stream, compression="gzip")
    labels = table.pop("label")
    return _dataset(table.to_numpy(), labels.to_numpy(), list(table.columns))


def _read_matlab(file: str) -> Bunch:
    contents = loadmat(fetch(file))
    return _dataset(contents["data"], contents["target"])


def _read_libsvm(file: str) -> Bunch:
    X, y = load_svmlight_file(fetch(file))
    return _dataset(X.toarray(), y)


_READERS = {
    ".gz": _read_bundled,
    ".mat": _read_matlab,
    ".train": _read_libsvm,
    ".npz": lambda file: _dataset(*read_mnist(file)),
    ".csv": read_bug_table,
}
