"""The shape of an answer about subjects: a row for each, or for each group."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Signed, Term
from sqlchord.core.planner.plan import (
    MIRRORED,
    Aggregate,
    Attribute,
    Change,
    Compare,
    Figure,
    Fiscal,
    Function,
    Identity,
    Plan,
    Ranking,
    Value,
)
from sqlchord.core.planner.qualifiers import threshold
from sqlchord.core.planner.subjects import summaries
from sqlchord.core.planner.subjects.asks import Ask
from sqlchord.core.planner.subjects.request import Order, Request
from sqlchord.core.planner.unread import UnreadError, says


def shape(request: Request) -> Plan:
    _require_sense(request)
    run = summaries.running_figure(request)
    functions = {ask: f for ask in request.values if (f := summaries.summary_of(request, ask, run))}
    if request.counts or request.focus or functions:
        return _summed(request, functions, run)
    return _listed(request, run)


def _require_sense(request: Request) -> None:
    if request.named:
        has_content = request.values or request.attributes or len(request.filters) > 1
        if request.groups or not has_content:
            raise UnreadError(reason="It does not say what to show.")
        return
    is_arranged = request.has_members or request.order or request.groups or request.focus
    is_reduced = request.counts or any(a.limits or a.direction or a.summary for a in request.values)
    # "The Dow's return" is not that of each of its members.
    if not (is_arranged or (request.filters and (is_reduced or not request.values))):
        raise UnreadError(reason="It does not say which rows are meant.")


def _listed(request: Request, run: Figure | None) -> Plan:
    """One row for each subject, or for each subject and period."""
    order, asks = request.order, request.values
    is_picked = order or any(ask.limits or (ask.direction and not request.named) for ask in asks)
    if run and is_picked and not (request.time_focus or request.named == 1):
        raise UnreadError(reason=summaries.WHICH_PERIODS)
    if request.time_focus and not (is_picked or any(ask.direction for ask in asks)):
        raise UnreadError(reason="It asks for periods, but does not say which.")
    is_rank_among_others = order and not order.limit and not any(ask.when for ask in asks)
    if order and (
        (request.named == 1 and (is_rank_among_others or not run)) or (run and request.by_time)
    ):
        raise UnreadError(order.term, reason="It does not say over what period.")
    # "Which year, 2023 vs 2024" picks one of the two, but "the high, 2023 vs 2024" wants both.
    compared = summaries.compared_periods(request)
    if order and order.limit and compared and request.time_focus != compared.periods[0].unit:
        raise UnreadError(order.term, reason="Ask for each period apart.")
    if request.groups and not (order and order.limit):
        raise UnreadError(reason="It does not say what to show for each group.")
    attributes = [*(Attribute(where.dimension) for where in request.compared), *request.attributes]
    attributes += [order.by] if order and isinstance(order.by, Attribute) else []
    outputs: list[Value] = [*request.groups, Identity(), *attributes, *asks.values()]
    sides = [Attribute(where.dimension) for where in request.compared if where.link is Sense.VERSUS]
    per: tuple[Value, ...] = (
        (Identity(),) if run and request.named > 1 else (*request.groups, *sides)
    )
    return _plan(request, outputs, dict(asks), tuple(dict.fromkeys(per)))


def _summed(request: Request, functions: dict[Ask, Function], run: Figure | None) -> Plan:
    """One row for each group."""
    summed = list(functions)
    if loose := [a for a in request.values if a not in summed and not (a.limits or a.direction)]:
        raise UnreadError(
            *(ask.term for ask in loose), reason="It mixes totals with single figures."
        )
    if request.named == 1 and not run:
        raise UnreadError(*(ask.term for ask in summed), reason="It does not say over what period.")
    if request.compares_names and not run:
        raise UnreadError(reason="'A vs B' has nothing to sum up. Say 'A and B' for one figure.")
    run_keys, over_time = summaries.run_keys(request, summed, run) if run else ([], False)
    keys = [*summaries.group_keys(request, summed), *run_keys]
    is_each = Identity() in keys
    values: dict[Ask, Value] = dict(request.values)
    for ask, function in functions.items():
        summaries.require_summable(
            ask, request.values[ask], function == "sum", over_time, not is_each
        )
        values[ask] = Aggregate(function, request.values[ask])
    _require_groups(request, summed, keys)
    counts = [_count(request)] if request.counts else []
    outputs = [*keys, *(values[ask] for ask in summed), *counts, *request.attributes]
    plan = _plan(
        request, outputs, values, tuple(request.groups) if request.focus or is_each else ()
    )
    is_trailing = any(summaries.is_trailing(ask, run) for ask in summed)
    if is_trailing and run and isinstance(run.timing, Fiscal):
        if not is_each:
            raise UnreadError(reason="It cannot sum trailing quarters across a group.")
        has_every_quarter = Compare(Aggregate("count"), ">=", Decimal(run.timing.newest or 0))
        plan = replace(plan, filters=(*plan.filters, has_every_quarter))
    return replace(plan, distinct=not plan.is_grouped)


def _count(request: Request) -> Aggregate:
    return Aggregate("count", request.focus if request.counts_focus else None)


def _require_groups(request: Request, summed: list[Ask], keys: list[Value]) -> None:
    if not keys and (bounded := [ask.term for ask in summed if ask.limits]):
        raise UnreadError(*bounded)
    order = request.order
    if order and not (keys and (order.by is None or order.by in summed)):
        raise UnreadError(order.term, reason="It cannot sum up a ranking.")
    # "Sectors that lost money" may be about their totals or about any one member.
    screens = [ask.term for ask in request.values if ask not in summed]
    if screens and request.focus and not request.counts:
        raise UnreadError(*screens, reason="Say 'total' or 'average'.")
    # "Stocks at a 52-week high" does not ask what each one's high is.
    extremes = [ask.term for ask in summed if ask.measure.over_time and not ask.limits]
    if extremes and not (request.named or order):
        raise UnreadError(*extremes)
    if request.attributes and Identity() not in keys:
        raise UnreadError(reason="It mixes totals with single attributes.")


def _plan(
    request: Request, outputs: list[Value], values: dict[Ask, Value], per: tuple[Value, ...]
) -> Plan:
    screens = [each for ask, value in values.items() for each in _screens(request, ask, value)]
    order = request.order
    return Plan(
        table=request.subject.table,
        outputs=tuple(dict.fromkeys(outputs)),
        filters=(*request.filters, *screens),
        ranking=_ranking(request, order, values, per if order.limit else ()) if order else None,
        notes=request.notes,
    )


def _ranking(
    request: Request, order: Order, values: dict[Ask, Value], per: tuple[Value, ...]
) -> Ranking:
    if not isinstance(ask := order.by, Ask):
        return Ranking(ask or _count(request), order.descending, order.limit, per)
    _require_rankable(request, ask, order.term)
    # The biggest fall and the biggest loss are the lowest values.
    is_reversed = ask.direction < 0 or (isinstance(ask.term, Signed) and not ask.term.positive)
    return Ranking(values[ask], order.descending != is_reversed, order.limit, per)


def _require_rankable(request: Request, ask: Ask, word: Term) -> None:
    value, is_fastest = request.values[ask], says(word, Sense.FASTEST)
    if isinstance(value, Change):
        is_growth = ask.changes & {Sense.GROWTH, Sense.GREW, Sense.CAGR}
        is_relative = is_growth or request.in_percent or is_fastest
        if value.style == "percent" and ask.measure.unit == "money" and not is_relative:
            raise UnreadError(ask.term, reason="Say 'in percent', or name a currency.")
        return
    # For a debt or a multiple, it is not plain which end is best.
    is_judged = says(word, Sense.WORST) or (says(word, Sense.BEST) and not ask.measure.flow)
    if is_fastest or (is_judged and ask.measure.unit != "percent"):
        raise UnreadError(word)
    if value.money == "original" and request.named != 1:
        raise UnreadError(ask.term, reason="Figures in different currencies cannot be ranked.")


def _screens(request: Request, ask: Ask, value: Value) -> Iterator[Compare]:
    figure, sign = request.values[ask], -1 if ask.direction < 0 else 1
    is_percent = isinstance(figure, Change) and figure.style == "percent"
    for operator, amount in ask.limits:
        if is_percent:
            number = threshold(amount, "percent", None)
        else:
            number = threshold(
                amount, ask.measure.unit, summaries.last_figure(figure).money, ask.measure.scale
            )
        if number is None or (ask.direction and number < 0):
            raise UnreadError(ask.term, reason="Give the bound its unit, as in $5bn or 5%.")
        yield Compare(value, operator if sign > 0 else MIRRORED[operator], sign * number)
    # "Stocks that fell" is a screen, and "fell less than 5%" still fell.
    is_ranked = request.order is not None and request.order.by is ask
    is_only_shown = (
        is_ranked or (request.named and not request.time_focus) or isinstance(value, Aggregate)
    )
    has_floor = any(operator in (">", ">=") for operator, _ in ask.limits)
    if ask.direction and not has_floor and (ask.limits or not is_only_shown):
        yield Compare(value, ">" if sign > 0 else "<", Decimal(0))
