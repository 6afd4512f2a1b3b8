"""Smaller plans that show whether the warehouse holds what a plan needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlchord.core.language.periods import Period
from sqlchord.core.language.tokens import plural
from sqlchord.core.packs.measures import series_of, stored_measures
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.semantics import Measure, Subject
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Compare,
    Days,
    During,
    Figure,
    Filter,
    Fiscal,
    Identity,
    Named,
    OfKind,
    Plan,
    Size,
    Sized,
    is_aggregate,
    parts_of,
)
from sqlchord.core.planner.wording import describe_timing

# Each cause of an empty answer, after the plan that has no rows when it is the cause.
Checks = Iterator[tuple[Plan, str]]
_MOST_FIGURES_CHECKED = 3


def presence(plan: Plan, pack: Pack) -> Iterator[Plan]:
    """Plans that have rows if the named entities have data of the sort asked for, at any time."""
    for part in parts_of(plan, Plan):
        kinds = [each for each in part.filters if isinstance(each, OfKind)]
        named = _named(part)
        # An excluded name is in the wrong role if it never plays that one.
        for excluded in (
            each for each in part.filters if isinstance(each, Named) and each.negated and each.role
        ):
            yield Plan(
                part.table, (Identity(excluded.role),), (*kinds, replace(excluded, negated=False))
            )
        singles = [each for each in named if len(each.mentions) == 1]
        listed = [
            replace(each, mentions=(at,))
            for each in named
            if each not in singles
            for at in each.mentions
        ]
        figures = _at_any_time(_stored(part, pack)[:1], pack)
        for extra in [[each] for each in listed] or ([[]] if singles else []):
            yield Plan(part.table, (Identity(named[0].role), *figures), (*kinds, *singles, *extra))


def causes(plan: Plan, pack: Pack, labels: Sequence[str], holder: str) -> Checks:
    """Why an answer may be empty, from the broadest cause to the narrowest.

    `holder` is the words before "no such thing", as in "The warehouse holds".
    """
    for part in parts_of(plan, Plan):
        if part.table in pack.semantics.events:
            yield from _event_causes(part, pack, labels, holder, is_main=part is plan)
        else:
            yield from _figure_causes(part, pack, labels, holder)


def must_have_rows(plan: Plan, pack: Pack) -> bool:
    """A screen may rightly find nothing. A figure, or one entity's data, that is missing is not."""
    if next(parts_of(plan, Figure), None):
        return all(each.value == Aggregate("count") for each in parts_of(plan, Compare))
    is_look_up = all(isinstance(each, Named | OfKind | Sized) for each in plan.filters)
    event = pack.semantics.events.get(plan.table)
    return is_look_up and len(_named(plan)) == 1 and not (event and event.complete)


def _named(plan: Plan) -> list[Named]:
    return [each for each in plan.filters if isinstance(each, Named) and not each.negated]


def _whose(named: Sequence[Named], labels: Sequence[str]) -> str:
    return " or ".join(labels[at] for each in named for at in each.mentions).removesuffix(".")


def _stored(plan: Plan, pack: Pack) -> list[Figure]:
    """The stored figures that the plan's own values are computed from."""
    own = [each for each in plan.filters if isinstance(each, Compare)]
    figures = [
        replace(figure, measure=measure)
        for figure in parts_of((plan.outputs, tuple(own)), Figure)
        for measure in stored_measures(figure.measure, _subject(figure.measure, pack))
    ]
    return list(dict.fromkeys(figures))


def _subject(measure: Measure, pack: Pack) -> Subject:
    return pack.semantics.subjects[measure.table]


def _at_any_time(figures: Sequence[Figure], pack: Pack) -> list[Figure]:
    return [
        Figure(figure.measure, Fiscal() if series.fiscal else Days(), "original")
        for figure in figures
        for series in series_of(figure.measure, _subject(figure.measure, pack))
    ]


def _figure_causes(plan: Plan, pack: Pack, labels: Sequence[str], holder: str) -> Checks:
    named = _named(plan)
    whose = f" for {_whose(named, labels)}" if named else ""

    def holding(*figures: Figure) -> Plan:
        return Plan(plan.table, (Identity(), *figures), tuple(named))

    for figure in _stored(plan, pack)[:_MOST_FIGURES_CHECKED]:
        title = figure.measure.item or figure.measure.title
        if named:
            yield holding(*_at_any_time([figure], pack)), f"{holder} no {title}{whose}."
        when = describe_timing(figure.timing)
        yield (
            holding(replace(figure, money="original")),
            f"{holder} no {title}{whose} for that period: {when}.",
        )
        series = series_of(figure.measure, _subject(figure.measure, pack))
        is_converted = figure.money != "original" and (
            figure.money or any(s.currency for s in series)
        )
        if is_converted and (currencies := pack.semantics.currencies):
            remedy = f" Ask for it in {currencies.original[0]}." if currencies.original else ""
            yield (
                holding(figure),
                f"There is no exchange rate to convert the {title}{whose}.{remedy}",
            )


def _event_causes(
    plan: Plan, pack: Pack, labels: Sequence[str], holder: str, is_main: bool
) -> Checks:
    event = pack.semantics.events[plan.table]
    kinds = [each for each in plan.filters if isinstance(each, OfKind)]
    events = plural(kinds[0].kind.title if kinds else event.words[0])

    def holding(*filters: Filter) -> Plan:
        # With the named parties' roles filled, by anyone: their data may end sooner.
        roles = dict.fromkeys([event.own_role, *(each.role for each in _named(plan))])
        return Plan(plan.table, tuple(map(Identity, roles)), (*kinds, *filters))

    for named in [] if event.complete else _named(plan):
        part = (
            f"as {named.role.title}"
            if named.role and named.role != event.own_role
            else "as their subject"
        )
        yield (
            holding(named),
            f"{holder} no {events} with {_whose([named], labels)} {part}.",
        )
    for among in (
        each
        for each in plan.filters
        if isinstance(each, Among) and not (each.negated or event.complete)
    ):
        rows = " or ".join(dict.fromkeys(row.label for row in among.rows))
        which = f"whose {among.attribute.dimension.title} is {rows}"
        yield (
            holding(among),
            f"{holder} no {events} at all {which}.",
        )
    for during in (
        each for each in plan.filters if isinstance(each, During) and not each.attribute
    ):
        first, last = during.periods[0], during.periods[-1]
        cause = f"The warehouse's {events} do not reach that period: {first.describe()}."
        if first.start:
            yield holding(During((Period(first.start, None, None),))), cause
        if last.end:
            yield holding(During((Period(None, last.end, None),))), cause
    rowwise = [
        f
        for f in plan.filters
        if not (isinstance(f, Compare) and is_aggregate(f.value)) and f not in kinds
    ]
    is_summed = any(
        isinstance(value, Aggregate) and isinstance(value.of, Size) for value in plan.outputs
    )
    if is_main and (is_summed or (Sized(True) in rowwise and _named(plan))):
        matching = [each for each in rowwise if each != Sized(True)]
        yield holding(*matching), f"{holder} no such {events}."
        yield holding(*matching, Sized(True)), f"The size of those {events} is not disclosed."
