"""Run the trials of a study in parallel and store each as it finishes."""

import sys
import time
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend
from tqdm import tqdm

from liois.experiments import store
from liois.experiments.study import Row, Study, as_text, get_study

# A trial's key, and its rows as the file spells them.
Attempt = tuple[Row, list[dict[str, str]]]


@dataclass(frozen=True)
class Report:
    """What a call of `run_study` did."""

    path: Path  #: The results file.
    ran: int  #: Trials run by this call, failed ones included.
    kept: int  #: Selected trials that were already stored.
    failures: list[tuple[Row, str]]  #: The key and the error of each trial that failed.


def run_study(
    name: str,
    *,
    study: Study | None = None,
    keys: Sequence[Row] | None = None,
    folder: Path | str | None = None,
    jobs: int = 1,
    redo: bool = False,
    progress: bool = True,
    prune: bool = False,
) -> Report:
    """Run the trials of a study that are missing or failed, and write ``NAME.csv``.

    Trials go through the active joblib backend, so inside ``joblib.parallel_config("dask")`` they
    run on a cluster. Only the calling process writes files.

    Parameters
    ----------
    name : str
        The study's name, and the stem of its file.
    study : Study, optional
        A study of your own. By default, the one called `name`.
    keys : sequence of dict, optional
        The trials to consider, from `Study.select`. By default, all.
    folder : path, optional
        Where to write. By default ``book/results`` in a checkout, else ``liois-results``.
    jobs : int, default=1
        Trials to run at once; -1 uses every core.
    redo : bool, default=False
        Forget the stored rows of these trials first. With no `keys`, forget every row.
    progress : bool, default=True
        Show a progress bar, with the count of failures.
    prune : bool, default=False
        Forget the stored trials that the study no longer plans.

    Returns
    -------
    Report
        The counts and the failures.
    """
    study = study or get_study(name)
    path = store.file_to_write(name, folder)
    selected = {study.identify(key): key for key in (study.keys if keys is None else keys)}
    stored = store.read_trials(path, study)
    forgotten: set[tuple[str, ...]] = set()
    if redo:
        forgotten |= stored.keys() if keys is None else stored.keys() & selected.keys()
    if prune:
        forgotten |= stored.keys() - study.planned
    if forgotten:
        with store.updating(path, study) as trials:
            for identity in forgotten:
                trials.pop(identity, None)
    done = {identity for identity, rows in stored.items() if not rows[0][store.ERROR]} - forgotten
    pending = [key for identity, key in selected.items() if identity not in done]

    failures = []
    bar = tqdm(total=len(pending), desc=name, unit="trial", disable=not (progress and pending))
    with bar, closing(_attempts(study, pending, jobs)) as attempts:
        for key, rows in attempts:
            with store.updating(path, study) as trials:
                trials[study.identify(key)] = rows
            if error := rows[0][store.ERROR]:
                failures.append((key, error))
                bar.set_postfix(failed=len(failures))
            bar.update()
    return Report(path, len(pending), len(selected) - len(pending), failures)


def _attempts(study: Study, keys: list[Row], jobs: int) -> Generator[Attempt, None, None]:
    """Yield the trials as they finish."""
    # Without its keys a study is small enough to send along with every trial.
    singles = [replace(study, keys=[key], live=[key] if key in study.live else []) for key in keys]
    backend, _ = get_active_backend()
    if study.alone:
        yield from map(_attempt, singles)
    elif client := getattr(backend, "client", None):
        # Dask is asked directly, because joblib waits forever for a task that killed its workers.
        from distributed import KilledWorker, as_completed

        futures = client.map(_attempt, singles, pure=False)
        try:
            yield from (future.result() for future in as_completed(futures))
        except KilledWorker as error:
            raise BrokenExecutor(str(error)) from error
        finally:
            client.cancel(futures)
    elif not backend.supports_return_generator:
        # This backend returns nothing until all is done, so it gets one trial a worker at a time.
        workers = effective_n_jobs(jobs)
        with Parallel(jobs) as parallel:
            for start in range(0, len(singles), workers):
                yield from parallel(map(delayed(_attempt), singles[start : start + workers]))
    else:
        # One trial per batch: a batch would keep finished trials from being saved.
        parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
        yield from parallel(map(delayed(_attempt), singles))


def _attempt(single: Study) -> Attempt:
    """Run the only trial of a study, turning an exception into a row."""
    (key,) = single.keys
    error, start = "", time.process_time()
    try:
        rows, values = single.measure(key)
    except Exception as exception:
        rows, values, error = [dict(key)], [], f"{type(exception).__name__}: {exception}"
    facts = {
        store.SECONDS: round(time.process_time() - start, 3),
        store.PEAK_MB: _peak_megabytes(),
        store.ERROR: " ".join(error.split()),
    }
    if single.live:
        rows[0][store.LIVE] = store.spell_live(values)
    return key, [{name: as_text(cell) for name, cell in (row | facts).items()} for row in rows]


def _peak_megabytes() -> int | None:
    """Return the most memory this process has held so far, earlier trials included."""
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / (2**20 if sys.platform == "darwin" else 2**10))
