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
from sqlchord.core.language.spans import ResolvedDates, Spans
from sqlchord.core.packs.bank import Days

# No words about time keep their meaning for longer than a year, if they move at all.
_HORIZON_DAYS = 400
_YEAR = re.compile(r"(\d{4})(?:$|[-/]\d|\d{4}$|[-%])")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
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

    dated = list(_dated_literals(query, day))
    if not all(_is_explained(literal, spans, day) for literal in dated):
        return Days(first=day, last=day)
    follows_the_day = not dated and query.find(exp.Placeholder, exp.CurrentDate)
    if follows_the_day or not (differs(_HORIZON_DAYS) or differs(-_HORIZON_DAYS)):
        return None
    return Days(first=day - _reach(lambda days: differs(-days)), last=day + _reach(differs))


def _periods(spans: Spans) -> list[tuple[date | None, date | None]]:
    return [(when.start, when.end) for when in spans.dates]


def _reach(differs: Callable[[int], bool]) -> timedelta:
    return timedelta(bisect_left(range(1, _HORIZON_DAYS), True, key=differs))


def _dated_literals(query: exp.Query, day: date) -> Iterator[exp.Literal]:
    """Years and dates that may have been worked out from `day`, as a year of birth may."""
    for literal in query.find_all(exp.Literal):
        is_label = isinstance(literal.parent, exp.Anonymous) and literal.parent.name == "KEY"
        found = None if is_label else _YEAR.match(literal.name)
        if found and day.year - _LIFETIME_YEARS <= int(found[1]) <= day.year + 1:
            yield literal


def _is_explained(literal: exp.Literal, spans: Spans, day: date) -> bool:
    """Whether the question's words give this year or date, with no help from the day of asking."""
    is_typed = any(str(number.value) == literal.name for number in spans.numbers)
    return is_typed or any(_bounds(literal, when, day) for when in spans.dates)


def _bounds(literal: exp.Literal, when: ResolvedDates, day: date) -> bool:
    # A growth rate reads the year before, and a range may end on the next year's first day.
    years = [edge.year for edge in (when.start, when.end) if edge]
    if not (years and min(years) - 1 <= int(literal.name[:4]) <= max(years) + 1):
        return False
    if when.end is None:
        # "Since 2024" has no end, so any that the SQL has was the day of asking.
        return _is_a_start(literal)
    if when.end < day or not _DAY.match(literal.name):
        return True
    # A period that still runs may have been cut short at the day of asking.
    edges = (edge + timedelta(n) for edge in (when.start, when.end) if edge for n in (-1, 0, 1))
    return any(literal.name[5:10] == f"{edge:%m-%d}" for edge in edges)


def _is_a_start(literal: exp.Literal) -> bool:
    comparison = literal.find_ancestor(exp.Predicate)
    is_left = comparison and any(node is literal for node in comparison.args["this"].walk())
    return isinstance(comparison, (exp.LT | exp.LTE) if is_left else (exp.GT | exp.GTE))
