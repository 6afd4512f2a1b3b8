"""Why the likeliest reading of a question may still not be answered.

These are tested after the reading is chosen. Were they rules of the grammar, a less likely reading
would take its place.
"""

from collections.abc import Iterator

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.language.tokens import plural
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Attribute,
    Compare,
    During,
    Either,
    Equals,
    Known,
    Plan,
    TimeKey,
    parts_of,
)
from sqlchord.core.planner.relational.figures import (
    QUANTITIES,
    currency_of,
    is_a_grade,
    is_a_level,
    is_a_place,
    is_a_rate,
    money_in,
    unit_of,
)
from sqlchord.core.planner.relational.lattice import Lattice
from sqlchord.core.planner.relational.lexicon import Lexicon, Table
from sqlchord.core.planner.relational.meanings import InUnit, Stored
from sqlchord.core.planner.relational.miscounts import miscounts
from sqlchord.core.planner.relational.scopes import scope_doubts

# What has happened to a row on its way to another status.
_STAGES = ("shipped", "resolved", "approved", "confirmed", "sent", "submitted")
_VALID_FROM = ("from date", "valid from", "effective from", "effective date")


def doubts(plan: Plan, lattice: Lattice) -> Iterator[str]:
    yield from _of_unsaid_dates(plan, lattice.lexicon)
    yield from _of_denied_dates(plan, lattice.lexicon)
    yield from _of_stages(plan, lattice.lexicon)
    yield from _of_histories(plan, lattice.lexicon)
    yield from _of_kinds(plan, lattice)
    yield from _of_sums(plan, lattice.lexicon)
    yield from _of_levels(plan, lattice.lexicon)
    yield from _of_orders(plan, lattice)
    yield from _of_money(plan, lattice)
    yield from _of_standings(plan, lattice)
    yield from _of_idle_totals(plan, lattice)
    yield from miscounts(plan, lattice)
    yield from scope_doubts(plan, lattice)


def _which_date(table: Table) -> str:
    rows, dates = plural(table.noun), " or ".join(each.dimension.title for each in table.dates)
    if table.date and not table.occasion:
        return f"The period may be when {rows} began, or were there. Name a date: {dates}."
    remedy = "" if table.date else f", or set `age` for {table.name} in semantics.yaml"
    return f"It does not say which date of {rows} is meant: {dates}. Name it{remedy}."


def _of_unsaid_dates(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    for place in (each.dimension for each in parts_of(plan, Attribute)):
        if place.type == "date" and not place.column:
            yield _which_date(lexicon.tables[place.table])


def _of_denied_dates(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    """Invoices "not paid in 2025" may be those of 2025 that are unpaid."""
    for either in parts_of(plan, Either):
        match either.options:
            case ((During(_, Attribute() as date),), (Known(other, True),)) if date == other:
                table = lexicon.tables[date.dimension.table]
                if (own := table.occasion) and own.dimension != date.dimension:
                    yield (
                        f'After "not", the period may be about {date.dimension.title} '
                        f"or about {own.dimension.title}."
                    )


def _of_stages(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    """An order that is delivered was shipped too, though its status no longer says so."""
    for among in (each for each in parts_of(plan, Among) if each.negated):
        place, stage = among.attribute.dimension, among.rows[0].label.lower()
        for date in (each.dimension for each in lexicon.tables[place.table].dates):
            if stage in _STAGES and stage in date.cues and len(among.rows) == 1:
                yield (
                    f"Some may have been {stage}, and have a later {place.title} now. "
                    f'Ask for those "with no {date.words[0]}", or name the {place.title} meant.'
                )


def _of_histories(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    """A table of salaries and the dates from which they held has the old ones too."""
    used = {each.dimension for each in parts_of(plan, Attribute)}
    for field in (f for f in parts_of(tuple(parts_of(plan, Aggregate)), Attribute) if f.measure):
        table = lexicon.tables[field.dimension.table]
        dates = [each.dimension for each in table.dates]
        # A booking has such dates too, and a key of its own.
        is_a_history = len(table.keys) != 1 and any(each.title in _VALID_FROM for each in dates)
        if is_a_history and used.isdisjoint(dates):
            yield (
                f"The {field.dimension.title} of earlier periods is kept too. "
                f"Say which rows to take, by {' or '.join(each.title for each in dates)}."
            )


def _of_kinds(plan: Plan, lattice: Lattice) -> Iterator[str]:
    """Rabbits are not the one row that a table of species has for them."""
    plurals = {row for each in lattice.meanings(Stored) if each.plural for row in each.rows}
    for among in (each for each in plan.filters if isinstance(each, Among)):
        if among.negated or among.attribute.dimension.column or among.attribute.role:
            continue
        table, label = lattice.lexicon.tables[plan.table], among.rows[0].label
        is_named_only = set(plan.outputs) <= {*table.keys, *table.shown}
        if Aggregate("count") in plan.outputs or (is_named_only and among.rows[0] in plurals):
            yield f'"{label}" is one {table.noun}. Say what to count or list of that {table.noun}.'


def _of_sums(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    for total in parts_of(plan, Aggregate):
        if total.function == "sum" and isinstance(field := total.of, Attribute):
            table = lexicon.tables[field.dimension.table]
            if is_a_rate(field, bool(table.called(*QUANTITIES))):
                yield (
                    f"The {field.dimension.title} of {plural(table.noun)} does not add up. "
                    "If it does, set its `flow` in semantics.yaml."
                )


def _of_levels(whole: Plan, lexicon: Lexicon) -> Iterator[str]:
    """A table with a row for each year holds the same members over and over."""
    for plan in parts_of(whole, Plan):
        table, said = lexicon.tables.get(plan.table), (*plan.outputs, *plan.filters)
        if not (table and table.occasion) or table.labels or lexicon.links.keys_to(table.name):
            continue
        sums = tuple(each for each in parts_of(said, Aggregate) if each.function == "sum")
        levels = [f for f in parts_of(sums, Attribute) if f in table.figures and is_a_level(f)]
        if levels and not any(_is_one_date(each, table.occasion) for each in said):
            when = table.occasion.dimension.title
            yield (
                f"Each {when} has its own {levels[0].dimension.title}, "
                f"so a total would count the same again. Name one {when}."
            )


def _is_one_date(said: object, date: Attribute) -> bool:
    match said:
        case During((period,), tested) if tested == date:
            return period.is_single and (period.unit == "day" or date.dimension.type == "year")
        case Equals(tested, (_,), False):
            return tested == date
    return said in (date, TimeKey("day", date))


def _of_orders(plan: Plan, lattice: Lattice) -> Iterator[str]:
    key = plan.ranking.value if plan.ranking else None
    is_lettered = lattice.holds(Plain.ALPHABETICAL, Plain.REVERSE_ALPHABETICAL)
    if isinstance(key, Attribute) and is_a_grade(key) and not is_lettered:
        yield f'The values of {key.dimension.title} sort only as text. Say "alphabetically".'
    extremes = [each for each in parts_of(plan, Aggregate) if each.function in ("max", "min")]
    if lattice.holds(Plain.HIGHEST, Plain.LOWEST, Plain.TOP, Plain.BOTTOM, Plain.MOST_FIRST):
        for field in filter(is_a_place, parts_of((key, *extremes), Attribute)):
            yield (
                f"The highest {field.dimension.title} may be the first or the greatest number. "
                'Say "minimum" or "maximum".'
            )


def _of_standings(plan: Plan, lattice: Lattice) -> Iterator[str]:
    """A league table for each week has the points so far, and "the most" is not their sum."""
    for total in () if lattice.holds(Plain.SUM) else parts_of(plan, Aggregate):
        if total.function == "sum" and isinstance(field := total.of, Attribute):
            table = lattice.lexicon.tables[field.dimension.table]
            is_a_series = table.dates and len(table.keys) != 1
            if is_a_series and any(map(is_a_place, table.figures)):
                yield (
                    f"The {field.dimension.title} of each {table.noun} may be a running total. "
                    'Ask for the "total" or the "maximum".'
                )


def _of_idle_totals(plan: Plan, lattice: Lattice) -> Iterator[str]:
    """Beside a count or a sum, "in total" adds nothing. With neither, it may ask for one."""
    asked = (each for each in plan.outputs if each not in plan.context)
    figures = [each for each in parts_of(tuple(asked), Attribute) if each.measure]
    is_a_list = not (plan.ranking or any(parts_of(plan, Aggregate)))
    if figures and is_a_list and lattice.says("in total", "altogether", "overall", "in all"):
        yield f'To add them up, ask for the "total {figures[0].dimension.title}".'


def _of_money(plan: Plan, lattice: Lattice) -> Iterator[str]:
    in_dollars = any(each.unit == "dollars" for each in lattice.meanings(Amount))
    compared = (*parts_of(plan, Compare), *parts_of(plan, Equals))
    for field in (each for each in parts_of(compared, Attribute) if each.measure):
        title, unit = field.dimension.title, unit_of(field)
        if not in_dollars:
            if unit in ("cents", "pence") and InUnit(unit) not in lattice.meanings(InUnit):
                yield f"The {title} is in {unit}, and the number may not be. Give its unit."
        elif (money := money_in(field)) and unit != "cents":
            yield f"The amount is in dollars, but {title} is in {money}. Give it in {money}."
        elif currency := currency_of(field, lattice.lexicon):
            yield (
                f"The amount is in dollars, but {title} goes by {currency.dimension.title}. "
                "Give a bare number, and name the currency as it is stored."
            )
