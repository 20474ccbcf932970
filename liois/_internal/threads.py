"""Hold the linear algebra to one thread during a fit."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_thread_pools = cache(ThreadpoolController)  # finding the libraries takes milliseconds
_limiting = threading.RLock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Run the BLAS on one thread, then restore the caller's setting.

    Our matrices are small, so more threads only spin. The setting belongs to the process, so
    among fits that overlap only the first touches it: a second would "restore" the first's limit.
    """
    with ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_thread_pools().select(user_api="blas").limit(limits=1))
        yield
