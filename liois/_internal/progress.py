"""Show which step a long run is on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

QUIET_SECONDS, SECONDS_PER_TICK = 5.0, 1.0


@contextmanager
def steps(total: int, *, show: bool) -> Iterator[Callable[[str], None]]:
    """Yield a function that begins the next step, shown on standard error once a run is long."""
    bar = tqdm(
        total=total,
        bar_format="[{elapsed}] step {n} of {total}: {desc}",
        delay=QUIET_SECONDS,
        miniters=0,
        leave=False,
        disable=not show,
    )
    finished = threading.Event()

    def tick() -> None:
        # A fit cannot report on itself.
        while not finished.wait(SECONDS_PER_TICK):
            bar.update(0)

    def begin(description: str) -> None:
        bar.set_description_str(description, refresh=False)
        bar.update()

    clock = threading.Thread(target=tick, daemon=True)
    with bar:
        clock.start()
        try:
            yield begin
        finally:
            finished.set()
            clock.join()
