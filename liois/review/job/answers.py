"""The log of answers, which is only ever added to, and what it says of each row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

YES, NO, UNSURE = "yes", "no", "unsure"
#: The verdict that takes a checker's earlier one back.
WITHDRAWN = "withdrawn"
#: The states of a row, besides the first three verdicts.
DISPUTED, UNANSWERED = "disputed", ""


@dataclass(frozen=True)
class Answer:
    """One entry of the log."""

    row: int
    verdict: str
    by: str = ""
    at: str | None = None
    """The time in UTC as ISO 8601 spells it, or None if it is not known."""
    round: int = 1
    level: int = 0
    """An answer that knowingly overrules others, as in a dispute, is one level above them."""
    source: str = ""
    """A digest of the file that it came in, by which that file is known if it comes again."""


class Log:
    """The answers in the order in which they came in. Those of copies are about one row."""

    def __init__(self, first_copy: np.ndarray, answers: Iterable[Answer] = ()) -> None:
        self._first_copy = first_copy
        self._entries: list[Answer] = []
        self._by_row: dict[int, list[Answer]] = defaultdict(list)
        self._states = np.full(len(first_copy), UNANSWERED, f"U{len(DISPUTED)}")
        for answer in answers:
            self.add(answer)

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Answer]:
        return iter(self._entries)

    def copy(self) -> "Log":
        """Return a log that later entries of this one do not reach."""
        twin = Log(self._first_copy)
        twin._entries = list(self._entries)
        twin._by_row.update((row, list(entries)) for row, entries in self._by_row.items())
        twin._states = self._states.copy()
        return twin

    def since(self, count: int) -> list[Answer]:
        """Return the entries after the first ``count``."""
        return self._entries[count:]

    def add(self, answer: Answer) -> None:
        """Append an entry."""
        first = int(self._first_copy[answer.row])
        self._entries.append(answer)
        self._by_row[first].append(answer)
        self._states[first] = state_of(self._by_row[first])

    def answer(self, row: int, verdict: str, by: str, at: str | None, round: int) -> None:
        """Append what a checker says now, knowing how the row stands. A repeat changes nothing."""
        level = self.level_for(row, verdict, by)
        own = [e.verdict for e in standing(self.about(row)) if (e.by, e.level) == (by, level)]
        if (own or [WITHDRAWN]) != [verdict]:
            self.add(Answer(row, verdict, by, at, round, level))

    def about(self, row: int) -> list[Answer]:
        """Return the entries for a row and its copies."""
        return self._by_row.get(int(self._first_copy[row]), [])

    def state(self, row: int) -> str:
        """Say whether a row is yes, no, unsure, disputed or unanswered."""
        return str(self._states[self._first_copy[row]])

    def states(self) -> np.ndarray:
        """Return the state of every row."""
        return self._states[self._first_copy]

    def checks(self) -> np.ndarray:
        """Return 1 or 0 for each row that is settled, and NaN for the others."""
        states = self.states()
        return np.select([states == YES, states == NO], [1.0, 0.0], np.nan)

    def level_for(self, row: int, verdict: str, by: str) -> int:
        """Return the level of an answer that is given now: a yes or a no settles a dispute."""
        entries = self.about(row)
        if verdict == WITHDRAWN:
            return max((each.level for each in standing(entries) if each.by == by), default=0)
        settles = self.state(row) == DISPUTED and verdict != UNSURE
        return top_level(entries) + settles

    def agreement(self) -> tuple[int, int]:
        """Count the rows that several checkers answered unprompted, and those where all agreed."""
        twice = agreed = 0
        for entries in self._by_row.values():
            first_looks = [each.verdict for each in standing(entries) if each.level == 0]
            verdicts = [verdict for verdict in first_looks if verdict != UNSURE]
            if len(verdicts) > 1:
                twice += 1
                agreed += len(set(verdicts)) == 1
        return twice, agreed


def standing(entries: Iterable[Answer]) -> list[Answer]:
    """Return, of one row's entries, each checker's latest at each level, unless it withdraws."""
    latest: dict[tuple[int, str], Answer] = {}
    for entry in entries:
        held = latest.get((entry.level, entry.by))
        # Saved files may come in any order, so a known time counts for more than the log's order.
        if not (held and held.at and entry.at and entry.at < held.at):
            latest[entry.level, entry.by] = entry
    return [entry for entry in latest.values() if entry.verdict != WITHDRAWN]


def top_level(entries: Iterable[Answer]) -> int:
    """Return the highest level at which an answer of this row stands."""
    return max((entry.level for entry in standing(entries)), default=0)


def state_of(entries: list[Answer]) -> str:
    """Return what one row's entries come to. A checker who is unsure contradicts nobody."""
    level = top_level(entries)
    verdicts = {entry.verdict for entry in standing(entries) if entry.level == level}
    if {YES, NO} <= verdicts:
        return DISPUTED
    return next((verdict for verdict in (YES, NO, UNSURE) if verdict in verdicts), UNANSWERED)
