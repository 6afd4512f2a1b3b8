"""The days on which a query with fixed dates still answers its question.

The SQL for "revenue last year" names a year. As a verified answer it would be wrong from the next
New Year's Day on, and would look right.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from sqlglot import exp

from sqlchord.core.answers import Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.cut import cut_question
from sqlchord.core.language.spans import Spans
from sqlchord.core.packs.bank import Days

# No words about time keep their meaning for longer than a year, if they move at all.
_HORIZON_DAYS = 400
_YEAR = re.compile(r"(\d{4})(?:$|[-/]\d|\d{4}$|[-%])")
_LIFETIME_YEARS = 100


def with_as_of(query: exp.Query, question: Question, spans: Spans) -> exp.Query:
    """A copy with `:as_of` for the question's own date, unless its words name that day."""
    query, day = query.copy(), question.as_of
    if not any(day in (when.start, when.end) for when in spans.dates):
        for literal in list(query.find_all(exp.Literal)):
            if literal.name == day.isoformat():
                is_cast = isinstance(literal.parent, exp.Cast | exp.Date | exp.TsOrDsToDate)
                dated = literal.parent if literal.parent and is_cast else literal
                if len(list(dated.find_all(exp.Literal))) == 1:
                    dated.replace(exp.Placeholder(this="as_of"))
    return query


def valid_days(query: exp.Query, question: Question, spans: Spans, dataset: Dataset) -> Days | None:
    """None if the query holds on any day."""
    day = question.as_of

    def differs(days: int) -> bool:
        later = question.model_copy(update={"as_of": day + timedelta(days)})
        return _periods(cut_question(later, dataset)) != _periods(spans)

    years = set(_years(query, day))
    if years - set(_explained_years(spans)):
        return Days(first=day, last=day)
    follows_the_day = not years and query.find(exp.Placeholder, exp.CurrentDate)
    if follows_the_day or not (differs(_HORIZON_DAYS) or differs(-_HORIZON_DAYS)):
        return None
    return Days(first=day - _reach(lambda days: differs(-days)), last=day + _reach(differs))


def _periods(spans: Spans) -> list[tuple[date | None, date | None]]:
    return [(when.start, when.end) for when in spans.dates]


def _reach(differs: Callable[[int], bool]) -> timedelta:
    return timedelta(bisect_left(range(1, _HORIZON_DAYS), True, key=differs))


def _years(query: exp.Query, day: date) -> Iterator[int]:
    """Those of its dates that may have been worked out from `day`, as a year of birth may."""
    for literal in query.find_all(exp.Literal):
        is_label = isinstance(literal.parent, exp.Anonymous) and literal.parent.name == "KEY"
        found = None if is_label else _YEAR.match(literal.name)
        if found and day.year - _LIFETIME_YEARS <= int(found[1]) <= day.year + 1:
            yield int(found[1])


def _explained_years(spans: Spans) -> Iterator[int]:
    yield from (int(str(int(number.value))[:4]) for number in spans.numbers)
    for when in spans.dates:
        if years := [day.year for day in (when.start, when.end) if day]:
            # A growth rate reads the year before, and a range may end on the next year's first day.
            yield from range(min(years) - 1, max(years) + 2)
