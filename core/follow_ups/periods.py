"""Times that a follow-up counts from the earlier question's period, not from today."""

import re
from datetime import date

from sqlchord.core.follow_ups.outcome import UnclearError
from sqlchord.core.follow_ups.parts import Cut, Kind
from sqlchord.core.language.dates import MONTHS
from sqlchord.core.language.periods import LENGTHS, Period, Unit, quarter_of
from sqlchord.core.language.terms import Term, When
from sqlchord.core.text import MONTH_NAMES

_BACK = "previous|prior|preceding|before|earlier"
_COUNTS = "one two three four five six seven eight nine ten".split()
_STEP = re.compile(
    rf"\b(?:the |a |(?P<count>\d\d?|{'|'.join(_COUNTS)}) )?"
    r"(?:(?P<way>previous|prior|preceding|following|next) (?P<unit>year|quarter|month|day)\b"
    r"|(?P<unit2>year|quarter|month|day)s? "
    r"(?P<way2>before|after|earlier|later)(?: that| it)?$)",
    re.IGNORECASE,
)
_YEARLESS = re.compile(
    rf"\b(?:q[1-4]|h[12]|(?:first|second|third|fourth) (?:quarter|half)"
    rf"|(?:\d\d?(?:st|nd|rd|th)? )?(?:{'|'.join(MONTHS)})(?: \d\d?(?:st|nd|rd|th)?)?)$",
    re.IGNORECASE,
)
_NUMBER = rf"(?:\d\d?|{'|'.join(_COUNTS)})"
_RECENT = re.compile(rf"\b(?:last|past) {_NUMBER} (?P<unit>[a-z]+s)\b", re.IGNORECASE)
_LENGTH = re.compile(rf"(?P<last>(?:the )?(?:last|past) )?(?P<count>{_NUMBER})", re.IGNORECASE)
_SPAN = re.compile(
    r"^back to \d+"
    r"|\b(?:(?:previous|prior|preceding|following|next) (?:\w+ )?(?:year|quarter|month|day)s"
    rf"|the (?:{_NUMBER} )?(?:year|quarter|month|day)s (?:before|after)(?: that| it)?$)",
    re.IGNORECASE,
)
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def anchored(text: str, earlier: Cut) -> str:
    """After "Q3 2024", "Q2" is Q2 2024, and "the year before" is Q3 2023."""
    periods = [
        period
        for part in earlier.of(Kind.TIME)
        for piece in part.items
        if isinstance(piece.term, When)
        for period in piece.term.periods
    ]
    length, span = _LENGTH.fullmatch(text), _RECENT.search(earlier.text)
    # After a ranking, "make it 3" may be its length.
    if length and span and (length["last"] or not earlier.of(Kind.NUMBER, Kind.ORDER, Kind.BOUND)):
        return f"last {length['count']} {span['unit']}"
    if (unclear := _SPAN.search(text)) and periods:
        raise UnclearError(f'"{unclear[0]}" can mean more than one period.')
    if step := _STEP.search(text):
        unit, way = (step["unit"] or step["unit2"]).lower(), step["way"] or step["way2"]
        count = (step["count"] or "1").lower()
        steps = int(count) if count.isdecimal() else _COUNTS.index(count) + 1
        back = re.fullmatch(_BACK, way.lower())
        moved = _moved(periods, unit, -steps if back else steps)
        if moved is None:
            raise UnclearError(f'The earlier question has no one period to count "{step[0]}" from.')
        return f"{text[: step.start()]}{moved}{text[step.end() :]}"
    yearless = _YEARLESS.search(text)
    if not (yearless and periods) or YEAR.search(text) or re.search(r"(?i)last|this|next", text):
        return text
    years = {edge and edge.year for period in periods for edge in (period.start, period.end)}
    if len(years) > 1:
        raise UnclearError(f'It does not say which year "{yearless[0]}" is in.')
    return f"{text} {years.pop()}"


def closed_span(old: Term, new: Term) -> str | None:
    """After "since 2010", "until 2012" may be the other end of the span.

    After "2023", "since March" may likewise stop where 2023 does.
    """
    match old, new:
        case When((span,)), When((Period(None, date() as end),)) if not span.is_single or _cuts(
            span, end
        ):
            first, last = span.start, end
        case When((Period(_, date() as end) as span,)), When((Period(date() as start, None),)) if (
            span.start is None or _cuts(span, start)
        ):
            first, last = start, end
        case _:
            return None
    if first is None or first > last:
        return None
    is_years = (first.month, first.day, last.month, last.day) == (1, 1, 12, 31)
    return f"from {first.year} to {last.year}" if is_years else f"from {first} to {last}"


def _cuts(span: Period, day: date) -> bool:
    """Whether the day is inside a span that was named. "The last 5 years" names no end."""
    is_named = span.is_single or span.ends
    return bool(is_named and span.start and span.end and span.start < day < span.end)


def _moved(periods: list[Period], unit: str, steps: int) -> str | None:
    match periods:
        case [Period(date() as start, _, own) as period] if period.is_single and own:
            length = next(length for name, length in LENGTHS.items() if name == unit)
            # A year on from a quarter is a quarter. A quarter on from a year is nothing.
            if unit not in (own, "year") or period.newest_quarters:
                return None
            words = _words(start + length * steps, own, period.fiscal)
            return words and f"the end of {words}" if period.at_end else words
    return None


def _words(start: date, unit: Unit, fiscal: bool | None) -> str | None:
    year = {True: "FY", False: "calendar ", None: ""}[fiscal] + str(start.year)
    return {
        "year": year,
        "quarter": f"Q{quarter_of(start)} {year}",
        "month": f"{MONTH_NAMES[start.month - 1]} {start.year}",
        "day": start.isoformat(),
    }.get(unit)
