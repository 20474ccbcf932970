"""The page on which rows are read and answered: live, as a file, or inside a notebook.

``page.html`` and ``page.js`` hold what the live page and the file share. Each adds a template and
a script of its own, for where its answers go.
"""

from liois.review.report.page.documents import Page

__all__ = ["Page"]
