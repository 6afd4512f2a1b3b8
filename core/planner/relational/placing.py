"""Finding whose column each of a request's items is, and the one table that leads to them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlchord.core.planner.plan import Attribute, Filter, Related
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.links import Hop, Route, backwards, is_upward, split
from sqlchord.core.planner.relational.requests import Item
from sqlchord.core.planner.relational.things import (
    HOP,
    UNSAID,
    Things,
    cost_of,
    is_narrowed,
    nearest,
    route_between,
    settled,
)

Node = tuple[str, Hop | None]


@dataclass(frozen=True)
class Placed:
    item: Item
    owner: Things
    field: Attribute | None = None
    # From the owner up to the column's table.
    route: Route = ()
    # It stands for all the parts of a name.
    is_whole_name: bool = False

    @property
    def node(self) -> Node:
        return self.owner.table, self.owner.role


def placings(items: Sequence[Item], lexicon: Lexicon) -> Iterator[tuple[list[Placed], int]]:
    """Each way to place all the items, in their order, and its cost."""
    # Aggregates go first: what is grouped by is then looked for beside them.
    order = sorted(
        range(len(items)),
        key=lambda at: (not items[at].owner, not items[at].column, not items[at].function),
    )

    def place(done: dict[int, Placed], cost: int) -> Iterator[tuple[list[Placed], int]]:
        if len(done) == len(items):
            yield [done[at] for at in range(len(items))], cost
            return
        at = order[len(done)]
        owners = list(dict.fromkeys(each.owner for each in done.values()))
        for placed, more in _places(items[at], owners, lexicon):
            yield from place(done | {at: placed}, cost + more)

    return place({}, 0)


def _places(item: Item, known: list[Things], lexicon: Lexicon) -> Iterator[tuple[Placed, int]]:
    owners = [item.owner] if item.owner else known
    if item.unit and not item.column:
        dated = ((each, lexicon.tables[each.table].unsaid_date) for each in owners)
        fitting = [
            (o, d) for o, d in dated if d and (d.dimension.type == "date" or item.unit == "year")
        ]
        yield from ((Placed(item, o, d), bool(lexicon.tables[o.table].labels)) for o, d in fitting)
        return
    if item.column is None:
        yield from ((Placed(item, owner), 0) for owner in owners)
        return
    is_near = False
    for owner in owners:
        found = nearest(owner.table, item.column, lexicon)
        for field, route in found.items():
            is_near, labels = True, lexicon.tables[field.dimension.table].labels
            is_name = len(labels) > 1 and not item.function and set(labels) <= found.keys()
            placed = Placed(item, owner, labels[0] if is_name else field, route, is_name)
            yield placed, cost_of(found, item.column)
    if not item.column.role and not (item.owner and is_near):
        yield from _below(item, known, lexicon)


def _below(item: Item, known: list[Things], lexicon: Lexicon) -> Iterator[tuple[Placed, int]]:
    """A column of rows that no noun names. They are those of the item's owner, if it has one."""
    assert item.column is not None
    for field in item.column.options:
        unsaid = Things(field.dimension.table, plural=True, unsaid=True)
        labels = lexicon.tables[unsaid.table].labels
        is_name = len(labels) > 1 and not item.function and set(labels) <= set(item.column.options)
        placed = Placed(item, unsaid, labels[0] if is_name else field, is_whole_name=is_name)
        # The "different codes" may be all that there are, or those in use.
        is_farther = lexicon.refers(field) and not (item.distinct or item.function == "count")
        if item.owner is None:
            is_telling = item.column.qualified or item.function or not known
            if is_telling and all(each.table != unsaid.table for each in known):
                yield placed, UNSAID + is_farther
            continue
        route, filters = route_between(unsaid, item.owner, lexicon), settled(item.owner, lexicon)
        if (
            route
            and filters is not None
            and (is_upward(route) if item.function else item.column.qualified)
        ):
            theirs = lexicon.links.carried(route, filters)
            cost = UNSAID + len(route) + HOP * is_farther
            yield replace(placed, owner=replace(unsaid, filters=theirs)), cost


@dataclass(frozen=True)
class Frame:
    """The table whose rows a plan reads, and the way up from it to each of the things asked of."""

    table: str
    routes: dict[Node, Route]
    filters: tuple[Filter, ...]


def frame_of(
    nodes: dict[Node, tuple[Filter, ...]], is_grouped: bool, lexicon: Lexicon
) -> Frame | None:
    """The first of `nodes` is the subject."""
    links = lexicon.links
    (first, role), *others = nodes
    if not others:
        # With nobody's manager named, "managers" are those who are anyone's.
        played = links.carried(backwards((role,)), ()) if role else ()
        return Frame(first, {(first, role): ()}, (*nodes[first, role], *played))
    subject = Things(first, role=role)
    ways = (route_between(subject, Things(table, role=by), lexicon) for table, by in others)
    turns = [split(route)[0][0].key.table for route in ways if route and not is_upward(route)]
    for table in dict.fromkeys([first, *turns]):
        routes = {node: _way_up(table, node, nodes, is_grouped, lexicon) for node in nodes}
        found = {node: route for node, route in routes.items() if route is not None}
        if len(set(found.values())) == len(nodes) and not _is_tangled(found, nodes):
            filters = (
                each
                for node in nodes
                for each in links.carried(found[node], nodes[node])
                if nodes[node]
            )
            return Frame(table, found, tuple(filters))
    return None


def _way_up(
    start: str,
    node: Node,
    nodes: dict[Node, tuple[Filter, ...]],
    is_grouped: bool,
    lexicon: Lexicon,
) -> Route | None:
    table, role = node
    if role and not role.forward:
        return () if table == start else None
    # "Departing flights for each airport" says which of a flight's airports.
    lent = [by for _, by in nodes if by and not by.forward and by.key.target == table]
    by = role or next((hop._replace(forward=True) for hop in lent), None)
    route = (
        lexicon.links.route(start, table, by)
        if is_grouped
        else lexicon.links.upward(start, table, by)
    )
    return route if route is not None and is_upward(route) else None


def _is_tangled(routes: dict[Node, Route], nodes: dict[Node, tuple[Filter, ...]]) -> bool:
    """In "orders of each customer with late orders", the orders may be the late ones or all."""
    for node, route in routes.items():
        below = {hop.key.table for hop in route}
        for related in (each for each in nodes[node] if isinstance(each, Related)):
            plan = related.plan
            if plan.table in below and is_narrowed(plan) and not plan.is_grouped:
                return True
    return False
