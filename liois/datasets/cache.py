"""The cache folder, and checked downloads into it."""

import csv
import os
import tempfile
from importlib.resources import files
from pathlib import Path

PACKAGED = files("liois.datasets") / "files"
RETRIES = 2


class DataUnavailableError(OSError):
    """A data set is not in the cache, or is damaged there, and could not be downloaded."""


def read_registry(file: str, key: str = "name") -> dict[str, dict[str, str]]:
    """Read one of the package's lists of data sets, with each row under its `key`."""
    lines = (PACKAGED / file).read_text(encoding="utf-8").splitlines()
    return {row[key]: row for row in csv.DictReader(lines)}


#: The ``url`` and ``sha256`` of every downloadable file, by its name in the cache.
SOURCES = read_registry("sources.csv", "file")


def cache_folder() -> Path:
    """Return the folder that holds the downloaded data sets.

    It is the environment variable ``LIOIS_DATA`` if that is set, and otherwise a ``liois`` folder
    in the user's cache. It may be read-only if it holds the files needed.
    """
    import pooch  # imported late: only the sets that are not bundled need it

    return Path(os.environ.get("LIOIS_DATA") or pooch.os_cache("liois")).expanduser()


def prepare_to_write(folder: Path) -> None:
    """Create the folder and try writing to it, so that no download is started in vain."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(f"the cache folder cannot be written: {error.strerror}") from error


def unavailable(path: Path, origin: str, cause: Exception, remedy: str) -> DataUnavailableError:
    """Build the error that says which file is wanted, from where, and where to put it."""
    state = "is corrupt (wrong SHA-256)" if os.path.exists(path) else "is not in the cache"
    return DataUnavailableError(
        f"{path.name} {state} and could not be fetched from {origin} ({cause}). "
        f"{remedy} and save it as {path}, or set LIOIS_DATA to a folder that holds it."
    )


def fetch(file: str) -> Path:
    """Return the path of a verified copy of the file, downloading it if the cache has none."""
    import pooch

    path = cache_folder() / file
    url = SOURCES[file]["url"]
    sha256 = SOURCES[file]["sha256"]
    if path.is_file() and pooch.file_hash(path) == sha256:
        return path
    try:
        prepare_to_write(path.parent)
        mirror = pooch.Pooch(path.parent, "", {file: sha256}, {file: url}, retry_if_failed=RETRIES)
        mirror.fetch(file, progressbar=True)
    except (OSError, ValueError) as error:  # pooch reports a wrong hash as a ValueError
        raise unavailable(path, url, error, "Download it by other means") from error
    return path
