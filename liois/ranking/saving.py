"""The files that a run writes: checked before the fit, and written all or not at all."""

from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from liois.ranking.inputs import LabeledRows
from liois.ranking.page import Page
from liois.tables.destinations import check_destinations, whole_or_nothing
from liois.tables.reading import Source, read_table
from liois.tables.table import Table
from liois.tables.writing import output_format, write_table

PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


@dataclass(frozen=True)
class Files:
    """The files asked for."""

    out: Path | None
    plot: Path | None
    report: Path | None

    def check(self, sources: list[Source | None]) -> None:
        """Refuse a name that cannot be written, or that would overwrite a source."""
        inputs = [Path(source) for source in sources if isinstance(source, str | PathLike)]
        check_destinations([path for path in (self.out, self.plot, self.report) if path], inputs)
        if self.out:
            output_format(self.out)
        if self.plot and self.plot.suffix.lower() not in PLOT_SUFFIXES:
            raise ValueError(f"the name of the plot must end in one of {', '.join(PLOT_SUFFIXES)}")
        if self.report and self.report.suffix.lower() not in (".html", ".htm"):
            raise ValueError("the name of the report must end in .html")

    def spare_checks(self, table: Table, verified: str) -> None:
        """Refuse to write the table over a file in which more checks have been entered."""
        if not (self.out and self.out.is_file()):
            return
        try:
            entered = _count_filled(read_table(self.out, [verified]), verified)
        except ValueError:  # whatever is there is no table of checks
            return
        if entered > _count_filled(table, verified):
            raise ValueError(
                f"{self.out} holds checks in {verified!r} that {table.name} lacks, and they would "
                f"be lost; to use them, rank {self.out} and give --out a new name"
            )

    def write(
        self, table: Table, added: pd.DataFrame, rows: LabeledRows, held_out: np.ndarray, page: Page
    ) -> dict[str, str]:
        """Write the table with its added columns, the plot and the page; say what each holds."""
        written = {}
        with ExitStack() as stack:
            if self.out:
                file = stack.enter_context(whole_or_nothing(self.out))
                write_table(file, output_format(self.out), table, added)
                written[str(self.out)] = f"the rows of {table.name} with {', '.join(added)}"
            if self.plot:
                # Matplotlib is slow to load, and most runs draw nothing.
                from liois.ranking.plot import save_plot

                file = stack.enter_context(whole_or_nothing(self.plot))
                save_plot(file, self.plot.suffix[1:].lower(), held_out, rows.labels.rows)
                written[str(self.plot)] = f"the probabilities in {rows.table.name} by kind of row"
            if self.report:
                file = stack.enter_context(whole_or_nothing(self.report))
                file.write(page.html().encode(errors="replace"))
                written[str(self.report)] = "the findings, as a page to pass on"
        return written


def _count_filled(table: Table, name: str) -> int:
    return sum(int(table.filled(column).sum()) for column in table.matches(name))
