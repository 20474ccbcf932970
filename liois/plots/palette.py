"""Fixed colours, taken from the colour-blind-safe schemes of Okabe and Ito and of Paul Tol.

No scheme separates two dozen colours for every reader. Methods that usually share a figure are
far apart in hue or lightness; with more than about six, vary the marker or label the lines too.
"""

ROLES = {
    "positive": "#0072B2",
    "negative": "#E69F00",
    "flipped": "#882255",
    "unlabeled": "#BBBBBB",
    "truth": "#000000",
    "paper": "#555555",
}

METHODS = {
    "LIoIS": "#D55E00",
    "LIoIS as printed": "#7A2E00",
    "Auto": "#0072B2",
    # The paper's comparison methods
    "LIBSVM": "#999933",
    "IW": "#56B4E9",
    "eIW": "#6699CC",
    "S4VM": "#DDCC77",
    "LSSC": "#44AA99",
    "ROSSEL": "#CC6677",
    "SIIS": "#AA4499",
    "PUIW": "#332288",
    "PNU": "#009E73",
    "PU (negatives dropped)": "#88CCEE",
    "PU (negatives unlabeled)": "#882255",
    "Ramp SVM": "#CC79A7",
    # The journal version's two
    "LIISP(cp)": "#CC3311",
    "UUIW": "#004488",
    # What a practitioner would try first
    "Default SVM": "#888888",
    "SVM + prior": "#E69F00",
    "Weighted SVM": "#997700",
    "Random forest": "#117733",
    "Logistic regression": "#77AADD",
    "Size": "#663333",
    # Other libraries for weak labels
    "PU bagging": "#BBCC33",
    "cleanlab": "#FFAABB",
    "Self-training": "#225555",
    "Label spreading": "#EE8866",
    # The ceiling and the floor
    "SVM on clean labels": "#000000",
    "Chance": "#BBBBBB",
}


def colour(name: str) -> str:
    """Return the colour that a method or a kind of row has in every figure.

    ``name`` is a method's name in the stored results, or ``"positive"``, ``"negative"``,
    ``"flipped"``, ``"unlabeled"``, ``"truth"`` or ``"paper"``.

    >>> colour("LIoIS")
    '#D55E00'
    """
    known = ROLES | METHODS
    if name not in known:
        raise ValueError(f"No colour is assigned to {name!r}. Choose from: {', '.join(known)}.")
    return known[name]
