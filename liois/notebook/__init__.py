"""What the book's chapters share. Needs IPython."""

from liois.notebook.commands import shell, work_in_scratch_folder
from liois.notebook.text import glue, keeper, prose

__all__ = ["glue", "keeper", "prose", "shell", "work_in_scratch_folder"]
