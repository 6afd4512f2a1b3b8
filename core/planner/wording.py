"""A plan in plain words, so that the asker can see how the question was read."""

from collections.abc import Iterator, Sequence

from sqlchord.core.answers import Reading
from sqlchord.core.language.periods import Period, quarter_of
from sqlchord.core.language.tokens import plural
from sqlchord.core.packs.measures import stored_measures
from sqlchord.core.packs.pack import Pack
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Attribute,
    Change,
    Compare,
    Days,
    During,
    Figure,
    Filter,
    Fiscal,
    Has,
    Holds,
    Identity,
    Lacks,
    Moment,
    Money,
    Named,
    OfKind,
    Plan,
    Share,
    Size,
    TimeKey,
    Timing,
    Value,
    parts_of,
)

_OPERATORS = {">": "over", ">=": "at least", "<": "under", "<=": "at most"}
_FUNCTIONS = {"sum": "total", "avg": "average", "max": "highest", "min": "lowest"}
_SCALES = {10**3: "thousands", 10**6: "millions", 10**9: "billions"}


def describe_timing(timing: Timing | None) -> str:
    match timing:
        case Fiscal(periods, quarterly, newest, year_before):
            unit = "fiscal quarter" if quarterly else "fiscal year"
            if newest:
                said = f"the newest {unit}" if newest == 1 else f"the newest {newest} {unit}s"
            elif periods:
                said = ", ".join(map(_fiscal_period, periods))
                said = (
                    f"the quarters of {said}" if quarterly and periods[0].unit == "year" else said
                )
            else:
                said = f"every {unit}"
            return f"the year before {said}" if year_before else said
        case Moment(_, latest) if latest:
            return f"the last date with data on or before {latest}"
        case Days(periods, ends):
            span = ", ".join(period.describe() for period in periods) or "all dates held"
            return f"the end of each {ends}, {span}" if ends else span
    return "the newest held"


def _fiscal_period(period: Period) -> str:
    ends = [
        f"Q{quarter_of(end)} {end.year}" if period.unit == "quarter" else str(end.year)
        for end in (period.start, period.end)
        if end
    ]
    lead = "" if period.start and period.end else "from " if period.start else "up to "
    return f"{lead}fiscal {' to '.join(dict.fromkeys(ends))}"


def _one_of(what: str, labels: list[str], negated: bool) -> str:
    return f"{what} {'is not' if negated else 'is'} {' or '.join(dict.fromkeys(labels))}"


class Wording:
    def __init__(self, pack: Pack, labels: Sequence[str]) -> None:
        self._pack, self._labels = pack, labels

    def readings(self, plan: Plan) -> list[Reading]:
        found = [*self._figures(plan), *self._filters(plan), *self._shape(plan)]
        return [Reading(kind=kind, meaning=meaning) for kind, meaning in dict.fromkeys(found)]

    def _figures(self, plan: Plan) -> Iterator[tuple[str, str]]:
        for figure in parts_of(plan, Figure):
            measure = figure.measure
            parts = stored_measures(measure, self._pack.semantics.subjects[measure.table])
            items = ", ".join(part.item or part.title for part in parts)
            formula = f"{measure.title} = {measure.formula}, from " if measure.formula else ""
            yield "measure", formula + items
        for figure in parts_of(plan, Figure):
            yield "period", describe_timing(figure.timing)
        for figure in parts_of(plan, Figure):
            unit, scale = figure.measure.unit, _SCALES.get(figure.measure.scale)
            if unit in ("money", "price"):
                yield "unit", " of ".join(filter(None, [scale, self._money(figure.money)]))
            elif unit == "percent" or scale:
                yield "unit", scale or "percent"
        for size in parts_of(plan, Size):
            if self._pack.semantics.currencies:
                yield "unit", self._money(size.money)

    def _money(self, money: Money) -> str:
        currencies = self._pack.semantics.currencies
        if money == "original" or currencies is None:
            return "the currency that it is stored in"
        return currencies.default if money is None or isinstance(money, str) else money.label

    def _filters(self, plan: Plan) -> Iterator[tuple[str, str]]:
        for each in plan.filters:
            if isinstance(each, During) and not each.attribute:
                yield "period", self._filter(each)
            elif not (isinstance(each, Named) and each.role is None and not each.negated):
                yield "filter", self._filter(each)

    def _filter(self, said: Filter) -> str:
        match said:
            case Named(mentions, role, negated):
                return _one_of(
                    self._value(Identity(role)), [self._labels[at] for at in mentions], negated
                )
            case Among(attribute, rows, negated):
                return _one_of(self._value(attribute), [row.label for row in rows], negated)
            case Holds(condition, role, negated):
                return _one_of(role.title if role else condition.table, [condition.title], negated)
            case During(periods, attribute):
                span = " or ".join(period.describe() for period in periods)
                return f"{self._value(attribute)}: {span}" if attribute else span
            case Compare(value, operator, number):
                return f"{self._value(value)} is {_OPERATORS[operator]} {number.normalize():,f}"
            case OfKind(kind):
                return f"{kind.table} is {kind.row}"
            case Lacks(role):
                return f"there is no {role.title}"
            case Has(plan, role, negated):
                part, where = (
                    self._value(plan.outputs[0]),
                    ", ".join(map(self._filter, plan.filters)),
                )
                events = f"{'no' if negated else 'some'} {plan.table}"
                events += f" where {where}" if where else ""
                return f"{self._value(Identity(role))} is the {part} in {events}"
        return "the size is " + ("disclosed" if said.known else "not disclosed")

    def _value(self, value: Value | None) -> str:
        match value:
            case Figure(measure):
                return measure.title
            case Change(_, end, style, years):
                how = (
                    "yearly percent change"
                    if years
                    else "percent change"
                    if style == "percent"
                    else "change"
                )
                return f"the {how} in {end.measure.title}"
            case Identity(role):
                return role.title if role else next(iter(self._pack.semantics.subjects), "it")
            case Attribute(dimension, role):
                return f"{role.title}'s {dimension.title}" if role else dimension.title
            case TimeKey(unit):
                return "date" if unit == "day" else unit
            case Aggregate("count", of):
                return f"the number of different {plural(self._value(of))}" if of else "the count"
            case Aggregate(function, of):
                figure = self._value(of).removeprefix("the ").removeprefix("total ")
                return f"the {_FUNCTIONS[function]} {figure}"
            case Share(meeting):
                return f"the percentage where {', '.join(map(self._filter, meeting))}"
        return "size"

    def _shape(self, plan: Plan) -> Iterator[tuple[str, str]]:
        for value in plan.outputs:
            if isinstance(value, Aggregate | Share | Change):
                yield "computed", self._value(value)
        if ranking := plan.ranking:
            order = "greatest first" if ranking.descending else "least first"
            kept = f"; the first {ranking.limit}, and any that tie" if ranking.limit else ""
            within = "".join(f", in each {self._value(value)}" for value in ranking.per)
            yield "ranking", f"by {self._value(ranking.value)}, {order}{kept}{within}"
        yield from (("default", note) for note in plan.notes)
        is_named = any(isinstance(each, Named) and not each.negated for each in plan.filters)
        if next(parts_of(plan, Figure), None) and not is_named:
            yield "default", "Those that lack a needed figure are left out."
        needs_size = [
            plan.ranking and plan.ranking.value,
            *(a.of for a in parts_of(plan, Aggregate)),
        ]
        if any(isinstance(value, Size) for value in needs_size):
            yield "default", "Those of undisclosed size are left out."
