"""Doubts that a plan no longer shows: about whose figures the words asked for."""

from collections.abc import Iterator
from itertools import pairwise

from sqlchord.core.language.tokens import plural
from sqlchord.core.planner.plan import Plan
from sqlchord.core.planner.relational.figures import adds_up, is_a_summary, is_a_tally
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.links import backwards
from sqlchord.core.planner.relational.placing import Frame, Placed
from sqlchord.core.planner.relational.things import Things, route_between


def misgivings(
    asked: list[Placed], placed: list[Placed], frame: Frame, plan: Plan, lexicon: Lexicon
) -> Iterator[str]:
    """`placed` is what was asked for, and whatever else is ranked or sorted by."""
    yield from _of_second_nouns(asked, lexicon)
    if totals := [each for each in placed if each.item.function]:
        yield from _of_borrowed_dates(totals[0], placed, lexicon)
        yield from _of_pooled_averages(totals, lexicon)
    elif not (plan.ranking and plan.ranking.limit):
        yield from _of_unsaid_totals(asked, frame, lexicon)
        yield from _of_mere_links(asked, lexicon)
        yield from _of_borrowed_orders(asked, placed, lexicon)


def _of_second_nouns(asked: list[Placed], lexicon: Lexicon) -> Iterator[str]:
    """In "shops with orders and reviews", the reviews may be a thing to have, or to show."""
    for before, each in pairwise(asked):
        last = before.owner.last
        is_a_noun = not (each.field or each.item.function or each.item.grouped)
        if is_a_noun and last and last.has_noun and each.node != before.node:
            rows = plural(lexicon.tables[each.owner.table].noun)
            yield f'The {rows} may be to show, or a condition, as in "and have {rows}".'


def _of_borrowed_dates(counted: Placed, placed: list[Placed], lexicon: Lexicon) -> Iterator[str]:
    """In "payments per order per year", the year is not the order's if payments have dates."""
    table = lexicon.tables[counted.owner.table]
    is_borrowed = any(
        each.node != counted.node
        and (each.owner.dated or (each.item.unit and not each.item.column))
        for each in placed
    )
    if is_borrowed and table.dates:
        dates = " or ".join(each.dimension.title for each in table.dates)
        yield f"The period may be about the {table.noun}'s {dates}, or another date. Name it."


def _of_pooled_averages(totals: list[Placed], lexicon: Lexicon) -> Iterator[str]:
    """The "average rating of shops" may be that of all their reviews, or of each shop's own."""
    for each in (each for each in totals if each.item.function == "avg"):
        said = each.item.owner
        if said and said.plural and said.table != each.owner.table:
            own, below = (lexicon.tables[t.table].noun for t in (said, each.owner))
            yield (
                f"It may be the average over every {below}, or of each {own}'s own average. "
                f"For the first, ask for that of {plural(below)}."
            )


def _of_unsaid_totals(asked: list[Placed], frame: Frame, lexicon: Lexicon) -> Iterator[str]:
    """Whoever asks for "salary by team" or "the sales of Acme" expects one figure for each."""
    groups = [each for each in asked if each.item.grouped]
    figures = [each for each in asked if not each.item.grouped]
    fields = [each.field for each in figures if each.field and each.field.measure]
    if not fields or len(fields) < len(figures):
        return
    said, field = figures[0].item.owner, fields[0]
    if groups:
        is_unclear = not any(_is_one_row(each, frame, lexicon) for each in groups)
    elif said and said.table != figures[0].owner.table:
        is_one = figures[0].item.column and not figures[0].item.column.plural
        is_one = is_one and _are_several(said, figures[0], lexicon)
        is_unclear = bool(is_one) or adds_up(field) or is_a_tally(field)
    else:
        # The "max speed" of cars may be one figure, though each car has a `max_speed`.
        is_unclear = is_a_summary(field) and figures[0].owner.plural
    if is_unclear:
        title, rows = field.dimension.title, plural(lexicon.tables[frame.table].noun)
        yield (
            f"Several {rows} may each have their own {title}. "
            f"Ask for the total, the average or the highest, or list the {rows}."
        )


def _of_borrowed_orders(
    asked: list[Placed], placed: list[Placed], lexicon: Lexicon
) -> Iterator[str]:
    """Shops "sorted by price" would each come once for every product that they have."""
    own = {each.owner.table for each in asked}
    for each in placed:
        if (
            each.field
            and each.owner.table not in own
            and _are_several(asked[0].owner, each, lexicon)
        ):
            rows = plural(lexicon.tables[each.owner.table].noun)
            yield (
                f"Several {rows} may each have their own {each.field.dimension.title}. "
                "Sort by the total, the average or the maximum."
            )


def _are_several(whose: Things, placed: Placed, lexicon: Lexicon) -> bool:
    route = route_between(whose, placed.owner, lexicon)
    return route is None or not lexicon.links.is_to_one(route)


def _of_mere_links(asked: list[Placed], lexicon: Lexicon) -> Iterator[str]:
    """Whoever asks for Ann's friends wants people, and not the pairs of keys that link them."""
    for each in (each for each in asked if not (each.field or each.item.everything)):
        table = lexicon.tables[each.owner.table]
        if lexicon.links.has_rivals(table.name) and all(map(lexicon.refers, table.fields.values())):
            yield f"Each {table.noun} is only a pair of keys. Ask for their names."


def _is_one_row(group: Placed, frame: Frame, lexicon: Lexicon) -> bool:
    table = lexicon.tables[group.owner.table]
    is_a_row = group.field is None or group.field in (*table.labels, *table.keys)
    return is_a_row and lexicon.links.is_to_one(backwards(frame.routes[group.node]))
