"""Numbers printed by Zhang, Zhao, Jiang and Zhou (KDD 2019), for comparison only.

Nothing here was computed by this project, and nothing here reaches a fit.
"""

from importlib.resources import files

import pandas as pd
from scipy import stats

#: Table 1, as (rows, features).
TABLE1 = {
    "house": (232, 16),
    "ionosphere": (351, 33),
    "clean1": (476, 166),
    "wdbc": (569, 14),
    "isolet": (600, 51),
    "breastw": (683, 9),
    "australian": (690, 42),
    "diabetes": (768, 8),
    "german": (1000, 59),
    "letter7vs9": (1528, 16),
    "a5a": (6414, 122),
    "mnist7vs9": (14251, 600),
}

#: The columns of Table 2, in the paper's order.
TABLE2_METHODS = ["LIBSVM", "IW", "S4VM", "LSSC", "ROSSEL", "SIIS", "PUIW", "LIoIS"]
TABLE2_RIVALS = TABLE2_METHODS[:-1]

#: The last row of Table 2: the wins, ties and losses of LIoIS against each method.
TABLE2_RECORD = {
    "LIBSVM": (11, 1, 0),
    "IW": (10, 1, 1),
    "S4VM": (12, 0, 0),
    "LSSC": (10, 1, 1),
    "ROSSEL": (9, 2, 1),
    "SIIS": (9, 1, 2),
    "PUIW": (8, 3, 1),
}

#: What Figures 2 and 3 show. The paper prints no values for them.
FIGURE2_SETS = ["diabetes", "clean1", "australian", "house", "isolet", "mnist7vs9"]
FIGURE2_METHODS = ["PU (negatives dropped)", "PU (negatives unlabeled)", "PNU", "S4VM", "LIoIS"]
FIGURE3_SETS = ["isolet", "letter7vs9"]
FIGURE3_METHODS = ["LIoIS", "PUIW", "IW"]
FIGURE3_RATES = [step / 50 for step in range(1, 11)]


def table2() -> pd.DataFrame:
    """Return the cells of the paper's Table 2. SIIS has none for mnist7vs9.

    The columns are ``dataset``, ``method``, the ``mean`` accuracy in per cent, its ``deviation``,
    and whether the cell is ``marked`` as significantly worse than LIoIS.

    >>> print(round(table2().query("method == 'LIoIS'")["mean"].mean(), 1))
    89.7
    """
    with files(__package__).joinpath("paper_table2.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)


def agreement(trials: pd.Series, method: str = "LIoIS") -> pd.Series:
    """Say for each cell of a printed column whether Welch's test at 5% cannot tell it from ours.

    ``trials`` holds our accuracies in per cent, indexed by data set and seed.
    """
    printed = table2().set_index(["method", "dataset"]).loc[method, ["mean", "deviation"]]
    ours = trials.groupby(level="dataset").agg(["mean", "std", "count"]).loc[printed.index]
    test = stats.ttest_ind_from_stats(*ours.values.T, *printed.values.T, 10, equal_var=False)
    return pd.Series(test.pvalue >= 0.05, printed.index)
