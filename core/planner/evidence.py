"""Smaller plans that show whether the warehouse holds what a plan needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from sqlchord.core.language.numeric_dates import YEARS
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
    Part,
    Plan,
    Size,
    Sized,
    parts_of,
)
from sqlchord.core.planner.subjects.memberships import memberships
from sqlchord.core.planner.wording import describe_timing

# Each cause of an empty answer, after the plan that has no rows when it is the cause.
Checks = Iterator[tuple[Plan, str]]
_MOST_FIGURES_CHECKED = 3


def presence(plan: Plan, pack: Pack) -> Iterator[Plan]:
    """Plans that have rows if the named entities have data of the sort asked for, at any time."""
    for part in parts_of(plan, Plan):
        kinds = _filters(part, OfKind)
        named = part.named
        # An excluded name is in the wrong role if it never plays that one.
        for name in _filters(part, Named):
            if name.negated and name.role:
                playing = replace(name, negated=False)
                yield Plan(part.table, (Identity(name.role),), (*kinds, playing))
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
            events = _Events(part, pack, holder)
            yield from events.absent_names_and_rows(labels)
            yield from events.periods_out_of_reach()
            if part is plan:
                yield from events.undisclosed_sizes()
        else:
            yield from _figure_causes(part, pack, labels, holder)
            yield from _undated_memberships(part, pack, holder)


def must_have_rows(plan: Plan, pack: Pack) -> bool:
    """A screen may rightly find nothing. A figure, or one entity's data, that is missing is not."""
    if next(parts_of(plan, Figure), None):
        return all(each.value == Aggregate("count") for each in parts_of(plan, Compare))
    is_look_up = all(isinstance(each, Named | OfKind | Sized) for each in plan.filters)
    event = pack.semantics.events.get(plan.table)
    return is_look_up and len(plan.named) == 1 and not (event and event.complete)


def _filters(plan: Plan, sort: type[Part]) -> list[Part]:
    return [each for each in plan.filters if isinstance(each, sort)]


def _whose(named: Sequence[Named], labels: Sequence[str]) -> str:
    return " or ".join(labels[at] for each in named for at in each.mentions).removesuffix(".")


def _stored(plan: Plan, pack: Pack) -> list[Figure]:
    """The stored figures that the plan's own values are computed from."""
    figures = [
        replace(figure, measure=measure)
        for figure in parts_of((plan.outputs, tuple(_filters(plan, Compare))), Figure)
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
    named = plan.named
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


def _undated_memberships(plan: Plan, pack: Pack, holder: str) -> Checks:
    """No one was "added in 2024" to an index for which no date is held at all."""
    for during in _filters(plan, During):
        if attribute := during.attribute:
            ever = During((Period(date(YEARS.start, 1, 1), None, None),), attribute)
            held = (m for m in memberships(plan, attribute, pack.schema) if not m.negated)
            for among, row in ((each, one) for each in held for one in each.rows):
                dated = Plan(plan.table, (Identity(),), (replace(among, rows=(row,)), ever))
                yield dated, f"{holder} no {attribute.dimension.title} for {row.label}."


class _Events:
    """The causes of an empty answer about events."""

    def __init__(self, plan: Plan, pack: Pack, holder: str) -> None:
        self._plan, self._event = plan, pack.semantics.events[plan.table]
        self._kinds = _filters(plan, OfKind)
        self._noun = plural(self._kinds[0].kind.title if self._kinds else self._event.words[0])
        self._holder = holder

    def absent_names_and_rows(self, labels: Sequence[str]) -> Checks:
        # Where every event is held, having had none is an answer.
        if self._event.complete:
            return
        for named in self._plan.named:
            role = named.role
            part = role.title if role and role != self._event.own_role else "their subject"
            whose = _whose([named], labels)
            yield self._holding(named), f"{self._holder} no {self._noun} with {whose} as {part}."
        for among in _filters(self._plan, Among):
            if not among.negated:
                rows = " or ".join(dict.fromkeys(row.label for row in among.rows))
                which = f"whose {among.attribute.dimension.title} is {rows}"
                yield self._holding(among), f"{self._holder} no {self._noun} at all {which}."

    def periods_out_of_reach(self) -> Checks:
        for during in _filters(self._plan, During):
            if during.attribute:
                continue
            periods = sorted(during.periods, key=lambda period: period.start or date.min)
            first, last = periods[0], periods[-1]
            cause = f"The warehouse's {self._noun} do not reach that period: {first.describe()}."
            if first.start:
                yield self._holding(During((Period(first.start, None, None),))), cause
            if last.end:
                yield self._holding(During((Period(None, last.end, None),))), cause

    def undisclosed_sizes(self) -> Checks:
        plan, sized = self._plan, Sized(known=True)
        is_summed = any(
            isinstance(value, Aggregate) and isinstance(value.of, Size) for value in plan.outputs
        )
        if not (is_summed or (sized in plan.filters and plan.named)):
            return
        matching = [each for each in plan.row_filters if each not in (*self._kinds, sized)]
        yield self._holding(*matching), f"{self._holder} no such {self._noun}."
        yield self._holding(*matching, sized), f"The size of those {self._noun} is not disclosed."

    def _holding(self, *filters: Filter) -> Plan:
        # With the named parties' roles filled, by anyone: their data may end sooner.
        roles = dict.fromkeys([self._event.own_role, *(each.role for each in self._plan.named)])
        return Plan(self._plan.table, tuple(map(Identity, roles)), (*self._kinds, *filters))
