"""The sentences that the terminal and the page share, in the table's own words.

A figure is measured, or is a range in a sentence that names its assumption, or is not given.
"""

import math
from pathlib import PurePath

from liois.ranking.advice import BATCH
from liois.ranking.leaks import LEAK, SET_BY_REVIEW, UNDECLARED_CHECKS
from liois.ranking.summary import Summary, batch
from liois.tables.spelling import list_names

MANY_UNFAMILIAR = 0.1
#: What the page calls each list.
TITLES = {"next": "Likeliest", "audit": "Audit", "doubted": "Doubtful"}
CHOSEN = {"random": "at random", "features": "by their columns", "class": "for their answer"}
LEFT_OUT_ADVICE = {
    LEAK: "Left out for giving the label away: {}. If it was known beforehand, add --keep.",
    SET_BY_REVIEW: "Left out for being filled in by whoever labeled the rows: {}. If it was known "
    "beforehand, add --keep.",
    UNDECLARED_CHECKS: "Left out for looking like the outcome of checks: {}. If so, name it with "
    "--verified; if not, with --keep.",
}


class Wording:
    """Puts one summary into words."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self.yes, self.no = (f'"{summary["words"][kind]}"' for kind in ("yes", "no"))

    def sentences(self) -> Summary:
        """Return the title, the sentences that every report opens with, and the notes."""
        summary, (step, way) = self.summary, self._step()
        opening = {"found": self._found(), "left": self._left(), "next": step}
        file = PurePath(summary["table"]).name
        return {
            "title": f"Finding {summary['label']} = {self.yes} in {file}",
            "opening": opening | {"command": summary["handover"]["commands"].get(way)},
            "notes": self._notes() + summary["notes"],
        }

    def _found(self) -> str:
        summary, rounds = self.summary, self.summary["rounds"]
        labeled, finds = summary["counts"]["yes"], sum(each["finds"] for each in rounds)
        said = f"{labeled + finds:,} of the {_rows(summary['rows'])} are {self.yes}"
        if not rounds:
            return f"{said} by their label. No row has been checked yet."
        checks = sum(each["checks"] for each in rounds)
        said += f": {labeled:,} by their label, and {finds:,} of the {_rows(checks)} checked."
        if len(rounds) > 1:
            said += " The latest round found {finds:,} in {checks:,}.".format(**rounds[-1])
        return said

    def _left(self) -> str:
        left, audit = self.summary["left"], self.summary["audit"]
        if not left["rows"]:
            return "No row is left to check."
        among = f"Of the {_rows(left['rows'])} left to check"
        if left["measured"]:
            return (
                f"{among}, {_span(left)} are {self.yes}, with 90% confidence. That is measured by "
                f"an audit: {_rows(audit['checked'])} drawn at random held {audit['found']:,}. At "
                f"least {_percent(self.summary['recall_at_least'])} of all {self.yes} rows have "
                "been found, with 95% confidence."
            )
        if audit["only_finds"]:
            return (
                f"Not measured: the audit has answers of {self.yes} only, so it is no fair sample. "
                f"Enter {self.no} for its other rows that were checked."
            )
        if not left["low"] and left["high"] == left["rows"]:
            said = f"{among}, the labels cannot tell how many are {self.yes}."
        else:
            said = f"{among}, probably {_span(left)} are {self.yes}, {self.assumption()}."
        if not audit["plan"]:
            return f"Not measured yet. {said}"
        plan = min(audit["plan"], key=lambda each: abs(each["checks"] - BATCH))
        return (
            f"Not measured yet. {said} An audit of {plan['checks']} random rows would measure it "
            f"to within about {plan['margin']:,} either way."
        )

    def assumption(self) -> str:
        """Name what every range that is not measured rests on, as a clause."""
        summary, clauses = self.summary, []
        if summary["counts"]["no"]:
            missed = summary["missed"]
            share = "at most half" if missed is None else f"{missed:.0%}" if missed else "none"
            clauses.append(f"the labeling missed {share} of the {self.yes} rows it saw")
        if summary["counts"]["blank"] and not summary["prior_is_estimated"]:
            clauses.append(f"{100 * summary['prior']:.3g}% of the blank rows are {self.yes}")
        elif summary["counts"]["blank"]:
            weights = summary["selection"]["weights"]
            ways = " or ".join(how for kind, how in CHOSEN.items() if weights.get(kind))
            clauses.append(f"the labeled rows were chosen {ways}")
        return f"if {' and '.join(clauses) or 'the unchecked rows resemble the checked ones'}"

    def _step(self) -> tuple[str, str | None]:
        """Return the next step, and which of the commands follows it."""
        step, handover = self.summary["next_step"], self.summary["handover"]
        name, checks = step["list"], batch(self.summary)
        if name is None:
            goal = step["target"] and f" The goal of finding {_goal(step)} is met."
            return f"You may stop.{goal or ''}", None
        if name == "new_audit":
            return f"{self._way_ahead()}Draw a new audit, which will get there sooner:", name
        if name == "audit":
            rows = f"the next {_rows(checks)} of the audit, in order and skipping none"
        else:
            rows = f"the {'likeliest row' if checks == 1 else f'{checks} likeliest rows'}"
        if handover["page"] and (handover["table"] or name == "next"):
            how, way = f"On the page {handover['page']}, check {rows}.", "page"
            then = "Save the answers, put their file beside the page, and run:"
        elif handover["table"]:
            how, way = f"In {handover['table']}, check {rows} (see {name}_rank).", "table"
            then = f"Enter {self.yes} or {self.no} in {self.summary['verified']!r}, and run:"
        else:
            how, way = f"Check {rows}.", "table"
            then = "For a page and a table that take the answers, run:"
        forecast = self._forecast(checks) if name == "next" else ""
        return f"{self._way_ahead()}{how} {forecast}{then}", way

    def _way_ahead(self) -> str:
        step = self.summary["next_step"]
        if step["target"] is None:
            return ""
        if gap := self.summary["audit"]["gap"]:
            return f"Do not stop yet: the audit counts only up to its unanswered number {gap:,}. "
        parts = {"of the likeliest rows": 0, "audit rows": step["then_audit"]}
        parts["of the likeliest rows" if step["list"] == "next" else "audit rows"] += step["checks"]
        work = " and then ".join(
            f"{_rough(count)} {what}" for what, count in parts.items() if count
        )
        return f"Do not stop yet: showing that {_goal(step)} are found may take about {work}. "

    def _forecast(self, checks: int) -> str:
        if not self.summary["held_out"]["beats_chance"]:
            return "So far the labels do not show that this order beats a random one. "
        point = next(each for each in self.summary["forecasts"]["next"] if each["rows"] == checks)
        if not point["low"] and point["high"] == checks:
            return ""
        stated = self.assumption() in self._left()
        assumed = "on the same assumption" if stated else self.assumption()
        return f"Expect {_span(point)} finds, {assumed}. "

    def _notes(self) -> list[str]:
        """Say what the reader should look into, and what would help."""
        summary, audit, notes = self.summary, self.summary["audit"], []
        if typed := summary["typed_into_label"]:
            notes.append(
                f"Answers were typed into the label column {summary['label']!r}, on "
                f"{_rows(typed)}. There they count as labels, which can be wrong, and not as "
                f"checks. If they are checks, move them to {summary['verified']!r} in "
                f"{summary['table']} and rank it again."
            )
        if (share := summary["unfamiliar_share"] or 0) >= MANY_UNFAMILIAR:
            notes.append(
                f"{share:.0%} of the blank rows are unlike any labeled row, so their places on the "
                "list are guesses. Checking rows of the audit would help."
            )
        if summary["checked"]["yes"]["negative"] and "doubted" not in summary:
            notes.append(f"A check overturned a {self.yes}. --doubt-yes lists other doubtful ones.")
        if audit["gap"] and summary["next_step"]["target"] is None:
            notes.append(f"The audit counts only up to its unanswered number {audit['gap']:,}.")
        if audit["lost"]:
            notes.append("The column audit_state was deleted or changed, so a new audit was drawn.")
        if audit["begun"] and (audit["missing"] or audit["added"]):
            notes.append(
                "Since the audit was drawn, the table has lost {missing:,} of its rows and gained "
                "{added:,}, which widens its range.".format(**audit)
            )
        if audit["new_would_pay"] and summary["next_step"]["list"] != "new_audit":
            notes.append("A new audit would now count more closely; --new-audit draws one.")
        for reason, advice in LEFT_OUT_ADVICE.items():
            if names := [
                name for name, why in summary["columns_left_out"].items() if why == reason
            ]:
                notes.append(advice.format(list_names(names)))
        return notes

    def reading(self) -> list[str]:
        """Say how the table was understood."""
        summary = self.summary
        yes, no, blank = (
            summary["counts"][kind] + sum(summary["checked"][kind].values())
            for kind in ("yes", "no", "blank")
        )
        used = [name for names in summary["columns_used"].values() for name in names]
        used.sort(key=lambda name: -summary["importance"].get(name, 0))
        said = [
            f"Labels: {yes:,} {self.yes}, {no:,} {self.no}, {blank:,} blank.",
            f"Columns used, most telling first: {list_names(used, most=12)}.",
        ]
        if left_out := summary["columns_left_out"]:
            reasons = {
                why: [n for n in left_out if left_out[n] == why] for why in left_out.values()
            }
            told = (f"{list_names(names)} ({why})" for why, names in reasons.items())
            said.append(f"Columns left out: {'; '.join(told)}.")
        if summary["group"]:
            said.append(f"Rows with the same {summary['group']!r} count as one case.")
        if summary["copies"]:
            said.append(
                f"Copies of other rows: {summary['copies']:,}. Each record is listed once, and its "
                "answer holds for its copies."
            )
        return said

    def shares(self) -> list[str]:
        """Give the ranges for each kind of row, and for the model's quality."""
        summary, assumed = self.summary, self.assumption()
        kinds = {
            "prior": f"of the unchecked blank rows are {self.yes}",
            "hidden_share": f"of the unchecked {self.no} rows are really {self.yes}",
            "false_yes_share": f"of the unchecked {self.yes} rows are really {self.no}",
        }
        ranges = {what: summary[f"{key}_interval"] for key, what in kinds.items()}
        told = [f"{_percents(*ends)} {what}" for what, ends in ranges.items() if ends]
        said = [f"Probably {', and '.join(told)}, {assumed}."] if told else []
        if quality := summary["quality"]:
            right, caught = (
                _percents(quality["model"][rate]["low"], quality["model"][rate]["high"])
                for rate in ("accuracy", "recall")
            )
            said.append(
                f"Without checks, calling a blank row {self.yes} when its probability is over a "
                f"half would be right for {right} of the blank rows, and find {caught} of the "
                f"{self.yes} ones, {assumed}."
            )
        return said


def _rows(count: int) -> str:
    return f"{count:,} {'row' if count == 1 else 'rows'}"


def _span(ends: Summary) -> str:
    """Spell a range of rows. An upper end that is all the rows is no finding."""
    if ends["low"] == ends["high"]:
        return f"{ends['low']:,}"
    if ends["high"] == ends["rows"] and ends["low"]:
        return f"{ends['low']:,} or more"
    return f"{ends['low']:,} to {ends['high']:,}"


def _rough(count: int) -> str:
    return f"{int(float(f'{count:.2g}')):,}"


def _goal(step: Summary) -> str:
    return f"{100 * step['target']:g}%"


def _percent(share: float, up: bool = False) -> str:
    """Spell a bound, rounded to its safe side, with a decimal near either end.

    >>> _percent(0.919), _percent(0.9599), _percent(0.0004, up=True), _percent(0.29, up=True)
    ('91%', '95.9%', '0.1%', '29%')
    """
    steps = 100 if 0.05 < share < 0.95 else 1000
    return f"{100 * (math.ceil if up else math.floor)(round(share * steps, 6)) / steps:g}%"


def _percents(low: float, high: float) -> str:
    return f"{_percent(low)} to {_percent(high, up=True)}"
