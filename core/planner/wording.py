"""A plan in plain words, so that the asker can see how the question was read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlchord.core.answers import Reading
from sqlchord.core.artifacts import Link
from sqlchord.core.language.periods import Period, quarter_of
from sqlchord.core.language.tokens import plural
from sqlchord.core.packs.measures import stored_measures
from sqlchord.core.packs.pack import Pack
from sqlchord.core.planner.plan import (
    FUNCTION_WORDS,
    SCALE_NAMES,
    Aggregate,
    Among,
    Attribute,
    Change,
    Compare,
    Days,
    During,
    Either,
    Equals,
    Figure,
    Filter,
    Fiscal,
    Has,
    Holds,
    Identity,
    Known,
    Lacks,
    Matches,
    Moment,
    Money,
    Named,
    OfKind,
    Plan,
    Related,
    Share,
    Size,
    Sized,
    TimeKey,
    Timing,
    Value,
    Versus,
    is_aggregate,
    is_on_groups,
    parts_of,
)

_OPERATORS = {">": "over", ">=": "at least", "<": "under", "<=": "at most"}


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


def link_reading(link: Link) -> Reading:
    return Reading(kind=link.table, words=link.mention, meaning=f"{link.label} (by {link.how})")


def _one_of(what: str, labels: list[str], negated: bool) -> str:
    return f"{what} {'is not' if negated else 'is'} {' or '.join(dict.fromkeys(labels))}"


class Wording:
    def __init__(self, pack: Pack, labels: Sequence[str]) -> None:
        self._pack, self._labels = pack, labels

    def readings(self, plan: Plan) -> list[Reading]:
        found = [*self._figures(plan), *self._filters(plan), *self._shape(plan)]
        return [Reading(kind=kind, meaning=meaning) for kind, meaning in dict.fromkeys(found)]

    def rows(self, plan: Plan) -> str:
        """Which table is read, and what is shown of it or grouped by."""
        noun = plural(self._rows(Plan(plan.table, ())))
        plain = [v for v in plan.outputs if not is_aggregate(v) and v not in plan.context]
        shown = ", ".join(map(self._value, plain))
        if plan.is_grouped:
            return f"{noun}, grouped by {shown}" if shown else noun
        return f"{noun}: {'each different ' * plan.distinct}{shown}"

    def parts(self, plan: Plan) -> list[str]:
        return [self.rows(plan), *(reading.meaning for reading in self.readings(plan))]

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
            unit, scale = figure.measure.unit, SCALE_NAMES.get(figure.measure.scale)
            if unit in ("money", "price"):
                yield "unit", " of ".join(filter(None, [scale, self._money(figure.money)]))
            elif unit == "percent" or scale:
                yield "unit", scale or "percent"
        for column in parts_of(plan, Attribute):
            if column.measure and column.measure.scale in SCALE_NAMES:
                yield "unit", f"{column.measure.title} is in {SCALE_NAMES[column.measure.scale]}"
        for size in parts_of(plan, Size):
            if self._pack.semantics.currencies:
                yield "unit", self._money(size.money)

    def _money(self, money: Money) -> str:
        currencies = self._pack.semantics.currencies
        if money == "original" or currencies is None:
            return "the currency that it is stored in"
        return currencies.default if money is None or isinstance(money, str) else money.label

    def _filters(self, plan: Plan) -> Iterator[tuple[str, str]]:
        # A note says as much of the groups that are left out.
        said = [Known(v) for v in plan.outputs if isinstance(v, Attribute) and plan.notes]
        for each in (each for each in plan.filters if each not in said):
            if isinstance(each, During) and not each.attribute:
                yield "period", self._filter(each)
            elif not (isinstance(each, Named) and each.role is None and not each.negated):
                yield "filter", self._filter(each)

    def _filter(self, said: Filter) -> str:
        match said:
            case Named(mentions, role, negated):
                is_own = role is None and self._pack.semantics.relational
                whose = "it" if is_own else self._value(Identity(role))
                return _one_of(whose, [self._labels[at] for at in mentions], negated)
            case Among(attribute, rows, negated):
                return _one_of(self._value(attribute), [row.label for row in rows], negated)
            case Holds(condition, role, negated):
                return _one_of(role.title if role else condition.table, [condition.title], negated)
            case During(periods, attribute):
                span = " or ".join(period.describe() for period in periods)
                return f"{self._value(attribute)}: {span}" if attribute else span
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
            case Sized(known):
                return "the size is " + ("disclosed" if known else "not disclosed")
        return self._comparison(said)

    def _comparison(
        self, said: Compare | Equals | Matches | Known | Versus | Related | Either
    ) -> str:
        match said:
            case Compare(value, operator, number):
                return f"{self._value(value)} is {_OPERATORS[operator]} {number.normalize():,f}"
            case Equals(value, numbers, negated):
                return _one_of(self._value(value), [f"{n.normalize():f}" for n in numbers], negated)
            case Matches(attribute, how, text, negated):
                holds = f'{self._value(attribute)} {how} "{text}", in any letter case'
                return f"it is not so that {holds}" if negated else holds
            case Known(attribute, negated):
                return _one_of(self._value(attribute), ["known"], negated)
            case Versus(value, operator, plan):
                other = f"{self._value(plan.outputs[0])} of every {self._rows(plan)}"
                return f"{self._value(value)} is {_OPERATORS[operator]} {other}"
            case Related():
                return self._related(said)
        return ", or ".join(" and ".join(map(self._filter, each)) for each in said.options)

    def _related(self, said: Related) -> str:
        plan, link = said.plan, said.attribute.dimension
        if plan.table == link.table and not said.role:
            return f"it is {'not ' * said.negated}among every {self._rows(plan)}"
        by = f", as {said.role}," if said.role else ""
        if not plan.is_grouped:
            return f"it is linked{by} to {'no' if said.negated else 'some'} {self._rows(plan)}"
        rows = self._rows(replace(plan, filters=plan.row_filters))
        bounds = " and ".join(map(self._filter, filter(is_on_groups, plan.filters)))
        return f"{'it is not so that ' * said.negated}{bounds}, over each linked{by} {rows}"

    def _rows(self, plan: Plan) -> str:
        subject = self._pack.semantics.subjects.get(plan.table)
        noun = subject.words[0] if subject else plan.table
        where = " and ".join(map(self._filter, plan.filters))
        return f"{noun} (where {where})" if where else noun

    def _value(self, value: Value | None) -> str:
        match value:
            case Figure(measure):
                return measure.title
            case Change(_, end, "difference"):
                return f"the change in {end.measure.title}"
            case Change(_, end, _, years):
                return f"the {'yearly ' if years else ''}percent change in {end.measure.title}"
            case Identity(role):
                return role.title if role else next(iter(self._pack.semantics.subjects), "it")
            case Attribute(dimension, role):
                if role and f"{dimension.title} ".startswith(f"{role.title} "):
                    return dimension.title
                return f"{role.title}'s {dimension.title}" if role else dimension.title
            case TimeKey(unit, Attribute() as date):
                return f"{unit} of {self._value(date)}"
            case TimeKey(unit):
                return "date" if unit == "day" else unit
            case Aggregate("count", of):
                return f"the number of different {plural(self._value(of))}" if of else "the count"
            case Aggregate(function, of):
                figure = self._value(of).removeprefix("the ").removeprefix("total ")
                return f"the {FUNCTION_WORDS[function]} {figure}"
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
        if next(parts_of(plan, Figure), None) and not plan.named:
            yield "default", "Those that lack a needed figure are left out."
        needs_size = [
            plan.ranking and plan.ranking.limit and plan.ranking.value,
            *(a.of for a in parts_of(plan, Aggregate)),
        ]
        if any(isinstance(value, Size) for value in needs_size):
            yield "default", "Those of undisclosed size are left out."
