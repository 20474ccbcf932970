"""The files that a run writes: checked before the fit, and written all or not at all."""

from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

from liois.ranking.output import named_for
from liois.ranking.page import Page
from liois.tables.destinations import check_destinations, whole_or_nothing
from liois.tables.reading import Source
from liois.tables.writing import output_format, write_table

OUTPUTS = ("out", "plot", "report")
PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def destinations(options: dict[str, Any], sources: Sequence[Source | None]) -> dict[str, Path]:
    """Return the files to write, unless one cannot be written or would overwrite a source."""
    files = {name: Path(options[name]) for name in OUTPUTS if options[name] is not None}
    inputs = [Path(source) for source in sources if isinstance(source, str | PathLike)]
    check_destinations(list(files.values()), inputs)
    if "out" in files:
        output_format(files["out"])
    for name, suffixes in {"plot": PLOT_SUFFIXES, "report": (".html", ".htm")}.items():
        if name in files and files[name].suffix.lower() not in suffixes:
            raise ValueError(f"the name of the {name} must end in {' or '.join(suffixes)}")
    return files


def write_files(files: dict[str, Path], page: Page) -> None:
    """Write those of the table, the plot and the page that have a file."""
    with ExitStack() as stack:
        for name, path in files.items():
            file = stack.enter_context(whole_or_nothing(path))
            if name == "out":
                rows, results = page.scores.scored or (page.scores.job.rows, page.scores.results)
                write_table(file, output_format(path), rows.table, named_for(rows.table, results))
            elif name == "report":
                file.write(page.html().encode(errors="replace"))
            else:
                # Matplotlib is slow to load, and most runs draw nothing.
                from liois.ranking.plot import save_plot

                save_plot(file, path.suffix[1:].lower(), page.scores)
