"""Refit the model in the background as answers come in."""

import threading
from functools import cache, partial
from pathlib import Path

import numpy as np

from liois._internal.threads import one_blas_thread
from liois.review.job_file import Job
from liois.review.server.worker import Worker

#: So many new answers start a refit, once the one before has ended.
REFIT_AFTER = 5

# The worker keeps the job open, so that each fit reads only what is new.
_open = cache(Job.open)


class Refitter:
    """Keeps the queue's order up to date, and what only the latest fit knows."""

    def __init__(self, job: Job, worker: Worker) -> None:
        self._job, self._worker = job, worker
        self._wanted = threading.Event()
        self._stopped = False
        self._answers_seen = 0
        #: The yeses that the latest fit doubts most, under ``--doubt-yes``.
        self.doubted = np.zeros(0, int)
        #: Why the latest refit failed, if it did.
        self.failure = ""
        self.is_fitting = False

    def start(self) -> None:
        """Begin with a fit. Only a job that has no order yet is waited for."""
        with self._job.database.reading() as now:
            has_order = bool(now.report)
        if has_order:
            self.ask()
        else:
            self._refit()
        threading.Thread(target=self._keep_up, daemon=True).start()

    def stop(self) -> None:
        """Start no more fits."""
        self._stopped = True
        self._wanted.set()

    def ask(self) -> None:
        """Refit as soon as the worker is free."""
        self._wanted.set()

    def ask_if_behind(self) -> None:
        """Refit if enough answers have come, from this server or from anywhere else."""
        if self._answers() >= self._answers_seen + REFIT_AFTER:
            self.ask()

    def _keep_up(self) -> None:
        while self._wanted.wait() and not self._stopped:
            try:
                self._refit()
                self.failure = ""
            except Exception as error:
                self.failure = (
                    f"The model could not be refitted: {str(error) or type(error).__name__}. "
                    "Your answers are stored, and the queue goes on in its last order."
                )

    def _refit(self) -> None:
        self._wanted.clear()
        self._answers_seen = self._answers()
        self.is_fitting = True
        try:
            self.doubted = self._worker.run(partial(_refit, self._job.path))
        finally:
            self.is_fitting = False

    def _answers(self) -> int:
        with self._job.database.reading() as now:
            return len(now.record.log)


def _refit(path: Path) -> np.ndarray:
    with one_blas_thread():
        return _open(path).refit().lists.get("doubted", np.zeros(0, int))
