"""Run the server, with its worker, on a port that only this machine can reach."""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from waitress import create_server

from liois.review.job_file import Job
from liois.review.server.app import make_app
from liois.review.server.guard import Guard
from liois.review.server.refitting import Refitter
from liois.review.server.worker import Worker

LOOPBACK = "127.0.0.1"
# A download may wait for a fit, and must leave threads for the answers.
THREADS = 8


@dataclass(frozen=True)
class Server:
    """A server that is ready."""

    address: str
    launch_address: str
    """Leads to ``address``, once."""
    run: Callable[[], None]
    """Answers requests until Ctrl-C."""


def listen(port: int = 0) -> socket.socket:
    """Take a port, or with 0 any that is free."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        why = os.strerror(error.errno or 0).lower()
        raise ValueError(
            f"cannot listen on port {port} ({why}); name another with --port, or leave that out"
        ) from None


@contextmanager
def serving(job: Job, listener: socket.socket, name: str) -> Iterator[Server]:
    """Yield a server for the job, once that has an order to serve."""
    # It would report each request that waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with ExitStack() as stack:
        worker = Worker()
        stack.callback(worker.stop)
        refitter = Refitter(job, worker)
        stack.callback(refitter.stop)
        job.rows()  # so that the first request need not wait for them
        refitter.start()

        app, guard = make_app(job, worker, refitter, name), Guard()
        guard.protect(app)
        server = create_server(app, sockets=[listener], threads=THREADS)
        stack.callback(server.close)
        root = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        yield Server(f"{root}?token={guard.token}", f"{root}?ticket={guard.ticket}", server.run)
