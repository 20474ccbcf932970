"""The files that a run writes: checked before the fit, and written all or not at all."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from liois.ranking.output import named_for
from liois.ranking.page import Page
from liois.tables.destinations import check_destinations, whole_or_nothing
from liois.tables.reading import Source
from liois.tables.table import Table
from liois.tables.writing import output_format, write_table

PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


@dataclass(frozen=True)
class Files:
    """The files asked for."""

    out: Path | None
    plot: Path | None
    report: Path | None

    def check(self, sources: Sequence[Source | None]) -> None:
        """Refuse a name that cannot be written, or that would overwrite a source."""
        inputs = [Path(source) for source in sources if isinstance(source, str | PathLike)]
        check_destinations([path for path in (self.out, self.plot, self.report) if path], inputs)
        if self.out:
            output_format(self.out)
        if self.plot and self.plot.suffix.lower() not in PLOT_SUFFIXES:
            raise ValueError(f"the name of the plot must end in one of {', '.join(PLOT_SUFFIXES)}")
        if self.report and self.report.suffix.lower() not in (".html", ".htm"):
            raise ValueError("the name of the report must end in .html")

    def write(
        self, table: Table, results: pd.DataFrame, scores: dict[str, np.ndarray], page: Page
    ) -> dict[str, str]:
        """Write the table, a plot of each kind of row's scores and the page; say what each is."""
        written = {}
        with ExitStack() as stack:
            if self.out:
                file = stack.enter_context(whole_or_nothing(self.out))
                write_table(file, output_format(self.out), table, named_for(table, results))
                written[str(self.out)] = "the ranked rows"
            if self.plot:
                # Matplotlib is slow to load, and most runs draw nothing.
                from liois.ranking.plot import save_plot

                file = stack.enter_context(whole_or_nothing(self.plot))
                save_plot(file, self.plot.suffix[1:].lower(), scores)
                written[str(self.plot)] = "the scores by kind of row"
            if self.report:
                file = stack.enter_context(whole_or_nothing(self.report))
                file.write(page.html().encode(errors="replace"))
                written[str(self.report)] = "the page"
        return written
