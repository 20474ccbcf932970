"""A second process for the fits, since a thread's would hold up the server's answers."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

Result = TypeVar("Result")


class Worker:
    """Runs one call at a time. It is started again if it dies, and never outlives the server."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._start()

    def run(self, call: Callable[[], Result]) -> Result:
        """Return what a call returns in the other process, or raise what it raises."""
        with self._turn:
            if not self._process.is_alive():
                self._start()
            try:
                self._pipe.send(call)
                result, error = self._pipe.recv()
            except (EOFError, OSError):
                self.stop()
                raise RuntimeError("its process was ended, perhaps for lack of memory") from None
        if error:
            raise error
        return result

    def stop(self) -> None:
        """End the process at once. A job file is never left half changed."""
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        # A fork would copy the locks that the server's other threads hold.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process: BaseProcess = context.Process(target=_serve, args=[far_end], daemon=True)
        self._process.start()
        far_end.close()


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches this process too, and is for the server to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_server, daemon=True).start()
    while True:
        try:
            call = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send((call(), None))
        except Exception as error:
            pipe.send((None, error))


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
