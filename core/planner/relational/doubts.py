"""Why the likeliest reading of a question may still not be answered.

These are tested after the reading is chosen. Were they rules of the grammar, a less likely reading
would take its place.
"""

from collections.abc import Iterator

from sqlchord.core.language.amounts import Amount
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
    parts_of,
)
from sqlchord.core.planner.relational.figures import QUANTITIES, currency_of, is_a_rate, money_in
from sqlchord.core.planner.relational.lattice import Lattice
from sqlchord.core.planner.relational.lexicon import Lexicon, Table
from sqlchord.core.planner.relational.meanings import Stored


def doubts(plan: Plan, lattice: Lattice) -> Iterator[str]:
    yield from _of_unsaid_dates(plan, lattice.lexicon)
    yield from _of_denied_dates(plan, lattice.lexicon)
    yield from _of_kinds(plan, lattice)
    yield from _of_sums(plan, lattice.lexicon)
    yield from _of_dollars(plan, lattice)


def _which_date(table: Table) -> str:
    rows, dates = plural(table.noun), " or ".join(each.dimension.title for each in table.dates)
    if table.date:
        return f"The period may be when {rows} began, or were there. Name a date: {dates}."
    return (
        f"It does not say which date of {rows} is meant: {dates}. "
        f"Name it, or set `age` for {table.name} in semantics.yaml."
    )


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


def _of_dollars(plan: Plan, lattice: Lattice) -> Iterator[str]:
    if not any(each.unit == "dollars" for each in lattice.meanings(Amount)):
        return
    compared = (*parts_of(plan, Compare), *parts_of(plan, Equals))
    for field in (each for each in parts_of(compared, Attribute) if each.measure):
        title = field.dimension.title
        if money := money_in(field):
            yield f"The amount is in dollars, but {title} is in {money}. Give it in {money}."
        elif currency := currency_of(field, lattice.lexicon):
            yield (
                f"The amount is in dollars, but {title} goes by {currency.dimension.title}. "
                "Give a bare number, and name the currency as it is stored."
            )
