"""The sentences that the text report and the page share, made from a run's summary."""

from liois.auto.classifier import ENOUGH_CHECKS
from liois.ranking.leaks import LEAK, UNDECLARED_CHECKS
from liois.ranking.summary import Summary
from liois.tables.table import list_names

RARE, MANY_UNFAMILIAR, CLEAR_SELECTION = 0.1, 0.1, 0.8
# An estimated share within this of 0 or 1 has been stopped by the edge of its range.
NEAR_BOUND = {"prior": 0.002, "noise_rate": 0.01, "false_yes_share": 0.002}
# The log Bayes factor for false yeses at which the flag is suggested.
STRONG_DOUBT = 2.0

TITLES = {
    "suspects": 'Most suspect "no" rows',
    "likeliest_blanks": "Likeliest blank rows",
    "doubted": 'Most doubtful "yes" rows',
}
RATES = {
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "average_precision": "average precision",
    "auc": "AUC",
}
SELECTIONS = {
    "random": ("a fair sample", "So the blank rows should hold positives at about the same rate."),
    "features": (
        "picked for something that shows in the columns",
        "So a blank row is judged by the labeled rows like it, and less surely where none is.",
    ),
    "class": (
        "collected class by class",
        "So their balance of yes and no says nothing of the blank rows, whose share is inferred "
        "from their scores.",
    ),
}


def percent(share: float) -> str:
    """Spell a share, with enough digits that a small one is not 0.

    >>> [percent(share) for share in (0.3, 0.004, 0.0002, 0)]
    ['30%', '0.4%', '0.020%', '0%']
    """
    return f"{share:.{0 if share >= 0.1 or share < 5e-6 else 1 if share >= 0.001 else 3}%}"


def rows(count: float) -> str:
    """Count rows."""
    return f"{round(count):,} {'row' if round(count) == 1 else 'rows'}"


def share_of(summary: Summary, name: str, kind: str | None = None) -> str:
    """Spell a share with its interval and, for a kind of row, the count that it comes to."""
    ends = summary[f"{name}_interval"]
    inside = " to ".join(map(percent, ends)) if ends else "given"
    count = f"; about {rows(summary[name] * summary['counts'][kind])}" if kind else ""
    return f"{percent(summary[name])} ({inside}{count})"


def finds(point: Summary) -> str:
    """Spell a forecast with its interval."""
    return f"{point['expected']:,.0f} ({point['low']:,} to {point['high']:,})"


def rate(estimate: Summary) -> str:
    """Spell a rate of the quality estimate with its interval."""
    return "{value:.2f} ({low:.2f}-{high:.2f})".format(**estimate)


def rates_worth_giving(summary: Summary) -> list[str]:
    """Choose the rates to show. Where positives are rare, always saying no is accurate."""
    return list(RATES)[3:] if summary["prior"] < RARE else list(RATES)


def chance(entry: Summary) -> float:
    """Return the chance that a listed row is a find."""
    return next(entry[key] for key in ("hidden", "false", "probability") if key in entry)


def checks(summary: Summary) -> list[str]:
    """Say what the checks so far have found."""
    names = {"no": '"no"', "blank": "blank", "yes": '"yes"'}
    found = [
        f"{outcomes['positive']:,} of {total:,} {name} {'row' if total == 1 else 'rows'}"
        for kind, name in names.items()
        if (total := sum((outcomes := summary["checked"][kind]).values()))
    ]
    return [f"Checked and found positive: {', '.join(found)}."] if found else []


def selection(summary: Summary) -> list[str]:
    """Say how the labeled rows were chosen, and what follows."""
    if not summary["counts"]["blank"]:
        return []
    found = summary["selection"]
    how, so = SELECTIONS[found["kind"]]
    verb = "seem to have been" if found["is_estimated"] else "are taken, as asked, to have been"
    column = f", most of all in {found['column']!r}" if found["column"] else ""
    sentences = [f"The labeled rows {verb} {how}{column}."]
    if summary["prior_is_estimated"]:
        sentences.append(so)
    if found["noes_apart"]:
        sentences.append(
            'The "no" rows differ from the blank rows more than the "yes" rows do, as if only they '
            "had been picked."
        )
        n_checked = sum(sum(outcomes.values()) for outcomes in summary["checked"].values())
        if summary["prior_is_estimated"] and n_checked < ENOUGH_CHECKS:
            sentences.append(
                "The labels then say little of the blank rows' share: pass --prior, or check "
                f"{ENOUGH_CHECKS} of those rows."
            )
    others = {kind: weight for kind, weight in found["weights"].items() if kind != found["kind"]}
    if 1 - sum(others.values()) < CLEAR_SELECTION:
        other = SELECTIONS[max(others, key=others.__getitem__)][0]
        sentences.append(f"They may also have been {other}; if you know, pass --selection.")
    return [" ".join(sentences)]


def caveats(summary: Summary, yes_doubt: float) -> list[str]:
    """Say what the reader should distrust, and what would help."""
    notes, held_out = [], summary["held_out"]
    if not held_out["beats_chance"]:
        notes.append(
            "Warning: the model is not clearly better than picking rows at random (AUC "
            f"{held_out['auc']:.2f} on held-out labels, with {held_out['yes_rows']:,} distinct yes "
            "rows). The columns may say little, or the labels may be too few to show it. Trust "
            "neither the order nor the shares."
        )
    if (share := summary["unfamiliar_share"] or 0) >= MANY_UNFAMILIAR:
        notes.append(
            f"Warning: {percent(share)} of the blank rows are unlike any labeled row, so what is "
            "said of them is a guess. Labels for a random few would help."
        )
    names = {
        "prior": "share of positives among the blank rows",
        "noise_rate": "share of positives that the labels missed",
        "false_yes_share": "share of false yeses",
    }
    for key, name in names.items():
        estimated = summary[f"{key}_interval"] and (key != "prior" or summary["counts"]["blank"])
        if estimated and min(summary[key], 1 - summary[key]) <= NEAR_BOUND[key]:
            notes.append(f"The {name} sits at its bound; go by the interval, not the figure.")
    if summary["counts"]["yes"]:
        notes += _false_yeses(summary, yes_doubt)
    advice = {
        LEAK: "Left out for giving the label away: {}. If that was known before the review, "
        "--keep restores it.",
        UNDECLARED_CHECKS: "Left out for looking like the outcome of checks: {}. If so, pass it as "
        "--verified; if not, as --keep.",
    }
    for reason, sentence in advice.items():
        if columns := [name for name, why in summary["columns_left_out"].items() if why == reason]:
            notes.append(sentence.format(list_names(columns)))
    return notes


def _false_yeses(summary: Summary, yes_doubt: float) -> list[str]:
    """Say so if the labels are at odds with trusting the yeses, or do not support doubting them."""
    overturned = summary["checked"]["yes"]["negative"]
    shown = overturned or yes_doubt > STRONG_DOUBT
    if shown and "doubted" not in summary:
        seen = 'A check overturned a "yes"' if overturned else 'Many "yes" rows look negative'
        return [f"{seen}, yet the yeses are trusted. --doubt-yes lists the doubtful ones."]
    if not shown and "doubted" in summary:
        return [
            'The labels do not show that any "yes" is false. The share of false ones and their '
            "chances assume that some are; checking the most doubtful few would tell."
        ]
    return []
