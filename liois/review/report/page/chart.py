"""The geometry of the chart of finds against checks."""

from dataclasses import dataclass
from itertools import accumulate, count

from liois.review.report.status import Yield

#: The plot's size in the units of the SVG, whose origin is at its lower left corner.
WIDTH, HEIGHT = 270, 120
MAX_STEPS = 4


@dataclass(frozen=True)
class Tick:
    """A number on an axis, and its place."""

    label: str
    at: float


@dataclass(frozen=True)
class Chart:
    """A line from the origin to the latest totals."""

    checks: int
    finds: int
    points: list[tuple[float, float]]
    across: list[Tick]
    up: list[Tick]
    width: int = WIDTH
    height: int = HEIGHT


def chart_of(rounds: list[Yield]) -> Chart:
    """Place a point at the end of each round.

    >>> chart_of([{"checks": 10, "finds": 4}, {"checks": 10, "finds": 0}]).points
    [(0.0, 0.0), (135.0, -120.0), (270.0, -120.0)]
    """
    checks = list(accumulate((each["checks"] for each in rounds), initial=0))
    finds = list(accumulate((each["finds"] for each in rounds), initial=0))
    across, up = _scale(checks[-1]), _scale(finds[-1])

    def x(number: int) -> float:
        return round(WIDTH * number / across[-1], 1)

    def y(number: int) -> float:
        return round(-HEIGHT * number / up[-1], 1)

    return Chart(
        checks=checks[-1],
        finds=finds[-1],
        points=[(x(n), y(k)) for n, k in zip(checks, finds, strict=True)],
        across=[Tick(f"{number:,}", x(number)) for number in across],
        up=[Tick(f"{number:,}", y(number)) for number in up],
    )


def _scale(most: int) -> range:
    """Return round numbers from 0 to at least ``most``.

    >>> list(_scale(130)), list(_scale(0))
    ([0, 50, 100, 150], [0, 1, 2, 3, 4])
    """
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * MAX_STEPS >= most)
    return range(0, max(most, MAX_STEPS) + step, step)
