"""Read stored results, and check them against today's code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from liois.experiments import store
from liois.experiments.study import Row, Study, get_study

#: How far a continuous value may move: five times the most seen between processors.
TIGHT: dict[str, Any] = {"rtol": 5e-4, "atol": 1e-6}


def load_results(
    name: str, folder: Path | str | None = None, *, bookkeeping: bool = False
) -> pd.DataFrame:
    """Read the stored rows of a study.

    Parameters
    ----------
    name : str
        The study's name.
    folder : path, optional
        Where ``liois reproduce`` wrote it. By default the command's own default folder if it
        holds the study, and otherwise the book's results, which come with the package.
    bookkeeping : bool, default=False
        Keep the runner's ``trial_*`` columns: CPU seconds, the worker's peak memory, the live
        check's values and the error. Without them a failed trial raises an error, because a mean
        would skip its blank row unnoticed.

    Returns
    -------
    DataFrame
        The key columns, then the measured ones.
    """
    # "NA" and "None" are legitimate names; only an empty cell is missing.
    rows = pd.read_csv(store.file_to_read(name, folder), keep_default_na=False, na_values=[""])
    if bookkeeping:
        return rows
    errors = rows[store.ERROR].dropna()
    if len(errors):
        raise RuntimeError(
            f"{len(errors)} trial(s) of {name} failed, the first with {errors.iloc[0]!r}. "
            f"Retry them with `liois reproduce {name}`, or inspect them with bookkeeping=True."
        )
    return rows.loc[:, ~rows.columns.str.startswith(store.BOOKKEEPING)]


def check_live(
    name: str,
    tolerance: Mapping[str, float],
    *,
    study: Study | None = None,
    folder: Path | str | None = None,
    **wanted: Any,
) -> pd.DataFrame:
    """Rerun some trials now, and fail unless they agree with the stored rows.

    A count such as an accuracy hides a small change of the scores. So the study's live trials
    that match `wanted`, whatever its data set and seed, are rerun too, and their continuous values
    must agree with the stored ones to one part in 2,000. See `Study`.

    Parameters
    ----------
    name : str
        The study's name.
    tolerance : dict
        The columns to compare, each with the largest absolute difference allowed.
    study : Study, optional
        A study of your own. By default, the one called `name`.
    folder : path, optional
        Where the results are stored.
    **wanted : object
        A value, or a list of values, for any key column, as in ``dataset="house", seed=0``.

    Returns
    -------
    DataFrame
        The live rows.

    Raises
    ------
    AssertionError
        If a trial is not stored, or differs by more than the tolerance.
    """
    study = study or get_study(name)
    keys = study.select(**wanted)
    if not keys or not tolerance:
        raise ValueError(f"Nothing to compare: {len(keys)} trials, {len(tolerance)} columns.")
    stored = store.read_trials(store.file_to_read(name, folder), study)
    live = [key for key in study.live if stored.get(study.identify(key), [{}])[0].get(store.LIVE)]
    alike = {column: wanted[column] for column in wanted.keys() - {"dataset", "seed"}}
    tight = (live and replace(study, keys=live).select(**alike)) or live[:1]

    rows, problems = [], []
    for key in [*keys, *(key for key in tight if key not in keys)]:
        (now, values), before = study.measure(key), stored.get(study.identify(key), [])
        if key in keys:
            rows += now
            problems += _differences(key, now, before, tolerance)
        if key in tight:
            expected = [float(value) for value in before[0][store.LIVE].split()]
            if len(values) != len(expected) or not np.allclose(values, expected, **TIGHT):
                problems.append(f"{key}: the continuous values are {values}, stored {expected}")
    _raise_if_outdated(name, problems)
    return pd.DataFrame(rows)


def store_live(
    name: str,
    *,
    study: Study | None = None,
    keys: Sequence[Row] | None = None,
    folder: Path | str | None = None,
) -> int:
    """Store the continuous values of a study's live trials again, and return how many ran.

    The rows are left alone. A trial that no longer gives its stored row raises an AssertionError,
    since its values would vouch for outdated rows. The arguments are those of `run_study`.
    """
    study = study or get_study(name)
    path = store.file_to_write(name, folder)
    stored, problems = store.read_trials(path, study), []
    chosen = [key for key in study.live if keys is None or key in keys]
    for key in chosen:
        (now, values), before = study.measure(key), stored.get(study.identify(key), [])
        tolerance = {column: 1e-4 * max(1, abs(v)) for column, v in study.numbers(now[0]).items()}
        if found := _differences(key, now, before, tolerance):
            problems += found
        else:
            with store.updating(path, study) as trials:
                trials[study.identify(key)][0][store.LIVE] = store.spell_live(values)
    _raise_if_outdated(name, problems)
    return len(chosen)


def _differences(
    key: Row, now: Sequence[Row], before: Sequence[Row], tolerance: Mapping[str, float]
) -> list[str]:
    if len(before) != len(now):
        return [f"{key}: {len(now)} live row(s), {len(before)} stored"]
    if error := before[0][store.ERROR]:
        return [f"{key}: the stored trial failed with {error}"]
    problems = []
    for column, allowed in tolerance.items():
        new = np.array([row.get(column) for row in now], float)
        old = np.array([row[column] or "nan" for row in before], float)
        if not np.allclose(new, old, rtol=0, atol=allowed, equal_nan=True):
            problems.append(f"{key}: {column} is {new}, stored {old}, tolerance {allowed}")
    return problems


def _raise_if_outdated(name: str, problems: list[str]) -> None:
    if problems:
        raise AssertionError(
            f"The stored rows of {name} are not what the code gives now "
            f"(`liois reproduce {name} --redo` refreshes them):\n" + "\n".join(problems)
        )
