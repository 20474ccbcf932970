"""Take in the files of answers that are dropped on the live page."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from werkzeug.datastructures import FileStorage

from liois.review.job_file import Job

# At four bytes a letter, this is within every file system's limit.
MAX_LETTERS = 60


def take_uploads(job: Job, uploads: Sequence[FileStorage]) -> int:
    """Count the new answers of these files, all of which are taken or none."""
    if not uploads:
        raise ValueError("no file arrived")
    with TemporaryDirectory() as temporary:
        # Files keep their names, for messages and for the log, and two may have the same.
        paths = [
            Path(temporary, str(number), file_name(upload.filename or ""))
            for number, upload in enumerate(uploads)
        ]
        for path, upload in zip(paths, uploads, strict=True):
            path.parent.mkdir()
            upload.save(path)
        try:
            return job.take_answers(paths)
        except ValueError as error:
            message = str(error)
            for path in paths:
                message = message.replace(f"{path.parent}{os.sep}", "")
            raise ValueError(f"{message}. No answer was taken") from error


def file_name(text: str) -> str:
    """Make a harmless name for a file, in any script.

    >>> file_name("../Иван П.csv"), file_name("..")
    ('Иван П.csv', 'file')
    """
    return re.sub(r"[^\w .()-]+", "_", text)[-MAX_LETTERS:].strip(" ._") or "file"
