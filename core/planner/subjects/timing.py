"""From an ask and its words about time to the periods or dates that it means."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from sqlchord.core.language.periods import Period, Unit, containing
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.semantics import Series, Subject
from sqlchord.core.planner.plan import Days, Figure, Fiscal, Moment, Money
from sqlchord.core.planner.subjects.asks import Ask
from sqlchord.core.planner.unread import UnreadError

# A daily figure stands in for this many days without one: a long weekend and more.
STALE_AFTER = timedelta(days=7)


@dataclass(frozen=True)
class Clock:
    """What the whole question says about time and money."""

    subject: Subject
    today: date
    money: Money = None
    # "By quarter", "monthly", "which day".
    grain: Unit | None = None
    # It asks for a run of periods, even if it names none: "by year", "trend".
    runs: bool = False
    # It asks for a change in money ("in dollar terms") or in percent.
    in_money: bool = False
    in_percent: bool = False
    # It names one subject, so an average or a rank can only be over time.
    one_subject: bool = False

    def figure(self, ask: Ask) -> Figure:
        if (series := self.series(ask)) is None:
            return Figure(ask.measure, None, self.money)
        timing = self.fiscal(ask) if series.fiscal else self._dated(ask, series)
        return Figure(ask.measure, timing, self.money)

    def series(self, ask: Ask) -> Series | None:
        """The ask's one series. A measure with none, or with several, has only a newest value."""
        series = series_of(ask.measure, self.subject)
        if len(series) == 1:
            return series[0]
        if ask.when or self.runs or self.grain:
            raise _unheld(ask, "known only at its newest")
        return None

    def fiscal(self, ask: Ask) -> Fiscal:
        periods, quarterly = _with_openings(ask, "day"), self.grain == "quarter"
        if self.grain not in (None, "year", "quarter"):
            raise _unheld(ask, f"not held by {self.grain}")
        if not periods and quarterly and not (self.runs or ask.newest):
            raise UnreadError(ask.term, reason="It does not say which quarters.")
        if not periods:
            return Fiscal((), quarterly, None if self.runs and not ask.newest else 1)
        if len(periods) == 1 and periods[0].newest_quarters and self.grain != "year":
            return Fiscal((), True, periods[0].newest_quarters)
        units = {period.unit for period in periods}
        fits = units == {"year"} or (units == {"quarter"} and self.grain != "year")
        if not fits or any(period.fiscal is False or period.newest_quarters for period in periods):
            raise _unheld(ask, "held by fiscal year and quarter")
        return Fiscal(periods, quarterly or units == {"quarter"})

    def _dated(self, ask: Ask, series: Series) -> Moment | Days:
        periods = calendar_periods(ask)
        if series.every == "month" and self.grain == "day":
            raise _unheld(ask, "held by month")
        if moment := self._moment(ask, series):
            return moment
        is_summed = (
            ask.measure.over_time or ask.summary == "avg" or (ask.summary and ask.measure.flow)
        )
        # The "average market cap in 2024" of a group is across its members, at the year's end.
        is_over_time = series.every == "day" or (
            not self.grain and (self.one_subject or ask.measure.over_time)
        )
        if not periods and not self.grain and (series.every == "day" or not self.runs):
            raise UnreadError(ask.term, reason="It does not say over what period.")
        if is_summed and is_over_time:
            return Days(periods)
        if self.grain or self.runs or (ask.term.plural and series.every == "day"):
            return self._run(ask, series)
        if series.every == "month" and all(period.is_single for period in periods):
            return (
                self.end_of(periods[0], series)
                if len(periods) == 1
                else Days(periods, periods[0].unit)
            )
        raise UnreadError(ask.when, reason="Say 'at the end of', 'average' or 'by month'.")

    def _moment(self, ask: Ask, series: Series) -> Moment | None:
        """The one date that the ask is about, if its words name one."""
        periods = periods_of(ask)
        if self.grain not in (None, "day") or len(periods) > 1:
            return None
        if not periods:
            is_newest = not (self.runs or self.grain or ask.measure.over_time)
            return Moment(None, self.today if ask.newest else None) if is_newest else None
        (period,) = periods
        if (period.is_single and period.unit == "day") or (period.at_end and not self.grain):
            return self.end_of(period, series)
        # "The last close before …".
        is_last = ask.newest or ask.term.words.lower().startswith("last ")
        return on(period.end, series) if is_last and period.end and not period.start else None

    def _run(self, ask: Ask, series: Series) -> Days:
        periods = _with_openings(ask, series.every if self.grain in (None, "day") else "month")
        if any(
            period.unit == "day" and period.is_single for period in periods
        ) and self.grain not in (None, "day"):
            raise UnreadError(ask.when)
        if self.grain in (None, series.every):
            return Days(periods)
        if ask.measure.flow:
            raise UnreadError(ask.term, reason="Say 'total' or 'average'.")
        return Days(periods, self.grain)

    def end_of(self, period: Period, series: Series) -> Moment:
        """The last date with data in a period, or in so much of it as has passed."""
        end = period.end or self.today
        is_unfinished = (
            (period.start or end) <= self.today <= end
            and period.unit != "day"
            and not (period.at_end and end > self.today)
        )
        return Moment(period.start, self.today) if is_unfinished else on(end, series)


def on(day: date, series: Series) -> Moment:
    earliest = containing(day, "month").start if series.every == "month" else day - STALE_AFTER
    return Moment(earliest, day)


def periods_of(ask: Ask) -> tuple[Period, ...]:
    return ask.when.periods if ask.when else ()


def _with_openings(ask: Ask, unit: Unit) -> tuple[Period, ...]:
    """A level "from the end of 2022" has a figure in that last day or month. A flow has none."""

    def opened(period: Period) -> Period:
        first = period.ends[0] if period.ends and not ask.measure.flow else None
        if not (first and first.at_end and first.end):
            return period
        return replace(period, start=containing(first.end, unit).start)

    return tuple(map(opened, periods_of(ask)))


def calendar_periods(ask: Ask) -> tuple[Period, ...]:
    if any(period.fiscal for period in periods_of(ask)):
        raise _unheld(ask, "held by calendar date")
    return periods_of(ask)


def _unheld(ask: Ask, how: str) -> UnreadError:
    return UnreadError(ask.when or ask.term, reason=f"The {ask.measure.title} is {how}.")
