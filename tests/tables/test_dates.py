import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from liois.tables.kinds import OPEN_ORDER, type_columns
from liois.tables.spelling import TEXT

TIMES = pd.date_range("2021-03-09 16:05", periods=60, freq="9D", unit="us")


def read(cells, like=()):
    return type_columns(["x"], [np.array(list(cells), TEXT)], like=like)[0]


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%d/%m/%y", "%m/%d/%Y", "%d.%m.%y", "%d/%b/%Y", "%d-%b-%y", "%B %d, %Y"),
        *("%d/%b/%Y %I:%M %p", "%d/%b/%y %I:%M%p", "%Y-%m-%d %H:%M EST", "%Y-%m-%dT%H:%M:%S.%fZ"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%d/%b/%Y:%H:%M:%S +0000", "%Y年%m月%d日", "%d %B %Y"),
    ],
)
def test_what_strftime_wrote_is_read_back(form):
    assert_array_equal(
        read(TIMES.strftime(form)).values, TIMES if ":" in form else TIMES.normalize()
    )


@pytest.mark.parametrize(
    "years", [(1975, 1977), range(1931, 2007, 3), range(2019, 2031), (1999, 2001)]
)
def test_years_of_two_digits_stay_in_order(years):
    days = pd.to_datetime([f"{year}-03-{13 + year % 2}" for year in years]).repeat(2)
    days += pd.to_timedelta(np.arange(len(days)) % 2 * 5, "D")
    cells = (
        [*days.strftime("%d/%m/%y"), "31/03/75"] if years[0] == 2019 else days.strftime("%d/%m/%y")
    )
    assert_array_equal(read(cells).values[: len(days)], days)


@pytest.mark.parametrize(
    "cells",
    [TIMES.strftime("%y-%m-%d"), ["01/02/2024", "03/04/2024"], ["13/01/2024", "01/13/2024"]],
)
def test_an_open_order_is_not_guessed(cells):
    assert read(cells).doubt == OPEN_ORDER


def test_a_year_that_can_be_no_day_comes_first():
    assert read(["75-03-13", "77-03-14"]).values[0] == np.datetime64("1975-03-13")


def test_one_row_alone_is_read_as_its_column_was():
    first = read(["13/03/45", "14/03/60", "15/03/99"])
    assert read(["01/02/45"], [first]).values[0] == np.datetime64("1945-02-01")


@pytest.mark.parametrize(
    "cells", [["20-45-77", "40-47-84"], ["1.2.3", "1.4.0"], ["1 2 34", "5 6 78"], ["31.02.2024"]]
)
def test_codes_are_not_dates(cells):
    assert (read(cells).kind, read(cells).doubt) == ("categories", "")
