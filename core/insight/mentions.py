"""Whose a sentence says each of its numbers is, of which period and of which column."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlchord.core.insight.periods import Period, dated
from sqlchord.core.insight.result import Result
from sqlchord.core.text import MONTH_NAMES

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTH_NAMES)
_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|(?:(?P<day>\d\d?)(?:st|nd|rd|th)? )?(?P<month>{_MONTH})\b"
    r"(?: (?P<late_day>\d\d?)(?:st|nd|rd|th)?\b(?![.,]\d|%))?(?:,? (?P<year>\d{4})\b)?)",
    re.ASCII,
)
_ORDINALS = ("first", "second", "third", "fourth")
_QUARTER = re.compile(rf"\b(?:Q([1-4])|({'|'.join(_ORDINALS)})[ -]quarter)\b", re.IGNORECASE)
_YEAR = re.compile(r"(?:(?<![\w$€£¥.,])|(?<=FY))[12][0-9]{3}\b(?![.,][0-9]|%)")
_WORD = re.compile(r"[^\W_]+")
_CLAUSE_END = re.compile(
    r"[,;:](?=\s)|—|\b(?:and|to|from|since|than|while|whereas|but|against|versus|vs|after)\b",
    re.IGNORECASE,
)


class Mention(NamedTuple):
    """Words that pick some rows, or some columns."""

    start: int
    end: int
    picks: frozenset[int] | frozenset[str]
    # False for a period that the result does not have.
    is_known: bool = True


class Mentions:
    """Finds them in text. Each method gives one kind, of which a number has one."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._periods = {(p.row, p.period) for f in result.figures for p in f.points if p.period}
        cells = {cell for row in result.rows for cell in row}
        self._dates = {period for _, period in self._periods}
        self._dates |= set(filter(None, [*map(dated, cells), *result.periods({})]))

    @property
    def known_years(self) -> set[int]:
        return set(map(_year, self._dates))

    def names(self, text: str, column: str) -> Iterator[Mention]:
        """A name may be cut short, and then means all the rows that begin so."""
        cells = [cell if isinstance(cell, str) else "" for cell in self._result.cells(column)]
        names = [_WORD.findall(cell.casefold().removeprefix("the ")) for cell in cells]
        words = list(_WORD.finditer(text))
        at = 0
        while at < len(words):
            rest = [word[0].casefold() for word in words[at : at + 8]]
            lengths = [_shared_start(rest, name) for name in names]
            longest = max(lengths, default=0)
            rows = frozenset(row for row, length in enumerate(lengths) if length == longest)
            # "general" is no mention of General Mills.
            if longest and (not words[at][0].islower() or cells[min(rows)][0].islower()):
                yield Mention(words[at].start(), words[at + longest - 1].end(), rows)
                at += longest - 1
            at += 1

    def columns(self, text: str) -> Iterator[Mention]:
        titles = {f.output.column: f.title.casefold() for f in self._result.figures if f.title}
        longest_first = sorted(map(re.escape, titles.values()), key=len, reverse=True)
        pattern = rf"\b(?:{'|'.join(longest_first)})\b" if titles else "(?!)"
        for match in re.finditer(pattern, text, re.IGNORECASE):
            meant = frozenset(c for c, title in titles.items() if match[0].casefold() in title)
            yield Mention(*match.span(), meant)

    def dates(self, text: str) -> Iterator[Mention]:
        for match in _DATE.finditer(text):
            if not match["month"]:
                meant = {period for period in self._dates if period == dated(match[0])}
            else:
                day = match["day"] or match["late_day"]
                month = next(month for month in MONTH_NAMES if month.startswith(match["month"]))
                parts = set(filter(None, [month, day and str(int(day)), match["year"]]))
                meant = {period for period in self._dates if parts <= set(str(period).split())}
            # "May" and "March" alone may be other words.
            if meant or match[0] != match["month"]:
                yield self._of_periods(match, meant)

    def quarters(self, text: str) -> Iterator[Mention]:
        for match in _QUARTER.finditer(text):
            quarter = int(match[1]) - 1 if match[1] else _ORDINALS.index(match[2].lower())
            quarters = (each for each in self._dates if each.grain.endswith("quarter"))
            yield self._of_periods(match, {each for each in quarters if each.place % 4 == quarter})

    def years(self, text: str) -> Iterator[Mention]:
        """Any other four digits are a number like the rest."""
        for match in _YEAR.finditer(text):
            if meant := {period for period in self._dates if _year(period) == int(match[0])}:
                yield self._of_periods(match, meant)

    def _of_periods(self, match: re.Match[str], meant: set[Period]) -> Mention:
        rows = frozenset(row for row, period in self._periods if period in meant)
        return Mention(*match.span(), rows, is_known=bool(meant))


class Clauses:
    """A sentence's clauses, which tie each number to the mentions beside it."""

    def __init__(self, prose: str, figures: Sequence[int]) -> None:
        """`figures` are where its numbers start, but for changes and counts of rows."""
        self._ends = [match.start() for match in _CLAUSE_END.finditer(prose)]
        self._figures = list(figures)

    def own(self, at: int, mentions: Sequence[Mention]) -> list[Mention]:
        return [m for m in mentions if bisect(self._ends, m.start) == bisect(self._ends, at)]

    def governing(self, at: int, mentions: Sequence[Mention]) -> Sequence[Mention]:
        """The mentions that the number at `at` may belong to."""
        figures = self._figures
        if at in figures and len(figures) == len(mentions) > 1:
            # "A and B had 1 and 2", or "1 and 2 in 2023 and 2024".
            is_a_list = mentions[-1].start < figures[0] or figures[-1] < mentions[0].start
            if is_a_list:
                return [mentions[figures.index(at)]]
        if own := self.own(at, mentions):
            return own
        earlier = [mention for mention in mentions if mention.start < at]
        return self.own(earlier[-1].start, earlier) if earlier else mentions


def _shared_start(words: Sequence[str], name: Sequence[str]) -> int:
    pairs = list(zip(words, name, strict=False))
    return next((at for at, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _year(period: Period) -> int:
    return int(str(period).rpartition(" ")[2])
