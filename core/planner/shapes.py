"""The shape of an answer about subjects: what is listed, what is summed, and over what."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import ClassVar

from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Unit
from sqlchord.core.language.terms import Signed, Term
from sqlchord.core.packs.semantics import Measure, Subject
from sqlchord.core.planner.asks import Ask
from sqlchord.core.planner.phrases import Where
from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    Change,
    Compare,
    Days,
    Figure,
    Filter,
    Fiscal,
    Function,
    Identity,
    Operator,
    Plan,
    Ranking,
    TimeKey,
    Value,
)
from sqlchord.core.planner.qualifiers import threshold
from sqlchord.core.planner.unread import UnreadError

_MIRRORED: dict[Operator, Operator] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


@dataclass
class Order:
    ask: Ask
    descending: bool
    limit: int | None
    term: Term


@dataclass
class Request:
    """A question about subjects, with each word in its place."""

    # Stands for the number of subjects, where that is what is ranked.
    COUNT: ClassVar[Ask] = Ask(
        Measure(name="count", table="", unit=None, column="count"), Term(), 0
    )

    subject: Subject
    values: dict[Ask, Figure | Change] = field(default_factory=dict)
    filters: list[Filter] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    order: Order | None = None
    notes: tuple[str, ...] = ()
    # How many subjects it names. With none, it is about all that pass the filters.
    named: int = 0
    # It speaks of members ("companies", "banks"), not of a set as one thing ("the Dow").
    has_members: bool = False
    # "By company".
    each: bool = False
    plural: bool = False
    counts: bool = False
    # What is listed, ranked or counted instead of subjects: "which sector", "how many days".
    focus: Attribute | None = None
    counts_focus: bool = False
    time_focus: Unit | None = None
    groups: list[Attribute] = field(default_factory=list)
    # Lists of rows, such as "banks vs insurers", that may ask for a figure each.
    compared: list[tuple[Attribute, Where]] = field(default_factory=list)
    # "By month", and "monthly".
    by_time: Unit | None = None
    recurs: Unit | None = None
    in_percent: bool = False


def shape(request: Request) -> Plan:
    _require_sense(request)
    run = _run(request)
    summaries = {ask: _summary(request, ask, run) for ask in request.values}
    if request.counts or request.focus or any(summaries.values()):
        return _summed(request, summaries, run)
    return _listed(request, run)


def _require_sense(request: Request) -> None:
    has_screen = any(ask.limits or ask.direction for ask in request.values)
    is_summed = request.counts or any(ask.summary for ask in request.values)
    has_purpose = request.order or request.groups or request.focus or has_screen or is_summed
    if request.named and (
        request.groups or not (request.values or request.attributes or len(request.filters) > 1)
    ):
        raise UnreadError(reason="It does not say what to show.")
    if not (request.named or request.has_members or has_purpose):
        raise UnreadError(reason="It does not say which rows are meant.")
    if not (
        request.named
        or request.filters
        or request.has_members
        or request.order
        or request.groups
        or request.focus
    ):
        raise UnreadError(reason="It does not say which rows are meant.")


def _timed(value: Figure | Change) -> Figure:
    return value.end if isinstance(value, Change) else value


def _run(request: Request) -> Figure | None:
    """A figure that runs over several periods, if any does. All must then run alike."""
    figures = [_timed(value) for value in request.values.values()]
    running = [figure for figure in figures if figure.timing and not figure.timing.is_single]
    if running and len({(figure.timing, figure.measure.table) for figure in figures}) > 1:
        raise UnreadError(*(ask.term for ask in request.values), reason="Their periods differ.")
    if not running and (request.time_focus or (request.by_time and request.counts)):
        raise UnreadError(reason="It asks for periods, but names only one.")
    return running[0] if running else None


def _is_trailing(ask: Ask) -> bool:
    return bool(ask.when and ask.when.periods[0].trailing)


def _summary(request: Request, ask: Ask, run: Figure | None) -> Function | None:
    """How the ask's figures are summed up, if they are."""
    if (
        run
        and ask.measure.over_time
        and not ask.summary
        and not request.time_focus
        and request.recurs != "day"
    ):
        return ask.measure.over_time
    if run and _is_trailing(ask) and isinstance(run.timing, Fiscal):
        if ask.summary == "avg" or request.by_time or request.recurs:
            raise UnreadError(ask.when)
        return "sum"
    if ask.summary in ("avg", "sum"):
        return "avg" if ask.summary == "avg" else "sum"
    keys = bool(request.groups or request.focus)
    is_ranked_within = request.groups and request.order and request.has_members
    if keys and not ask.limits and not is_ranked_within and not (request.counts and ask.direction):
        return "sum"
    is_of_set = (
        not (request.named or request.order or ask.limits) and ask.at == 0 and not request.each
    )
    if ask.summary is None and is_of_set and ask.term.words.lower().startswith("total "):
        raise UnreadError(
            ask.term, reason="Say 'combined' for one figure, or 'by company' for one each."
        )
    if ask.summary != "total":
        return None
    is_one_each = request.order or ask.limits or request.named == 1 or request.each
    is_spelt_out = not ask.term.words.lower().startswith("total ")
    if run and not (request.by_time or request.recurs or request.time_focus):
        if not is_spelt_out:
            raise UnreadError(ask.term, reason="Say 'by year' or 'sum of'.")
        return "sum"
    if isinstance(run and run.timing, Days) and ask.measure.flow:
        return "sum"
    if request.named > 1 or (not is_one_each and ask.at > 0 and not is_spelt_out):
        raise UnreadError(ask.term, reason="Say 'combined', or leave out 'total'.")
    return None if is_one_each else "sum"


def _listed(request: Request, run: Figure | None) -> Plan:
    """One row for each subject, or for each subject and period."""
    values: dict[Ask, Value] = dict(request.values)
    is_screened = any(ask.limits or (ask.direction and not request.named) for ask in values)
    if run and (request.order or is_screened) and not (request.time_focus or request.named == 1):
        raise UnreadError(reason="It does not say whether any, each or all of the periods count.")
    if request.time_focus and not (
        request.order or is_screened or any(ask.direction for ask in values)
    ):
        raise UnreadError(reason="It asks for periods, but does not say which.")
    if request.named == 1 and request.order and not run:
        raise UnreadError(request.order.term, reason="It does not say over what period.")
    if request.groups and not (request.order and request.order.limit):
        raise UnreadError(reason="It does not say what to show for each group.")
    compared = [attribute for attribute, _ in request.compared]
    outputs = [*request.groups, Identity(), *compared, *request.attributes, *values.values()]
    per: tuple[Value, ...] = tuple(request.groups)
    if run and request.order and request.named > 1:
        per = (Identity(),)
    if run and request.order and request.by_time:
        raise UnreadError(request.order.term)
    return _plan(request, outputs, values, per)


def _summed(request: Request, summaries: dict[Ask, Function | None], run: Figure | None) -> Plan:
    """One row for each group."""
    values: dict[Ask, Value] = {
        ask: Aggregate(function, value) if (function := summaries[ask]) else value
        for ask, value in request.values.items()
    }
    summed = [ask for ask in values if summaries[ask]]
    if loose := [ask for ask in values if ask not in summed and not (ask.limits or ask.direction)]:
        raise UnreadError(
            *(ask.term for ask in loose), reason="It mixes totals with single figures."
        )
    keys, over_time = _keys(request, summed, run)
    for ask in summed:
        _require_summable(
            ask, summaries[ask], request.values[ask], over_time, Identity() not in keys
        )
        if ask.limits and not keys:
            raise UnreadError(ask.term)
    outputs: list[Value] = [*keys, *(values[ask] for ask in summed)]
    if request.counts:
        values[Request.COUNT] = Aggregate("count", request.focus if request.counts_focus else None)
        outputs.append(values[Request.COUNT])
    if request.order and (not keys or not isinstance(values[request.order.ask], Aggregate)):
        raise UnreadError(request.order.term, reason="It cannot sum up a ranking.")
    if request.attributes and Identity() not in keys:
        raise UnreadError(reason="It mixes totals with single attributes.")
    is_ranked_within = request.focus or Identity() in keys
    per = tuple(request.groups) if is_ranked_within else ()
    plan = _plan(request, [*outputs, *request.attributes], values, per)
    if any(map(_is_trailing, summed)) and run and isinstance(run.timing, Fiscal):
        if Identity() not in keys:
            raise UnreadError(reason="It cannot sum trailing quarters across a group.")
        complete = Compare(Aggregate("count"), ">=", Decimal(run.timing.newest or 0))
        plan = replace(plan, filters=(*plan.filters, complete))
    return replace(plan, distinct=not plan.is_grouped)


def _keys(request: Request, summed: list[Ask], run: Figure | None) -> tuple[list[Value], bool]:
    """What the rows are grouped by, and whether periods are summed up within a group."""
    keys: list[Value] = [*request.groups]
    if request.focus and not request.counts_focus:
        keys.append(request.focus)
    for attribute, where in request.compared:
        if where.link is Sense.VERSUS:
            keys.append(attribute)
        elif (
            where.link is not Sense.OR
            and attribute not in keys
            and not any(a.summary == "sum" for a in summed)
        ):
            raise UnreadError(where, reason="Say 'vs' for a figure each, or 'or' for one in all.")
    if run is None:
        if request.named == 1:
            raise UnreadError(
                *(ask.term for ask in summed), reason="It does not say over what period."
            )
        return keys, False
    grain = _grain_kept(request, summed, run)
    is_combined = any(ask.summary == "sum" for ask in summed) and not request.order
    is_each = (
        request.named == 1
        or (
            not grain
            and not is_combined
            and bool(request.named or request.order or any(a.limits for a in summed))
        )
        or any(ask.measure.over_time for ask in summed)
        or (
            request.named > 1
            and (request.counts or isinstance(run.timing, Days))
            and not is_combined
        )
    ) and not request.focus
    is_rowwise = grain and (
        isinstance(run.timing, Fiscal)
        or (isinstance(run.timing, Days) and run.timing.ends)
        or grain == "day"
    )
    if (request.counts and not request.time_focus and not (grain and is_rowwise)) or (
        is_each and request.counts and summed
    ):
        raise UnreadError(reason="It does not say whether any, each or all of the periods count.")
    if is_each and is_rowwise and not request.counts:
        raise UnreadError(
            *(ask.term for ask in summed), reason="There is one figure for each period."
        )
    if not is_each and not grain and any(ask.summary == "avg" for ask in summed):
        raise UnreadError(reason="Say 'by year' for the group's average in each period.")
    if not is_each and request.counts and request.time_focus:
        raise UnreadError(reason="It does not say whose periods to count.")
    times = [TimeKey(grain, run)] if grain else []
    return [*keys, *([Identity()] if is_each else []), *times], not is_rowwise and not _is_monthly(
        run, grain
    )


def _is_monthly(run: Figure, grain: Unit | None) -> bool:
    return grain == "month" and not run.measure.flow and run.measure.unit == "money"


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


def _require_summable(
    ask: Ask,
    function: Function | None,
    value: Figure | Change,
    over_time: bool,
    over_subjects: bool,
) -> None:
    is_difference = isinstance(value, Change) and value.style == "difference"
    unit = ask.measure.unit if is_difference or isinstance(value, Figure) else "percent"
    adds_up = unit in ("money", "quantity") or (unit == "price" and not over_subjects)
    is_mixed = over_subjects and _timed(value).money == "original" and unit in ("money", "price")
    if (
        unit is None
        or is_mixed
        or (function == "sum" and not (adds_up and (ask.measure.flow or not over_time)))
    ):
        raise UnreadError(ask.term, reason=f"The {ask.measure.title} does not add up that way.")


def _plan(
    request: Request, outputs: list[Value], values: dict[Ask, Value], per: tuple[Value, ...]
) -> Plan:
    screens = [each for ask, value in values.items() for each in _screens(request, ask, value)]
    ranking = None
    if order := request.order:
        _require_comparable(request, order.ask)
        is_loss = isinstance(order.ask.term, Signed) and not order.ask.term.positive
        descending = order.descending != (order.ask.direction < 0 or is_loss)
        ranking = Ranking(values[order.ask], descending, order.limit, per if order.limit else ())
    return Plan(
        table=request.subject.table,
        outputs=tuple(dict.fromkeys(outputs)),
        filters=(*request.filters, *screens),
        ranking=ranking,
        notes=request.notes,
    )


def _require_comparable(request: Request, ask: Ask) -> None:
    value = request.values.get(ask)
    if isinstance(value, Figure) and value.money == "original" and request.named != 1:
        raise UnreadError(ask.term, reason="Figures in different currencies cannot be ranked.")
    is_relative = ask.changes & {Sense.GROWTH, Sense.GREW, Sense.CAGR} or request.in_percent
    is_relative = is_relative or (request.order and request.order.term.words.lower() == "fastest")
    if (
        isinstance(value, Change)
        and value.style == "percent"
        and ask.measure.unit == "money"
        and not is_relative
    ):
        raise UnreadError(ask.term, reason="Say 'in percent' or name a currency.")
    if (
        request.order
        and request.order.term.words.lower() == "fastest"
        and not isinstance(value, Change)
    ):
        raise UnreadError(request.order.term)


def _screens(request: Request, ask: Ask, value: Value) -> list[Compare]:
    if ask is Request.COUNT:
        return []
    inner = request.values[ask]
    is_percent = isinstance(inner, Change) and inner.style == "percent"
    is_ranked = request.order is not None and request.order.ask is ask
    is_shown = request.named and not request.time_focus
    if (
        ask.direction
        and not ask.limits
        and not is_ranked
        and not is_shown
        and not isinstance(value, Aggregate)
    ):
        return [Compare(value, ">" if ask.direction > 0 else "<", Decimal(0))]
    screens = []
    for operator, amount in ask.limits:
        number = threshold(
            amount,
            "percent" if is_percent else ask.measure.unit,
            None if is_percent else _timed(inner).money,
        )
        if number is None or (ask.direction and number < 0):
            raise UnreadError(ask.term, reason="Give the bound its unit, as in $5bn or 5%.")
        sign = -1 if ask.direction < 0 else 1
        screens.append(Compare(value, operator if sign > 0 else _MIRRORED[operator], sign * number))
        if ask.direction and operator in ("<", "<=") and len(ask.limits) == 1:
            # "Fell less than 5%" still fell.
            screens.append(Compare(value, ">" if sign > 0 else "<", Decimal(0)))
    return screens
