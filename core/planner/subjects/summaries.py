"""Whether figures are summed up, and over what: periods, subjects or both."""

from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import LENGTHS, Unit
from sqlchord.core.language.terms import When
from sqlchord.core.packs.measures import series_of
from sqlchord.core.planner.phrases import UNITS
from sqlchord.core.planner.plan import (
    Attribute,
    Change,
    Days,
    Figure,
    Fiscal,
    Function,
    Identity,
    TimeKey,
    Value,
)
from sqlchord.core.planner.subjects.asks import Ask
from sqlchord.core.planner.subjects.request import Request
from sqlchord.core.planner.unread import UnreadError

WHICH_PERIODS = "It does not say whether any, each or all of the periods count."


def last_figure(value: Figure | Change) -> Figure:
    return value.end if isinstance(value, Change) else value


def running_figure(request: Request) -> Figure | None:
    """A figure that runs over several periods, if any does. All must then run alike."""
    figures = [last_figure(value) for value in request.values.values()]
    running = [figure for figure in figures if figure.timing and not figure.timing.is_single]
    if running and len({figure.timing for figure in figures}) > 1:
        raise UnreadError(*(ask.term for ask in request.values), reason="Their periods differ.")
    # Each row of the one would be paired with every row of the other.
    if running and len({tuple(series_of(f.measure, request.subject)) for f in figures}) > 1:
        terms = (ask.term for ask in request.values)
        raise UnreadError(*terms, reason="They are held for different dates. Ask for each apart.")
    if not running and (request.time_focus or (request.by_time and request.counts)):
        raise UnreadError(reason="It asks for periods, but names only one.")
    return running[0] if running else None


def is_trailing(ask: Ask, run: Figure | None) -> bool:
    return bool(
        ask.when and ask.when.periods[0].trailing and run and isinstance(run.timing, Fiscal)
    )


def summary_of(request: Request, ask: Ask, run: Figure | None) -> Function | None:
    """How the ask's figures are summed up, if they are."""
    is_by_day = request.time_focus or request.recurs == "day"
    if run and ask.measure.over_time and not (ask.summary or is_by_day):
        return ask.measure.over_time
    if is_trailing(ask, run):
        if ask.summary == "avg" or request.by_time or request.recurs:
            raise UnreadError(ask.when)
        return "sum"
    if ask.summary in ("avg", "sum"):
        return "avg" if ask.summary == "avg" else "sum"
    # "Revenue by sector" sums, but "the top company by revenue in each sector" does not.
    order = request.order if request.groups else None
    is_ranked_within = order and request.has_members
    if order and order.limit == 1 and not (request.has_members or ask.summary):
        raise UnreadError(order.term, reason="Say whether to rank the groups or within each.")
    is_screen = ask.limits or (request.counts and ask.direction)
    if (request.groups or request.focus) and not (is_screen or is_ranked_within):
        return "sum"
    return _total(request, ask, run) if ask.summary or ask.is_named_total else None


def _total(request: Request, ask: Ask, run: Figure | None) -> Function | None:
    """What "total" means, where it may be only part of the item's name."""
    is_one_each = request.order or ask.limits or request.named == 1 or request.each
    if ask.summary is None:
        if ask.at == 0 and not (is_one_each or request.named):
            raise UnreadError(
                ask.term, reason="Say 'combined' for one figure, or 'by …' for one each."
            )
        return None
    if run and not (request.by_time or request.recurs or request.time_focus):
        if ask.is_named_total:
            raise UnreadError(ask.term, reason="Say 'by year' or 'sum of'.")
        return "sum"
    if run and isinstance(run.timing, Days) and ask.measure.flow:
        return "sum"
    if request.named > 1 or (ask.is_named_total and ask.at > 0 and not is_one_each):
        raise UnreadError(ask.term, reason="Say 'combined', or leave out 'total'.")
    return None if is_one_each else "sum"


def group_keys(request: Request, summed: list[Ask]) -> list[Value]:
    """The attributes that the rows are grouped by."""
    keys: list[Value] = [*request.groups]
    if request.focus and not request.counts_focus:
        keys.append(request.focus)
    is_combined = any(ask.summary == "sum" for ask in summed)
    for where in request.compared:
        if where.link is Sense.VERSUS:
            keys.append(Attribute(where.dimension))
        elif not (where.link is Sense.OR or Attribute(where.dimension) in keys or is_combined):
            raise UnreadError(where, reason="Say 'vs' for a figure each, or 'or' for one in all.")
    return keys


def run_keys(request: Request, summed: list[Ask], run: Figure) -> tuple[list[Value], bool]:
    """The subject and period that a run is grouped by, and whether periods are summed up."""
    grain = _grain_kept(request, summed, run)
    if compared := compared_periods(request):
        grain = _grain_that_parts(compared, grain, request, run)
    is_each = _is_for_each_subject(request, summed, run, grain)
    has_row_a_period = bool(grain) and (
        not isinstance(run.timing, Days)
        or bool(run.timing.ends)
        or grain == "day"
        or _is_monthly(run, grain)
    )
    if request.counts and ((is_each and summed) or not (request.time_focus or has_row_a_period)):
        raise UnreadError(reason=WHICH_PERIODS)
    if request.counts and request.time_focus and not is_each:
        raise UnreadError(reason="It does not say whose periods to count.")
    if is_each and has_row_a_period and not request.counts:
        raise UnreadError(*(ask.term for ask in summed), reason="There is one for each period.")
    if not (is_each or grain) and any(ask.summary == "avg" for ask in summed):
        raise UnreadError(reason="Say 'by year' for the group's average in each period.")
    subjects: list[Value] = [Identity()] if is_each else []
    return [*subjects, *([TimeKey(grain, run)] if grain else [])], not has_row_a_period


def compared_periods(request: Request) -> When | None:
    """Such as "2023 vs 2024", unless a change runs from the one to the other."""
    whens = (ask.when for ask in request.values if not ask.is_change)
    return next((when for when in whens if when and when.link is Sense.VERSUS), None)


def _grain_that_parts(when: When, grain: Unit | None, request: Request, run: Figure) -> Unit:
    """The unit of time whose rows keep compared periods apart."""
    unit, units = when.periods[0].unit, list(LENGTHS)
    if unit and grain and units.index(grain) <= units.index(unit):
        return grain
    are_single = unit in UNITS.values() and all(period.is_single for period in when.periods)
    has_finer_rows = isinstance(run.timing, Fiscal) and run.timing.quarterly and unit == "year"
    if unit is None or grain or request.order or has_finer_rows or not are_single:
        raise UnreadError(when, reason="Ask for each period apart.")
    return unit


def _is_monthly(run: Figure, grain: Unit | None) -> bool:
    return grain == "month" and not run.measure.flow and run.measure.unit == "money"


def _is_for_each_subject(
    request: Request, summed: list[Ask], run: Figure, grain: Unit | None
) -> bool:
    if request.focus:
        return False
    if request.named == 1 or request.compares_names or any(ask.measure.over_time for ask in summed):
        return True
    if any(ask.summary == "sum" for ask in summed) and not request.order:
        return False
    if request.named and (request.counts or isinstance(run.timing, Days)):
        return True
    return not grain and bool(request.named or request.order or any(ask.limits for ask in summed))


def _grain_kept(request: Request, summed: list[Ask], run: Figure) -> Unit | None:
    """The unit of time that the answer keeps a row for."""
    if request.time_focus and request.counts:
        if request.by_time:
            raise UnreadError(reason="It counts one unit of time by another.")
        return None
    if request.by_time or request.time_focus:
        return request.by_time or request.time_focus
    # "Average daily volume" and "average annual revenue" name the rows that are averaged.
    is_averaged = any(ask.summary == "avg" for ask in summed)
    if is_averaged and (request.recurs == "day" or isinstance(run.timing, Fiscal)):
        return None
    if is_averaged and request.recurs and any(ask.measure.flow for ask in summed):
        raise UnreadError(reason=f"Say 'by {request.recurs}' or 'daily'.")
    return request.recurs


def require_summable(
    ask: Ask, value: Figure | Change, is_sum: bool, over_time: bool, over_subjects: bool
) -> None:
    unit = "percent" if isinstance(value, Change) and value.style == "percent" else ask.measure.unit
    adds_up = unit in ("money", "quantity") or (unit == "price" and not over_subjects)
    accrues = ask.measure.flow or not over_time
    is_mixed = (
        over_subjects and last_figure(value).money == "original" and unit in ("money", "price")
    )
    if unit is None or is_mixed or (is_sum and not (adds_up and accrues)):
        raise UnreadError(ask.term, reason=f"The {ask.measure.title} does not add up that way.")
