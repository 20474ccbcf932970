"""A study's one file, ``NAME.csv``: where it is, and how its trials are read and written."""

import csv
import inspect
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from filelock import FileLock

from liois.experiments.study import Study

# The runner's own columns. Any name with this prefix counts as one, as in earlier releases' files.
BOOKKEEPING = "trial_"
SECONDS, PEAK_MB, LIVE, ERROR = "trial_seconds", "trial_peak_mb", "trial_live", "trial_error"

#: The rows of each trial, by its `Study.identify`.
Trials = dict[tuple[str, ...], list[dict[str, Any]]]

_BOOK = Path(__file__).resolve().parents[2] / "book"
_IN_CHECKOUT = (_BOOK / "text").is_dir()
#: The book's results. Packaging copies them beside this module.
SHIPPED = _BOOK / "results" if _IN_CHECKOUT else Path(__file__).with_name("stored")


def file_to_write(name: str, folder: Path | str | None) -> Path:
    """Place a study in the folder given, or the book's in a checkout, or ``./liois-results``."""
    return Path(folder or (SHIPPED if _IN_CHECKOUT else "liois-results")) / f"{name}.csv"


def file_to_read(name: str, folder: Path | str | None) -> Path:
    """Find a study where it would be written, or else, with no folder given, among the book's."""
    own = file_to_write(name, folder)
    path = own if folder or own.exists() else SHIPPED / own.name
    if not path.exists():
        raise FileNotFoundError(f"No results at {path}. Run: liois reproduce {name}")
    return path


def read_trials(path: Path, study: Study) -> Trials:
    """Read the cells as text, so that writing them back changes none."""
    trials: Trials = {}
    if path.exists():
        with path.open(newline="", encoding="utf-8-sig") as file:
            reader = csv.DictReader(file)
            # A study may gain a key that its trial has a default for. Earlier rows leave it blank.
            parameters = inspect.signature(study.trial).parameters.values()
            optional = {each.name for each in parameters if each.default is not each.empty}
            if {*study.key_columns, ERROR} - optional - set(reader.fieldnames or ()):
                raise ValueError(
                    f"{path} does not have this experiment's columns. "
                    "Move it away or choose another folder."
                )
            for row in reader:
                trials.setdefault(study.identify(row), []).append(row)
    return trials


@contextmanager
def updating(path: Path, study: Study) -> Iterator[Trials]:
    """Yield the stored trials to be changed, and write them back.

    Another command may be filling another part of the study, so it waits meanwhile.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        trials = read_trials(path, study)
        yield trials
        _write_trials(path, study, trials)


def _write_trials(path: Path, study: Study, trials: Trials) -> None:
    """Replace the file in one step, so that being killed leaves the old one or the new."""
    # The study's own order makes the file independent of which worker finished first.
    ordered = dict.fromkeys([*study.planned, *trials])
    rows = [row for identity in ordered for row in trials.get(identity, [])]
    columns = dict.fromkeys([*study.key_columns, *(name for row in rows for name in row)])
    last = [SECONDS, PEAK_MB, LIVE, ERROR]
    text = io.StringIO()
    writer = csv.DictWriter(text, [c for c in columns if c not in last] + last, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    with atomic_save(str(path), part_file=f".{path.name}.{os.getpid()}", overwrite_part=True) as f:
        f.write(text.getvalue().encode())


def spell_live(values: list[float]) -> str:
    """Spell a live trial's continuous values for the one cell that holds them."""
    return " ".join(f"{value:.7g}" for value in values)
