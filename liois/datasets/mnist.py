"""mnist7vs9, which has no mirror and is cut out of OpenML's copy of MNIST."""

import hashlib
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from liois.datasets.cache import cache_folder, prepare_to_write, unavailable

# The arrays are hashed, not the archive, whose bytes depend on the compressor.
SHA256 = "ff40667de171d164d7abe1f2519afc5a9996b655d74b1eb1b76665110266dbfe"

Digits = tuple[NDArray[np.uint8], NDArray[np.int8]]


def read_mnist(file: str) -> Digits:
    """Return the pixels and labels from the cache, building the file if it has no good copy."""
    path = cache_folder() / file
    with (
        suppress(OSError, ValueError, KeyError, EOFError, BadZipFile, zlib.error),
        path.open("rb") as stream,
    ):
        archive = np.load(stream)
        return _verified(archive["X"], archive["y"])
    try:
        return _build(path)
    except (OSError, ValueError) as error:
        remedy = "Copy it from the cache of a machine that can reach OpenML"
        raise unavailable(path, "OpenML's mnist_784, version 1", error, remedy) from error


def _build(path: Path) -> Digits:
    """Download MNIST, and cache its sevens and nines without the pixels that are always blank."""
    from sklearn.datasets import fetch_openml

    prepare_to_write(path.parent)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        # The default parser goes through pandas, and fails under pandas 3.
        how = {"as_frame": False, "parser": "liac-arff", "data_home": scratch}
        pixels, digits = fetch_openml("mnist_784", version=1, return_X_y=True, **how)
        wanted = np.isin(digits, ["7", "9"])
        pixels, digits = pixels[wanted], digits[wanted]
        X, y = _verified(pixels[:, pixels.any(axis=0)], np.where(digits == "7", 1, -1))
        # Renamed into place, so that a parallel reader never sees half a file.
        draft = Path(scratch, path.name)
        np.savez_compressed(draft, X=X, y=y)
        draft.replace(path)
    return X, y


def _verified(pixels: NDArray, labels: NDArray) -> Digits:
    X, y = pixels.astype(np.uint8), labels.astype(np.int8)
    if hashlib.sha256(X.tobytes() + y.tobytes()).hexdigest() != SHA256:
        raise ValueError("the images do not have the expected SHA-256")
    return X, y
