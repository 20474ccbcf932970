"""Find the positives in a table that is labeled yes, no or nothing, and count those left.

Each part imports only from those before it: ``job`` (the record), ``inputs``, ``queue``,
``report``, and then `rank_table`, `Job` and the server, which put them to work.
"""

from liois.review.job_file import Job
from liois.review.rank import rank_table
from liois.review.ranking import Ranking

__all__ = ["Job", "Ranking", "rank_table"]
