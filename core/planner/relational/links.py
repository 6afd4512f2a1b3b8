"""The one way in which two tables are related, and conditions carried along it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.schema import ForeignKey, UniqueKey
from sqlchord.core.packs.semantics import Dimension, Role
from sqlchord.core.planner.plan import (
    Among,
    Attribute,
    Compare,
    During,
    Equals,
    Filter,
    Holds,
    Matches,
    Named,
    Plan,
    Related,
)

_LONGEST_ROUTE = 4


class Hop(NamedTuple):
    key: ForeignKey
    # From the table that holds the key to the one that it refers to.
    forward: bool

    @property
    def start(self) -> Attribute:
        key = self.key
        return stored(key.table, key.column) if self.forward else Hop(key, True).end

    @property
    def end(self) -> Attribute:
        key = self.key
        return stored(key.target, key.target_column) if self.forward else Hop(key, True).start

    @property
    def table(self) -> str:
        return self.key.target if self.forward else self.key.table

    @property
    def is_loop(self) -> bool:
        return self.key.table == self.key.target


# Down to the rows that refer to a table, then up to those that they refer to. Never up and then
# down: two things in the same city are not thereby related.
Route = tuple[Hop, ...]


def stored(table: str, column: str) -> Attribute:
    """A column as it is stored, whether or not the pack has words for it."""
    return Attribute(Dimension(name=column.lower(), table=table, column=column))


def backwards(route: Route) -> Route:
    return tuple(Hop(hop.key, not hop.forward) for hop in reversed(route))


def is_upward(route: Route) -> bool:
    return all(hop.forward for hop in route)


def split(route: Route) -> tuple[Route, Route]:
    """The ways up to its start and to its end, from the table where it turns."""
    turn = sum(not hop.forward for hop in route)
    return backwards(route[:turn]), route[turn:]


def _is_another_way(route: Route, shorter: Route) -> bool:
    """An order's city may be its buyer's, or that of its shop's address. A detour is no rival."""
    is_straight = is_upward(route) or is_upward(backwards(route))
    return is_straight and not {hop.table for hop in shorter} <= {hop.table for hop in route}


class Links:
    def __init__(self, pack: Pack) -> None:
        self._schema, self._subjects = pack.schema, pack.semantics.subjects
        self.roles: dict[ForeignKey, Role] = {}
        for role in (role for each in self._subjects.values() for role in each.roles.values()):
            key = len(role.path) == 1 and self._schema.foreign_key(*role.path[0].rsplit(".", 1))
            if key and not role.where:
                self.roles[key] = role
        # One column of a composite key joins rows that do not belong together.
        composite = {(join.table, join.target) for join in self._schema.computed_joins}
        self._hops: dict[str, list[Hop]] = defaultdict(list)
        for key in self._schema.foreign_keys:
            if (key.table, key.target) not in composite or self._leads_to_one(key):
                self._hops[key.table].append(Hop(key, True))
                self._hops[key.target].append(Hop(key, False))
        self.route = cache(self._route)
        self._routes = cache(self._all_routes)

    def _route(self, start: str, end: str, by: Hop | None = None) -> Route | None:
        """The natural route, which takes `by` if that is given. None if there is no one such."""
        if start == end and by is None:
            return ()
        ways = self.ways(start, end, by)
        return ways[0] if len(ways) == 1 else None

    def ways(self, start: str, end: str, by: Hop | None = None) -> list[Route]:
        """The shortest routes, and any that is one join longer but as natural."""
        routes = [r for r in self._routes(start).get(end, []) if by is None or by in r]
        # A key that leads back to its own table is taken only when a word asks for it.
        routes = [r for r in routes if all(h == by or not h.is_loop for h in r)]
        least = min(map(len, routes), default=0)
        usual = [r for r in routes if all(hop == by or self._is_usual(hop) for hop in r)]
        longer = [route for route in usual if len(route) == least + 1]
        shortest = [route for route in usual if len(route) == least]
        if not shortest:
            # A project's lead is nearer than its team, and no likelier for that.
            others = [route for route in usual if len(route) <= least + 2]
            return [route for route in routes if len(route) == least] + others
        return shortest + [route for route in longer if _is_another_way(route, shortest[0])]

    def through(self, start: str, end: str, table: str) -> Hop | None:
        """The last hop of the one of several ways that passes `table`."""
        ways = self.ways(start, end)
        passing = [way for way in ways if any(hop.table == table for hop in way[:-1])]
        return passing[0][-1] if len(ways) > 1 and len(passing) == 1 else None

    def keys_to(self, table: str) -> list[Hop]:
        return [Hop(hop.key, True) for hop in self._hops[table] if not hop.forward]

    def upward(self, start: str, end: str, by: Hop | None = None) -> Route | None:
        """The route to the one row of `end` that each row of `start` has."""
        route = self.route(start, end, by)
        if route is None or not is_upward(route):
            return None
        # A follower's name is not that of whoever has the follower.
        is_guessed = any(hop != by and self._has_rival(hop.key) for hop in route)
        return None if is_guessed else route

    def has_rivals(self, table: str) -> bool:
        """Whether two of the table's keys lead to one table."""
        return any(hop.forward and self._has_rival(hop.key) for hop in self._hops[table])

    def extends(self, route: Route) -> bool:
        """Whether each row on the way is more about just one other, as a player is a person."""
        is_alone = all(sum(h.forward for h in self._hops[hop.key.table]) == 1 for hop in route)
        return is_alone and self.is_to_one(backwards(route))

    def is_to_one(self, route: Route) -> bool:
        return all(hop.forward or self._is_unique(hop.key.table, hop.key.column) for hop in route)

    def role_of(self, route: Route) -> Role | None:
        """An upward route, as the compiler follows it."""
        if not route:
            return None
        last = route[-1].key
        named = next((self.roles[h.key] for h in reversed(route) if h.key in self.roles), None)
        noun = self._noun(last.target)
        is_last = named is not None and named is self.roles.get(last)
        words = [named.name] if named and is_last else [named.name, noun] if named else [noun]
        path = [f"{hop.key.table}.{hop.key.column}" for hop in route]
        return Role(name="_".join(words).replace(" ", "_"), table=route[0].key.table, path=path)

    def described(self, route: Route) -> str:
        """As in "from invoice to visit to clinic (as home)"."""
        start = backwards(route)[-1].table
        steps = (
            self._noun(hop.table) + (f" (as {role})" if (role := self._title(hop)) else "")
            for hop in route
        )
        return f"from {' to '.join([self._noun(start), *steps])}"

    def seen(self, attribute: Attribute, route: Route) -> Attribute:
        """`attribute`, from the start of an upward route to its table."""
        return replace(attribute, role=self.role_of(route)) if route else attribute

    def carried(
        self, route: Route, filters: Sequence[Filter], negated: bool = False
    ) -> tuple[Filter, ...]:
        """Filters on a route's start: that it leads to a row that meets `filters`, or to none."""
        if not route:
            return tuple(filters)
        if filters and not negated and is_upward(route):
            joined = [self._joined(each, route) for each in filters]
            if all(joined):
                return tuple(filter(None, joined))
        hop = route[0]
        rows = Plan(hop.table, (hop.end,), self.carried(route[1:], filters))
        return (Related(hop.start, rows, negated, self._title(hop)),)

    def _joined(self, own: Filter, route: Route) -> Filter | None:
        match own:
            case Named(role=None) | Holds(role=None):
                return replace(own, role=self.role_of(route))
            case Among() | Matches() | During() if own.attribute and not own.attribute.role:
                return replace(own, attribute=self.seen(own.attribute, route))
            case Compare(Attribute(role=None) as value) | Equals(Attribute(role=None) as value):
                return replace(own, value=self.seen(value, route))
        return None

    def _noun(self, table: str) -> str:
        return self._subjects[table].words[0] if table in self._subjects else "row"

    def _title(self, hop: Hop) -> str:
        return self.roles[hop.key].title if hop.key in self.roles else ""

    def _all_routes(self, start: str) -> dict[str, list[Route]]:
        found = defaultdict(list)
        routes: list[Route] = [(hop,) for hop in self._hops[start]]
        for _ in range(_LONGEST_ROUTE):
            for route in routes:
                found[route[-1].table].append(route)
            routes = [longer for route in routes for longer in self._longer(start, route)]
        return found

    def _longer(self, start: str, route: Route) -> Iterator[Route]:
        passed = [hop.table for hop in route]
        if start in passed[1:]:
            return
        for hop in self._hops[passed[-1]]:
            is_new = hop.table not in passed and all(hop.key != other.key for other in route)
            if is_new and (hop.forward or not route[-1].forward):
                yield (*route, hop)

    def _is_usual(self, hop: Hop) -> bool:
        return hop.key not in self.roles or self.roles[hop.key].owner

    def _has_rival(self, key: ForeignKey) -> bool:
        rivals = (h.key for h in self._hops[key.table] if h.forward and h.table == key.target)
        return any(other != key for other in rivals)

    def _leads_to_one(self, key: ForeignKey) -> bool:
        return self._is_unique(key.target, key.target_column)

    def _is_unique(self, table: str, column: str) -> bool:
        return UniqueKey((column,)) in self._schema.tables[table].unique_keys
