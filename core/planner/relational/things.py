"""What a noun phrase stands for: some rows of a table, and the figures that can be had of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Attribute,
    Compare,
    During,
    Either,
    Equals,
    Filter,
    Function,
    Known,
    Matches,
    Named,
    Plan,
    Related,
    Versus,
    parts_of,
)
from sqlchord.core.planner.relational.figures import QUANTITIES
from sqlchord.core.planner.relational.leads import Lead
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.links import Hop, Route, backwards, is_upward
from sqlchord.core.planner.relational.meanings import Column

# The cost of each join that the question does not spell out, and how many it may leave unsaid.
HOP = 2
MOST_UNSAID_HOPS = 2
# The cost of things that it names only by one of their columns.
UNSAID = 3


@dataclass(frozen=True)
class Total:
    """An aggregate of a column, or the number of some things."""

    function: Function
    column: Column | None = None
    of: "Things | None" = None


@dataclass(frozen=True)
class Rank:
    by: Column | Total
    descending: bool
    # The wording leaves no doubt that just the first is meant, even of things in the plural.
    is_first: bool = False
    # It says "the most" or "the fewest", and not "the highest".
    is_of_a_quantity: bool = False


class Phrase(NamedTuple):
    """What a later "and" or "or" must know of the last phrase that narrowed a noun."""

    # Where its filters begin among the noun's.
    start: int
    negated: bool
    has_noun: bool
    follows_another: bool


@dataclass(frozen=True)
class Things:
    table: str
    filters: tuple[Filter, ...] = ()
    plural: bool = False
    distinct: bool = False
    # They were given by name, and take no description.
    named: bool = False
    # The hop by which they are reached from whatever they are related to, until they are.
    role: Hop | None = None
    rank: Rank | None = None
    limit: int | None = None
    # A period was taken to be about their own date, with no word to say so.
    dated: bool = False
    from_top: bool = True
    # No noun names them, only one of their columns.
    unsaid: bool = False
    # Their names are joined by "and". Of rows that can have several, that may mean both.
    conjoined: bool = False
    last: Phrase | None = None
    # The "and" or the "or" between its phrases. With both, which binds closer is unclear.
    joiner: Plain | None = None

    @property
    def last_filters(self) -> tuple[Filter, ...]:
        """Those that its last phrase gave."""
        return self.filters[self.last.start :] if self.last else ()

    def after_phrase(self, before: "Things", negated: bool, has_noun: bool) -> "Things":
        last = Phrase(len(before.filters), negated, has_noun, before.last is not None)
        return replace(self, last=last)

    def meeting(self, *filters: Filter) -> "Things | None":
        """None where no row could meet them all, for then the words mean something else."""
        clashes = any(_clash(old, new) for old in self.filters for new in filters)
        return None if clashes else replace(self, filters=(*self.filters, *filters))


def settled(things: Things, lexicon: Lexicon) -> tuple[Filter, ...] | None:
    """Their filters, with a superlative as one more. None if that is more than a filter can say."""
    rank = things.rank
    if rank is None:
        return None if things.limit else things.filters
    is_one = things.limit == 1 or (not things.limit and (rank.is_first or not things.plural))
    fields = [] if isinstance(rank.by, Total) else list(reached(things.table, rank.by, lexicon))
    if not is_one or len(fields) != 1:
        return None
    ((field, _),) = fields
    extreme = Aggregate("max" if rank.descending else "min", field)
    best = Plan(things.table, (extreme,), things.filters)
    return (
        *things.filters,
        Versus(field, ">=" if rank.descending else "<=", best, not things.plural),
    )


def nearest(table: str, column: Column, lexicon: Lexicon) -> dict[Attribute, Route]:
    """The nearest of a word's columns that each row of `table` has one value of."""
    routes = {
        field: route
        for field in column.options
        if (route := lexicon.links.upward(table, field.dimension.table, column.role)) is not None
        and len(route) <= MOST_UNSAID_HOPS
        and (column.role or not column.is_generic or lexicon.links.extends(route))
    }
    least = min(map(len, routes.values()), default=0)
    # An order's `ship_city` is no more its city than its customer's `city` is.
    is_loose = all(f in column.loose for f, route in routes.items() if len(route) == least)
    return {
        field: route
        for field, route in routes.items()
        if len(route) <= least + (is_loose and field not in column.loose)
    }


def reached(table: str, column: Column, lexicon: Lexicon) -> Iterator[tuple[Attribute, int]]:
    """Those columns as `table` sees them, each with its cost."""
    found = nearest(table, column, lexicon)
    for field, route in found.items():
        yield lexicon.links.seen(field, route), cost_of(found, column)


def cost_of(found: dict[Attribute, Route], column: Column) -> int:
    return HOP * (min(map(len, found.values())) - bool(column.role))


def route_between(
    own: Things, other: Things, lexicon: Lexicon, by: Hop | None = None
) -> Route | None:
    """From `own` to `other`, by the one role that the words give, if they give any."""
    turned = backwards((own.role,)) if own.role else ()
    roles = {role for role in (*turned, other.role, by) if role}
    if len(roles) > 1:
        return None
    return lexicon.links.route(own.table, other.table, next(iter(roles), None)) or None


def reached_by(own: Things, other: Things, lead: Lead, lexicon: Lexicon) -> Things:
    """The verb says which way leads to `other`: by loans, for those who "borrowed" books."""
    if not lead.deed or own.role or other.role:
        return other
    return replace(other, role=lexicon.links.through(own.table, other.table, lead.deed))


def by_deeds(things: Things, deed: str, descending: bool, lexicon: Lexicon) -> Rank | None:
    """As in "most borrowed". Where each deed has a quantity, that may be meant instead."""
    route = lexicon.links.route(things.table, deed)
    tables = (lexicon.tables[hop.table] for hop in route or () if hop.table in lexicon.tables)
    if not route or is_upward(route) or any(table.called(*QUANTITIES) for table in tables):
        return None
    return Rank(Total("count", of=Things(deed, plural=True)), descending)


def related(
    own: Things, other: Things, lead: Lead, lexicon: Lexicon
) -> Iterator[tuple[Things | None, int]]:
    """`own`, narrowed to those that are related to one of `other`, or to none. With each cost."""
    filters, links = settled(other, lexicon), lexicon.links
    # Neither "different teachers" nor "by category" is a test of having one.
    if other.distinct or (lead == Lead((Plain.BY,)) and not filters):
        return
    # Whoever is "manager of X" does not have X for a manager.
    if lead.role and lead.role.is_loop and lead.has(Plain.OF):
        return
    other = reached_by(own, other, lead, lexicon)
    # "Managers of X" uses the role up. "Managers in Sales" keeps it for later.
    for subject in dict.fromkeys([own, replace(own, role=None)]):
        roles = [lead.role]
        if lead.role and not lead.role.is_loop:
            roles += backwards((lead.role,))
        routes = (route_between(subject, other, lexicon, role) for role in roles)
        route = next(filter(None, routes), None)
        if filters is None or route is None or not lead.passes(route, own.table):
            continue
        if other.conjoined and not is_upward(route):
            continue
        between = [lexicon.tables[hop.table] for hop in route[:-1] if hop.table in lexicon.tables]
        if other.dated and any(table.dates for table in between):
            continue
        is_kept = subject is not own
        cost = len(route) - 1 + other.named + (bool(own.role) and is_kept == lead.has(Plain.OF))
        narrowed = own if is_kept else replace(own, role=None)
        yield narrowed.meeting(*links.carried(route, filters, lead.negated)), cost


def reaches_below(said: Filter, lexicon: Lexicon) -> bool:
    """Whether it is about related rows of which there may be several."""
    return isinstance(said, Related) and not lexicon.refers(said.attribute)


def is_narrowed(plan: Plan) -> bool:
    """Whether it asks more of its rows than that they are related to some others."""
    filters = (said for each in parts_of(plan, Plan) for said in each.filters)
    return any(not isinstance(said, Related) for said in filters)


def _clash(one: Filter, other: Filter) -> bool:
    """Two values for one column, or two bounds that leave nothing between them.

    A value and the denial of another clash too: "orders in 2024 but not in 2025" are not one order.
    """
    if isinstance(one, Compare) and isinstance(other, Compare) and one.value == other.value:
        low, high = sorted((one, other), key=lambda each: each.operator, reverse=True)
        return low.operator[0] == high.operator[0] or low.number > high.number
    if isinstance(one, During) and isinstance(other, During) and one.attribute == other.attribute:
        periods = [*one.periods, *other.periods]
        starts, ends = [p.start for p in periods if p.start], [p.end for p in periods if p.end]
        return not (len(starts) == len(ends) == 1 and starts[0] <= ends[0])
    return (tested := _equated(one)) is not None and tested == _tested(other)


def _equated(said: Filter) -> object:
    is_a_value = not isinstance(said, Either) and not getattr(said, "negated", False)
    return _tested(said) if is_a_value else None


def _tested(said: Filter) -> object:
    """The column to which a filter gives a value, or denies one."""
    match said:
        case Among(tested) | Equals(tested) | Matches(tested, "is") | During(_, tested):
            return tested
        case Either(((During(_, tested),), (Known(_, True),))):
            return tested
        case Named(_, role):
            return Named((), role)
    return None


def branches(filters: tuple[Filter, ...]) -> list[Attribute]:
    """The keys of the related tables in which these look for rows."""
    outputs = (each.plan.outputs[0] for each in filters if isinstance(each, Related))
    return [output for output in outputs if isinstance(output, Attribute)]
