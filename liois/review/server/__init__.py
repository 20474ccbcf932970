"""``liois review``: a job's page, live, for the browsers of this machine alone."""

from liois.review.server.opening import open_job
from liois.review.server.serving import listen, serving

__all__ = ["listen", "open_job", "serving"]
