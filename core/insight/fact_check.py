"""Holding each number of a narrative against the rows. Where in doubt, it is unfounded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from sqlchord.core.insight.facts import Fact, exact, facts_of
from sqlchord.core.insight.mentions import Clauses, Mention, Mentions
from sqlchord.core.insight.prose import Stated, currencies_in, numbers_in, unreadable_in
from sqlchord.core.insight.result import Result

# "$1 billion" is 0.6 billion rounded, but no fair account of it.
_MOST_ROUNDING = Decimal("0.06")
_SENTENCE = re.compile(r".+?(?:[.!?]\s+(?=[A-Z\ufffc])|$)", re.DOTALL)
_DOWN = (
    r"f[ae]ll\w*|declin\w+|drop\w*|decreas\w+|down|lower|los[est]\w*|negative|deficit|"
    r"shr[aiu]nk\w*|slip\w*|slid\w*|contract\w+|less|below"
)
_UP = r"r[io]s(?:e\w*|ing)|gr[eo]w\w*|increas\w+|up|higher|gain\w*|climb\w*|jump\w*|profit"
_DIRECTION = re.compile(rf"\b(?:(?P<down>{_DOWN})|{_UP})\b", re.IGNORECASE)
_LOSS = re.compile(r"\b(?:los[st]\w*|negative|deficit)\b", re.IGNORECASE)
_HEDGE = r"(?:(?:about|around|roughly|nearly|almost|just|over|under|some)\s)*$"
_MOVED = "rose|fell|grew|up|down|increased|decreased|dropped|declined"
_BY = re.compile(rf"\b(?:(?<!followed )by|{_MOVED})\s{_HEDGE}")
_FROM = re.compile(rf"\bfrom\s{_HEDGE}")
_TO = re.compile(rf"\b(?:to|reach\w+)\s{_HEDGE}")
# "Of the 5 banks" counts the rows, and "North sold 5" does not.
_COUNTING = re.compile(
    r"(?:^|\b(?:the|all|th[eo]se|top|among|across|over|last|past|there (?:are|were))\s)$",
    re.IGNORECASE,
)
_OF_ALL_ROWS = re.compile(
    r"\b(?:total\w*|combined|(?:al)?together|overall|sum|averag\w+|mean|in all)\b", re.IGNORECASE
)
_AT_LEAST = re.compile(r"\b(?:over|above|more than|at least|exceed\w+|topp\w+)\s$", re.IGNORECASE)
_AT_MOST = re.compile(r"\b(?:under|below|less than|at most|nearly|almost)\s$", re.IGNORECASE)


def unfounded(narrative: str, result: Result, labels: Iterable[str] = ()) -> list[str]:
    """The amounts in `narrative` that the rows do not bear out. `labels` may be quoted whole."""
    return list(dict.fromkeys(_Checker(result, labels).faults(narrative)))


class _Checker:
    def __init__(self, result: Result, labels: Iterable[str]) -> None:
        self._result = result
        self._mentions = Mentions(result)
        self._facts = [*facts_of(result), *map(exact, self._mentions.known_years)]
        cells = {cell for row in result.rows for cell in row if isinstance(cell, str)}
        # The digits of "3M" and "S&P 500" are no claim. Text with no letter in it may be one.
        names = [name for name in {*cells, *labels} if re.search(r"[^\W\d]", name)]
        # A currency's name stays in sight, since it may be put after any number.
        named = {name: code for name in names for _, code in currencies_in(name, whole=True)}
        self._currencies = {*named.values(), *(fact.currency for fact in self._facts)}
        names = [name for name in names if name not in named]
        quoted = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._quoted = re.compile(rf"(?<![\w$€£¥.,])(?:{quoted})(?!\w)")

    def faults(self, narrative: str) -> Iterator[str]:
        prose = _masked(narrative, (match.span() for match in self._quoted.finditer(narrative)))
        yield from (words for words, code in currencies_in(prose) if code not in self._currencies)
        names: list[list[Mention]] = [[] for _ in self._result.naming]
        for sentence in _SENTENCE.finditer(prose):
            text = narrative[slice(*sentence.span())]
            goes_on = re.match(r"Its?\b", text)
            names = [
                [each._replace(start=0, end=0) for each in earlier[-1:] if goes_on]
                + list(self._mentions.names(text, output.column))
                for output, earlier in zip(self._result.naming, names, strict=True)
            ]
            yield from self._faults_in(sentence[0], names)

    def _faults_in(self, prose: str, names: list[list[Mention]]) -> Iterator[str]:
        periods = []
        for find in (self._mentions.dates, self._mentions.quarters, self._mentions.years):
            found = list(find(prose))
            yield from (prose[each.start : each.end] for each in found if not each.is_known)
            periods.append(found)
            prose = _masked(prose, (each[:2] for each in found))
        yield from unreadable_in(prose)
        columns = list(self._mentions.columns(prose))
        numbers = list(numbers_in(prose))
        fitting = {s: [f for f in self._facts if _bears_out(f, s, prose)] for s in numbers}
        figures = [s.start for s in numbers if any(len(f.rows) == 1 for f in fitting[s])]
        untitled = _masked(prose, (each[:2] for each in columns))
        clauses = Clauses(untitled, figures)
        picks_rows = any(each.picks for kind in (*names, *periods) for each in kind)
        # One row's figure is not the total of several.
        if len(self._result.rows) > 1 and not picks_rows and _OF_ALL_ROWS.search(untitled):
            fitting = {s: [f for f in facts if len(f.rows) != 1] for s, facts in fitting.items()}
        for stated in numbers:
            at = stated.start
            facts = [f for f in fitting[stated] if self._is_of(f, clauses.governing(at, columns))]
            for kind in names:
                facts = [f for f in facts if _is_among(f, clauses.governing(at, kind))]
            for kind in periods:
                facts = [f for f in facts if self._is_then(f, at, kind, clauses, prose)]
            if not facts:
                yield stated.text

    def _is_of(self, fact: Fact, columns: Sequence[Mention]) -> bool:
        is_titled = any(figure.output.column == fact.column for figure in self._result.figures)
        return not (columns and is_titled) or any(fact.column in each.picks for each in columns)

    def _is_then(
        self, fact: Fact, at: int, periods: list[Mention], clauses: Clauses, prose: str
    ) -> bool:
        # A date that is no figure's own, such as the end of a fiscal year, picks no row.
        periods = [each for each in periods if each.picks]
        own = clauses.own(at, periods)
        if not (fact.rows and periods) or fact.end == "start":
            return True
        if len(fact.rows) == 2:
            start, end = (any(row in each.picks for each in own or periods) for row in fact.rows)
            if own:
                return end and (start or not fact.is_span)
            return start and end if len(periods) > 1 else start or end
        governing = clauses.governing(at, periods)
        if not own and len(periods) == 1 and _FROM.search(prose[:at]):
            # "Up in 2024 from 5" speaks of the period before.
            changes = (each for each in self._facts if each.rows[:-1] == fact.rows)
            return any(_is_among(change, governing) for change in changes)
        return _is_among(fact, governing)


def _is_among(fact: Fact, mentions: Sequence[Mention]) -> bool:
    return not (fact.rows and mentions) or any(fact.rows[-1] in each.picks for each in mentions)


def _masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Every other character keeps its place."""
    for start, end in spans:
        text = text[:start] + "\ufffc" * (end - start) + text[end:]
    return text


def _bears_out(fact: Fact, stated: Stated, prose: str) -> bool:
    if stated.currency not in (None, fact.currency) or not _is_its_unit(fact, stated):
        return False
    error = abs(fact.value) - stated.value
    if fact.is_count and not _COUNTING.search(prose[: stated.start]):
        return False
    if fact.is_exact:
        return not (error or stated.is_scaled) and stated.is_negative == (fact.value < 0)
    # The zeros that end a whole number may be its rounding.
    step = stated.step
    if stated.value and stated.value == stated.value.to_integral_value():
        last_digit = Decimal(1).scaleb(int(stated.value.normalize().as_tuple().exponent))
        step = step if "." in stated.text else max(step, last_digit)
    if abs(error) > min(step / 2, abs(fact.value) * _MOST_ROUNDING):
        return False
    before = prose[: stated.start]
    if error and (_AT_MOST if error > 0 else _AT_LEAST).search(before):
        return False
    return _plays_its_part(fact, before, prose) and _has_its_sign(fact, stated, prose)


def _is_its_unit(fact: Fact, stated: Stated) -> bool:
    if fact.unit in ("percent", "points") or stated.unit in ("percent", "points"):
        return fact.unit == stated.unit
    return stated.unit is None or fact.unit == "ratio"


def _plays_its_part(fact: Fact, before: str, prose: str) -> bool:
    """A figure rises by a change, and to a level."""
    if len(fact.rows) == 2:
        is_a_level = _TO.search(before) or _FROM.search(before)
        return bool(_DIRECTION.search(prose) or "change" in prose) and not is_a_level
    if fact.end and (_TO if fact.end == "start" else _FROM).search(before):
        return False
    # Of a column that a model named, nothing says which it is.
    return fact.is_change or fact.unit not in ("money", "price") or not _BY.search(before)


def _has_its_sign(fact: Fact, stated: Stated, prose: str) -> bool:
    """Prose gives a sign by a word as often as by a minus: "fell 3%", "a 3% fall", "a loss of"."""
    if stated.is_negative:
        return fact.value < 0
    before = prose[: stated.start]
    after = " ".join(prose[stated.start + len(stated.text) :].split()[:2])
    if not (fact.is_change or _BY.search(before)):
        near = f"{' '.join(re.split('[,;0-9]', before)[-1].split()[-5:])} {after}"
        return bool(_LOSS.search(near)) == (fact.value < 0)
    words = [*_DIRECTION.finditer(before)][-1:]
    word = _DIRECTION.match(after) or next(iter(words), None)
    return fact.value == 0 or bool(word and word["down"]) == (fact.value < 0)
