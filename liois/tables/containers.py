"""Take a table's bytes out of a file, a pipe, a gzip or a zip, within the limits."""

import gzip
import re
import zlib
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from liois.tables.limits import check_size
from liois.tables.spelling import list_names

GZIP, ZIP, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"PAR1\x15"
WORKBOOK, CHUNK = "xl/workbook.xml", 1 << 22
# Comments, and lines that are no rows of cells.
_PREAMBLE = rb"(?>%.*\n|[^\n,;\t]*\n)*? *"
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook",
    rb"%PDF-": "a PDF document",
    rb"BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar": "another archive",
    rb"ARROW1|SQLite format|\x89HDF|\x93NUMPY|\x80[\x02-\x05]|RDX|<stata": "a binary data file",
    rb"(?i)%b@relation\s" % _PREAMBLE: "an ARFF file",
    rb"%b(TY  |PMID)- " % _PREAMBLE: "a RIS or MEDLINE export",
    rb"FN [^\n]*\nVR 1\.0": "not a table, but a Web of Science export in plain text",
    rb"%0 [A-Z][A-Za-z ]+\r?\n%": "not a table, but an EndNote export",
    rb"%b@\w+\s*\{" % _PREAMBLE: "a BibTeX export",
    rb'\s*(\[\s*[\[{]|\{\s*")': "JSON",
    rb"(?i)\s*<(\?xml|!doctype|html|table)": "HTML or XML",
}


def unpack(name: str, file: IO[bytes]) -> bytes:
    """Return text, a workbook or Parquet, and name any other format."""
    data = _whole(name, file)
    try:
        archive = ZipFile(BytesIO(data)) if data.startswith(ZIP) else None
        if data.startswith(GZIP):
            data = _whole(name, gzip.GzipFile(fileobj=BytesIO(data)), len(data))
        elif archive and WORKBOOK not in archive.namelist():
            # Folders end in a slash, and macOS adds hidden files.
            members = [path for path in archive.namelist() if not re.search(r"/$|(^|/)\.", path)]
            if len(members) != 1:
                raise ValueError(
                    f"{name} is neither an xlsx workbook nor a zip of one table: "
                    f"it holds {list_names(members) or 'nothing'}"
                )
            data = _whole(name, archive.open(members[0]), len(data))
    except (BadZipFile, gzip.BadGzipFile, EOFError, RuntimeError, zlib.error) as error:
        raise ValueError(f"{name} is damaged, cut short or locked ({error})") from error
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data[:100_000].removeprefix(BOM_UTF8)):
            raise ValueError(f"{name} is {kind}; save the table as CSV, xlsx or Parquet")
    return data


def _whole(name: str, file: Any, packed: int = 0) -> bytes:
    """Read a file, measuring it first if it can be read twice."""
    if not file.seekable():
        return b"".join(_measured(name, file, packed))
    deque(_measured(name, file, packed), maxlen=0)
    file.seek(0)
    return file.read()


def _measured(name: str, file: IO[bytes], packed: int) -> Iterator[bytes]:
    size = lines = separators = 0
    while chunk := file.read(CHUNK):
        size += len(chunk)
        lines += chunk.count(b"\n") or chunk.count(b"\r")
        separators += max(map(chunk.count, b",;\t|"))
        check_size(name, size=size, packed=packed, rows=lines - 1, cells=separators)
        yield chunk
