"""Counts and sums of the rows that each of some things has."""

from collections.abc import Iterator
from dataclasses import replace

from sqlchord.core.planner.plan import Aggregate, Attribute, Compare, Filter, Plan, Related
from sqlchord.core.planner.relational.comparisons import Bound, bounded, negated
from sqlchord.core.planner.relational.figures import QUANTITIES
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.links import Route, split
from sqlchord.core.planner.relational.things import Things, Total, route_between, settled

# A table with one of these columns has a row for several things, or says how many were taken.
_TALLIES = ("count",)
_TAKINGS = ("loan", "rental", "checkout", "sale", "purchase")
_GOODS = ("product", "item", "part", "book", "good", "article", "ticket", "unit", "sku")


def aggregate_of(
    total: Total, field: Attribute | None, things: Things, up: Route, lexicon: Lexicon
) -> Aggregate | None:
    """`total` of `things`, from a table whose rows lead `up` to them. None if it would mislead."""
    table, links = lexicon.tables[things.table], lexicon.links
    if field is None:
        if any(each.measure for each in table.called(*_TALLIES)) or _are_goods(things, up, lexicon):
            return None
        if not up:
            # With no key, a row may repeat, and nothing says what makes two of them different.
            return None if things.distinct and len(table.keys) != 1 else Aggregate("count")
        return Aggregate("count", links.seen(table.keys[0], up)) if len(table.keys) == 1 else None
    kind = field.dimension.type
    if total.function == "count":
        return None if field.measure else Aggregate("count", links.seen(field, up))
    if total.function in ("max", "min"):
        is_ordered = kind in ("number", "year", "date")
        return Aggregate(total.function, links.seen(field, up)) if is_ordered else None
    is_repeated = not links.is_to_one(tuple(hop._replace(forward=False) for hop in up))
    return (
        Aggregate(total.function, links.seen(field, up))
        if field.measure and not is_repeated
        else None
    )


def _are_goods(things: Things, up: Route, lexicon: Lexicon) -> bool:
    """The number of products that someone bought may be of kinds, or of pieces."""
    tables = [
        each.plan.table for each in things.filters if isinstance(each, Related) and not each.negated
    ]
    tables += [hop.key.table for hop in up]
    links = (lexicon.tables[name] for name in tables if name in lexicon.tables)
    is_in_pieces = any(table.called(*QUANTITIES) or table.noun in _TAKINGS for table in links)
    return is_in_pieces and not things.distinct and lexicon.tables[things.table].noun in _GOODS


def measured(
    total: Total, owner: Things, lexicon: Lexicon
) -> Iterator[tuple[Things, Attribute | None]]:
    """The things below `owner` that a total is of, and their column."""
    if total.column is None:
        yield from [(total.of, None)] if total.of else []
        return
    routes = {}
    for field in total.column.options:
        things = total.of or Things(field.dimension.table)
        if things.table == field.dimension.table and (
            route := route_between(owner, things, lexicon)
        ):
            routes[things, field] = len(route)
    yield from (found for found, length in routes.items() if length == min(routes.values()))


def having(owner: Things, total: Total, bound: Bound, lexicon: Lexicon) -> Iterator[Filter]:
    """That the total of each one's related rows lies within `bound`."""
    links = lexicon.links
    for things, field in measured(total, owner, lexicon):
        route, filters = route_between(owner, things, lexicon), settled(things, lexicon)
        if not route or filters is None or links.is_to_one(route):
            continue
        to_owner, up = split(route)
        aggregate = aggregate_of(total, field, things, up, lexicon)
        if not (aggregate and (bounds := bounded(aggregate, bound))):
            continue
        # Those with no rows at all make no group, and yet have fewer than any number.
        takes_none = total.function == "count" and all(map(_holds_of_zero, bounds))
        if takes_none and not (isinstance(bounds[0], Compare) and (bounds := negated(bounds))):
            continue
        key = links.seen(to_owner[-1].start, to_owner[:-1])
        groups = Plan(to_owner[0].key.table, (key,), (*links.carried(up, filters), *bounds))
        (related,) = links.carried(route[:1], ())
        assert isinstance(related, Related)
        yield replace(related, plan=groups, negated=takes_none)


def _holds_of_zero(bound: Filter) -> bool:
    if not isinstance(bound, Compare):
        return 0 in getattr(bound, "numbers", ())
    number = bound.number
    return {">": number < 0, ">=": number <= 0, "<": number > 0, "<=": number >= 0}[bound.operator]
