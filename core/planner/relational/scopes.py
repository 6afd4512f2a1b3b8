"""Doubts about scope: which rows a word ranges over, where a question speaks of several sets."""

from collections.abc import Iterator

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.language.tokens import plural
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Known,
    Plan,
    Related,
    Versus,
    parts_of,
)
from sqlchord.core.planner.relational.figures import QUANTITIES
from sqlchord.core.planner.relational.lattice import Lattice
from sqlchord.core.planner.relational.lexicon import Lexicon, Table, key_of
from sqlchord.core.planner.relational.meanings import Column
from sqlchord.core.planner.relational.things import is_narrowed, reaches_below


def scope_doubts(whole: Plan, lattice: Lattice) -> Iterator[str]:
    yield from _of_both(whole, lattice)
    for plan in (each for each in parts_of(whole, Plan) if each.table in lattice.lexicon.tables):
        yield from _of_averages(plan)
        yield from _of_round_trips(plan, lattice.lexicon)
        yield from _of_firsts(plan, lattice)
        yield from _of_prices(plan, lattice.lexicon)


def _of_both(plan: Plan, lattice: Lattice) -> Iterator[str]:
    """No rower is from both Deal and Hythe, but "clubs of rowers from Deal and Hythe" may be."""
    if lattice.holds(Plain.OR) or not lattice.holds(Plain.AND):
        return
    below = [each for each in parts_of(plan, Related) if reaches_below(each, lattice.lexicon)]
    for among in parts_of(plan if plan.distinct else tuple(below), Among):
        if len({key_of(row.label) for row in among.rows}) > 1:
            yield 'With "and", it may ask for those that have both, or either. Say "both" or "or".'


def _of_averages(plan: Plan) -> Iterator[str]:
    """Vans that cost "more than the average" may be set against vans, or against all cars."""
    said = [each for each in plan.filters if not isinstance(each, Known)]
    averages = [
        each
        for each in said
        if isinstance(each, Versus) and each.plan.outputs[0] == Aggregate("avg", each.value)
    ]
    if averages and len(averages) < len(said):
        yield "The average may be that of all, or of just these. Give it as a number."


def _of_round_trips(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    """The "points of players in the final" may be those of the final, or all that they have."""
    for up in (each for each in _related(plan) if each.plan.table != plan.table):
        for back in (each.plan for each in _related(up.plan)):
            if back.outputs[:1] == (up.attribute,) and is_narrowed(back) and not back.is_grouped:
                rows = plural(lexicon.tables[plan.table].noun)
                yield (
                    f"It may mean just those {rows}, or all that their owners have. "
                    f"For the first, ask about {rows} alone."
                )


def _of_firsts(plan: Plan, lattice: Lattice) -> Iterator[str]:
    """The "last book that Ann borrowed" is not the newest of those that she did."""
    date = lattice.lexicon.tables[plan.table].happened
    keys = [each.value for each in plan.filters if isinstance(each, Versus)]
    keys += [plan.ranking.value] if plan.ranking and plan.ranking.limit else []
    is_said = any(date in column.options for column in lattice.meanings(Column))
    if date and date in keys and not is_said and lattice.holds(Plain.LATEST, Plain.EARLIEST):
        for table in (each for each in _tables_below(plan, lattice.lexicon) if each.dates):
            yield f"It may go by {date.dimension.title}, or by the {table.noun}'s date. Name it."


def _of_prices(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    """The "total price of books sold" may count a book once, or each time that it was sold."""
    prices = lexicon.tables[plan.table].called("price", "cost")
    if any(Aggregate("sum", price) in plan.outputs for price in prices):
        for table in _tables_below(plan, lexicon):
            if table.dates or table.called(*QUANTITIES):
                yield f"Each may count once, or once for every {table.noun}. List them instead."


def _tables_below(plan: Plan, lexicon: Lexicon) -> list[Table]:
    """Those in which the plan's rows must have some rows of their own."""
    names = (each.plan.table for each in _related(plan) if reaches_below(each, lexicon))
    return [lexicon.tables[name] for name in names if name in lexicon.tables]


def _related(plan: Plan) -> list[Related]:
    return [each for each in plan.filters if isinstance(each, Related) and not each.negated]
