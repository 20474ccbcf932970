"""What the book's chapters share. Needs IPython."""

from liois.notebook.commands import shell
from liois.notebook.text import glue, keeper, prose

__all__ = ["glue", "keeper", "prose", "shell"]
