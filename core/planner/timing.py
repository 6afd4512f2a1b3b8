"""From an ask and its words about time to the figure, or the change, that it means."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import DAY, Period, Unit, containing
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.semantics import Series, Subject
from sqlchord.core.planner.asks import Ask
from sqlchord.core.planner.plan import Change, Days, Figure, Fiscal, Moment, Money, Timing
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

    def value(self, ask: Ask) -> Figure | Change:
        if ask.is_change:
            return self._change(ask)
        return Figure(ask.measure, self._timing(ask), self.money)

    def _series(self, ask: Ask) -> Series | None:
        series = series_of(ask.measure, self.subject)
        if len(series) == 1:
            return series[0]
        if ask.when or self.runs or self.grain or ask.is_change:
            reason = f"The {ask.measure.title} is known only at its newest."
            raise UnreadError(ask.when or ask.term, reason=reason)
        return None

    def _timing(self, ask: Ask) -> Timing | None:
        if (series := self._series(ask)) is None:
            return None
        return self._fiscal(ask) if series.fiscal else self._dated(ask, series)

    def _fiscal(self, ask: Ask) -> Fiscal:
        periods = ask.when.periods if ask.when else ()
        if self.grain not in (None, "year", "quarter"):
            raise UnreadError(
                ask.term, reason=f"The {ask.measure.title} is not held by {self.grain}."
            )
        quarterly = self.grain == "quarter"
        if not periods:
            if quarterly and not self.runs and not ask.newest:
                raise UnreadError(ask.term, reason="It does not say which quarters.")
            return Fiscal((), quarterly, None if self.runs and not ask.newest else 1)
        units = {period.unit for period in periods}
        if len(periods) == 1 and periods[0].newest_quarters and self.grain != "year":
            return Fiscal((), True, periods[0].newest_quarters)
        is_fiscal = all(p.fiscal is not False and not p.newest_quarters for p in periods)
        if (
            not is_fiscal
            or units not in ({"year"}, {"quarter"})
            or (units, self.grain) == ({"quarter"}, "year")
        ):
            raise UnreadError(
                ask.when, reason=f"The {ask.measure.title} is held by fiscal year and quarter."
            )
        return Fiscal(periods, quarterly or units == {"quarter"})

    def _dated(self, ask: Ask, series: Series) -> Moment | Days:
        periods = self._calendar_periods(ask)
        if series.every == "month" and self.grain == "day":
            raise UnreadError(ask.term, reason=f"The {ask.measure.title} is held by month.")
        is_one_day = len(periods) == 1 and periods[0].is_single and periods[0].unit == "day"
        is_one_end = len(periods) == 1 and periods[0].at_end and not self.grain
        is_summed = (
            ask.summary == "avg" or ask.measure.over_time or (ask.summary and ask.measure.flow)
        )
        if is_one_day or is_one_end:
            return self._end_of(periods[0], series)
        is_last = ask.newest or ask.term.words.lower().startswith("last ")
        if is_last and len(periods) == 1 and periods[0].start is None and periods[0].end:
            return self._on(periods[0].end, series)
        if not periods and self.runs and series.every == "day" and not self.grain:
            raise UnreadError(ask.term, reason="It does not say over what period.")
        if not periods and not self.runs and not self.grain and not ask.measure.over_time:
            return Moment(None, self.today if ask.newest else None)
        if (
            is_summed
            and (series.every == "day" or self.grain is None)
            and not self._averages_ends(ask, series)
        ):
            if not periods and not self.runs:
                raise UnreadError(ask.term, reason="It does not say over what period.")
            return Days(periods)
        if self.grain or self.runs or (ask.term.plural and series.every == "day"):
            return self._run(ask, periods, series)
        if len(periods) == 1 and periods[0].is_single and series.every == "month":
            return self._end_of(periods[0], series)
        if periods and all(period.is_single for period in periods) and series.every == "month":
            return Days(periods, periods[0].unit)
        raise UnreadError(
            ask.when, reason="Say 'at the end of', 'average' or 'by month' for that period."
        )

    def _averages_ends(self, ask: Ask, series: Series) -> bool:
        """ "Average market cap in 2024" of a group is across its members, at the year's end."""
        return series.every == "month" and not ask.measure.over_time and not self.one_subject

    def _run(self, ask: Ask, periods: tuple[Period, ...], series: Series) -> Days:
        if self.grain in (None, series.every):
            return Days(periods)
        if ask.measure.flow:
            raise UnreadError(ask.term, reason="Say 'total' or 'average'.")
        return Days(periods, self.grain)

    def _calendar_periods(self, ask: Ask) -> tuple[Period, ...]:
        periods = ask.when.periods if ask.when else ()
        if any(period.fiscal for period in periods):
            raise UnreadError(ask.when, reason=f"The {ask.measure.title} is held by calendar date.")
        return periods

    def _end_of(self, period: Period, series: Series) -> Moment:
        end = period.end or self.today
        if period.start and period.start <= self.today < end:
            return Moment(period.start, self.today)
        if end == self.today and period.unit != "day":
            return Moment(period.start, end)
        return self._on(end, series)

    def _on(self, day: date, series: Series) -> Moment:
        earliest = containing(day, "month").start if series.every == "month" else day - STALE_AFTER
        return Moment(earliest, day)

    def _change(self, ask: Ask) -> Change:
        measure = (
            self.subject.measures[ask.measure.change_of or ""]
            if ask.measure.change_of
            else ask.measure
        )
        series = self._series(ask)
        if ask.summary == "total" and ask.measure.change_of:
            raise UnreadError(ask.term, reason=f"Only the change in the {measure.title} is held.")
        if series is None or measure.unit in ("percent", "ratio") or (series.date and measure.flow):
            raise UnreadError(ask.term, reason=f"It cannot tell a change in the {measure.title}.")
        start, end, years = (
            self._fiscal_ends(ask) if series.fiscal else self._dated_ends(ask, series)
        )
        amounts = [amount for _, amount in ask.limits if amount.value]
        in_money = any(amount.unit != "percent" for amount in amounts) or (
            (self.in_money or ask.in_money) and not amounts
        )
        if in_money and not (
            years or ask.measure.change_of or Sense.GROWTH in ask.changes or self.in_percent
        ):
            return Change(
                Figure(measure, start, self.money), Figure(measure, end, self.money), "difference"
            )
        # A move in exchange rates is not growth, unless a currency is asked for.
        money = self.money or ("original" if series.currency else None)
        if self.in_money and series.currency:
            money = self.money
        return Change(Figure(measure, start, money), Figure(measure, end, money), "percent", years)

    def _fiscal_ends(self, ask: Ask) -> tuple[Timing, Timing, int | None]:
        timing = self._fiscal(ask)
        if ask.when and ask.when.periods[0].trailing:
            raise UnreadError(ask.when)
        is_stepwise = self.grain or self.runs or Sense.YEAR_ON_YEAR in ask.changes or timing.newest
        if Sense.CAGR not in ask.changes and (timing.is_single or is_stepwise):
            return replace(timing, year_before=True), timing, None
        first, last = _ends(ask)
        is_stated = ask.when and (
            ask.when.link is Sense.VERSUS or ask.when.words.lower().startswith(("from", "between"))
        )
        if is_stepwise or not (is_stated or Sense.CAGR in ask.changes) or first.unit != last.unit:
            raise UnreadError(ask.when, reason="Say 'by year', 'CAGR' or 'from … to …'.")
        years = last.start.year - first.start.year if first.start and last.start else 0
        if Sense.CAGR in ask.changes and (first.unit != "year" or years < 1):
            raise UnreadError(ask.when)
        start, end = (Fiscal((period,), timing.quarterly) for period in (first, last))
        return start, end, years if Sense.CAGR in ask.changes else None

    def _dated_ends(self, ask: Ask, series: Series) -> tuple[Timing, Timing, None]:
        periods = self._calendar_periods(ask)
        if not periods or self.grain or self.runs or ask.changes & {Sense.CAGR, Sense.YEAR_ON_YEAR}:
            raise UnreadError(
                ask.when or ask.term, reason="A change needs one period, such as a year."
            )
        period = periods[0]
        if period.ends or len(periods) > 1:
            first, last = _ends(ask)
            # "From March to June" may start at either end of March, unless only its end is held.
            if not (first.at_end or series.every == "month"):
                raise UnreadError(ask.when, reason="Say 'from the end of … to the end of …'.")
            return self._end_of(first, series), self._end_of(last, series), None
        if (
            period.start is None
            or period.at_end
            or (period.unit is None and series.every == "month" and period.start.day != 1)
        ):
            raise UnreadError(ask.when)
        return self._on(period.start - DAY, series), self._end_of(period, series), None


def _ends(ask: Ask) -> tuple[Period, Period]:
    """The two periods that a change runs between, earlier first."""
    periods = ask.when.periods if ask.when else ()
    if len(periods) == 1 and periods[0].ends:
        return periods[0].ends
    if len(periods) == 2 and all(period.is_single for period in periods):
        first, last = sorted(periods, key=lambda period: period.start or date.min)
        return first, last
    raise UnreadError(ask.when or ask.term, reason="It needs a first and a last period.")
