"""The two moments that a change runs between, and whether it is in money or in percent."""

from dataclasses import replace
from datetime import date

from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import DAY, Period
from sqlchord.core.packs.semantics import Series
from sqlchord.core.planner.plan import Change, Figure, Fiscal, Timing
from sqlchord.core.planner.subjects.asks import Ask
from sqlchord.core.planner.subjects.timing import Clock, calendar_periods, on, periods_of
from sqlchord.core.planner.unread import UnreadError


def change_of(ask: Ask, clock: Clock) -> Change:
    measure = clock.subject.measures.get(ask.measure.change_of or "", ask.measure)
    series = clock.series(ask)
    if ask.summary == "total" and ask.measure.change_of:
        raise UnreadError(ask.term, reason=f"Only the change in the {measure.title} is held.")
    if series is None or measure.unit in ("percent", "ratio") or (series.date and measure.flow):
        raise UnreadError(ask.term, reason=f"It cannot tell a change in the {measure.title}.")
    start, end = _fiscal_ends(ask, clock) if series.fiscal else _dated_ends(ask, clock, series)
    if _is_in_money(ask, clock):
        return Change(
            Figure(measure, start, clock.money), Figure(measure, end, clock.money), "difference"
        )
    # A move in exchange rates is not growth, unless a currency is asked for.
    money = "original" if series.currency and not clock.in_money else clock.money
    years = _years(ask) if Sense.CAGR in ask.changes else None
    return Change(Figure(measure, start, money), Figure(measure, end, money), "percent", years)


def _is_in_money(ask: Ask, clock: Clock) -> bool:
    if ask.measure.change_of or ask.changes & {Sense.GROWTH, Sense.CAGR} or clock.in_percent:
        return False
    if amounts := [amount for _, amount in ask.limits if amount.value]:
        return any(amount.unit != "percent" for amount in amounts)
    return clock.in_money or ask.in_money


def _fiscal_ends(ask: Ask, clock: Clock) -> tuple[Timing, Timing]:
    timing, is_compound = clock.fiscal(ask), Sense.CAGR in ask.changes
    if any(period.trailing for period in periods_of(ask)):
        raise UnreadError(ask.when)
    is_listed = ask.when and ask.when.link not in (None, Sense.VERSUS)
    is_stepwise = (
        is_listed or clock.grain or clock.runs or Sense.YEAR_ON_YEAR in ask.changes or timing.newest
    )
    if not is_compound and (timing.is_single or is_stepwise):
        return replace(timing, year_before=True), timing
    first, last = _ends(ask)
    # "Growth 2020-2024" may be one figure or five.
    is_one_step = ask.when and (
        ask.when.link is Sense.VERSUS or ask.when.words.lower().startswith(("from", "between"))
    )
    if is_stepwise or not (is_one_step or is_compound) or first.unit != last.unit:
        raise UnreadError(ask.when, reason="Say 'by year', 'CAGR' or 'from … to …'.")
    return Fiscal((first,), timing.quarterly), Fiscal((last,), timing.quarterly)


def _years(ask: Ask) -> int:
    first, last = _ends(ask)
    if first.unit != "year" or not (first.start and last.start) or first.start == last.start:
        raise UnreadError(ask.when)
    return last.start.year - first.start.year


def _dated_ends(ask: Ask, clock: Clock, series: Series) -> tuple[Timing, Timing]:
    periods = calendar_periods(ask)
    if not periods or clock.grain or clock.runs or ask.changes & {Sense.CAGR, Sense.YEAR_ON_YEAR}:
        raise UnreadError(ask.when or ask.term, reason="A change needs one period, such as a year.")
    period, is_monthly = periods[0], series.every == "month"
    if period.ends or len(periods) > 1:
        first, last = _ends(ask)
        # "From March to June" may start at either end of March, unless only its end is held.
        if not (first.at_end or is_monthly):
            raise UnreadError(ask.when, reason="Say 'from the end of … to the end of …'.")
        return clock.end_of(first, series), clock.end_of(last, series)
    if period.start is None or period.at_end or (is_monthly and period.start.day != 1):
        raise UnreadError(ask.when)
    return on(period.start - DAY, series), clock.end_of(period, series)


def _ends(ask: Ask) -> tuple[Period, Period]:
    """The two periods that a change runs between, earlier first."""
    periods = periods_of(ask)
    if len(periods) == 1 and periods[0].ends:
        return periods[0].ends
    if (
        len(periods) == 2
        and ask.when
        and ask.when.link is Sense.VERSUS
        and all(p.is_single for p in periods)
    ):
        first, last = sorted(periods, key=lambda period: period.start or date.min)
        # "Growth 2023 vs 2024" may compare two years' growth.
        if Sense.GROWTH not in ask.changes or last == periods[0]:
            return first, last
    raise UnreadError(ask.when or ask.term, reason="It needs a first and a last period.")
