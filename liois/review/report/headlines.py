"""The few sentences that say where a job stands, in the table's own words.

A figure is measured, or is a range beside its assumption, or is not given.
"""

from typing import TypedDict

from liois import __version__
from liois.review.job.options import Options
from liois.review.report.status import Price, Status
from liois.review.report.wording import amount, count, goal, percent, quoted, rough, span

#: A forecast whose ends are this many times apart is given as those ends.
LOOSE_PRICE = 2


class Headlines(TypedDict):
    """Each is one or two sentences, or empty where there is nothing to say."""

    found: str
    left: str
    latest: str
    proof: str
    verdict: str


def headlines(status: Status) -> Headlines:
    """Say what is found and left, what the latest rows gave, and what a proof would take."""
    return {
        "found": _found(status),
        "left": _left(status),
        "latest": _latest(status),
        "proof": _proof(status),
        "verdict": _verdict(status),
    }


def _totals(status: Status) -> tuple[int, int]:
    rounds = status["rounds"]
    return sum(each["checks"] for each in rounds), sum(each["finds"] for each in rounds)


def _found(status: Status) -> str:
    checks, finds = _totals(status)
    yes, labeled = quoted(status["words"]["yes"]), status["yes_by_label"]
    rows = count(status["rows"] - status["copies"], "different row" if status["copies"] else "row")
    said = f"{labeled + finds:,} of the {rows} are known to be {yes}"
    if checks:
        said += f": {labeled:,} by their label, and {finds:,} of the {count(checks)} checked."
    else:
        said += " by their label. No row has been checked yet."
    if value := status["value"]:
        said += f" Their {value['column']!r} adds up to {amount(value['found'])}"
        if checks:
            said += f", of which checking found {amount(value['found_by_checks'])}"
        said += f" (it is empty on {count(value['empty'])})." if value["empty"] else "."
    return said


def _left(status: Status) -> str:
    left, yes = status["left"], quoted(status["words"]["yes"])
    if why := status["no_guarantee"]:
        return f"Not measured, and nothing is guaranteed: {why}."
    if not left["rows"]:
        return "No row is left to check."
    among = f"Of the {count(left['rows'])} left to check"
    ends = span(left["low"], left["high"], left["rows"])
    if left["measured"]:
        return (
            f"{among}, {ends} are {yes}, as measured by random rows with 90% confidence. "
            f"At least {percent(status['recall_at_least'] or 0)} of all {yes} rows have been "
            "found, with 95% confidence."
        )
    soon = "The queue's random rows will measure it."
    if left["too_wide"]:
        return f"Not measured yet. {among}, the labels cannot tell how many are {yes}. {soon}"
    return f"Not measured yet. {among}, probably {ends} are {yes}, {status['assumption']}. {soon}"


def _latest(status: Status) -> str:
    parts = [
        f"the latest {count(latest['checks'], f'{kind} row')} held {count(latest['finds'], 'find')}"
        for kind, latest in status["latest"].items()
    ]
    said = ", and ".join(parts)
    return said and f"{said[0].upper()}{said[1:]}."


def _proof(status: Status) -> str:
    if status["next_step"]["list"] is None or not status["prices"]:
        return ""
    first, *others = status["prices"]
    parts = [_price(first, " more checks"), *map(_price, others)]
    return f"Proving that you have found {'; '.join(parts)}. That is a forecast."


def _price(price: Price, unit: str = "") -> str:
    if price["high"] > LOOSE_PRICE * price["low"]:
        said = f"{rough(price['low'])} to {rough(price['high'])}"
    else:
        said = f"about {rough(price['checks'])}"
    said = f"{goal(price['recall'])} would take {said}{unit}"
    return f"{said}, which is nearly the whole table" if price["nearly_all"] else said


def _verdict(status: Status) -> str:
    step = status["next_step"]
    if step["list"]:
        return "Do not stop yet." if step["target"] else ""
    if status["no_guarantee"]:
        return "This table has no more rows to check, but the job is not shown to be done."
    if step["target"]:
        return f"You may stop. The goal of finding {goal(step['target'])} is met."
    return "You may stop."


def methods(status: Status, options: Options) -> str:
    """Return a paragraph for a methods section: the counts, the rule, the version and the seed."""
    checks, finds = _totals(status)
    left, draws, yes = status["left"], status["draws"], quoted(status["words"]["yes"])
    rows = status["rows"] - status["copies"]
    copies = f" (after merging {count(status['copies'], 'duplicate')})" if status["copies"] else ""
    said = [
        f"We searched {count(rows, 'record')}{copies} for {status['label']} = {yes} with liois "
        f"{__version__} (seed {options.seed}), which mixes the records that a model ranks highest "
        "with records drawn at random.",
        f"We checked {checks:,}, of which {draws['checks']:,} were drawn at random, and found "
        f"{finds:,}; {status['yes_by_label']:,} more were labeled {yes} beforehand.",
    ]
    if agreement := status["agreement"]:
        said.append(
            f"Checkers agreed on {agreement['agreed']:,} of the "
            f"{count(agreement['rows'], 'record')} that more than one of them answered."
        )
    if status["recall_at_least"] is None:
        said.append(f"The {count(left['rows'], 'record')} left were not measured.")
    elif not left["rows"]:
        said.append("No record was left unchecked.")
    else:
        if target := status["next_step"]["target"]:
            outcome = "was met" if status["next_step"]["may_stop"] else "has not been met"
            said.append(
                "The rule was to stop once the random draws showed, with 95% confidence, a recall "
                f"of at least {goal(target)}; it {outcome}."
            )
        trusted = "checks" if options.doubt_yes else f"checks and the earlier {yes} labels"
        said.append(
            f"With {count(left['rows'], 'record')} unchecked, recall is at least "
            f"{percent(status['recall_at_least'])} with 95% confidence, if the {trusted} are "
            "right. The bound is a confidence sequence, valid at any stopping time by Ville's "
            "inequality (Ville 1939; Waudby-Smith and Ramdas 2020)."
        )
    return " ".join(said)
