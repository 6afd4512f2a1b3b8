"""A request whose items are placed, as a plan: a list of rows, or groups of them."""

from dataclasses import replace
from decimal import Decimal
from itertools import filterfalse
from typing import NamedTuple

from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    Compare,
    Filter,
    Known,
    Plan,
    Ranking,
    Share,
    TimeKey,
    Value,
    Versus,
    is_aggregate,
    parts_of,
)
from sqlchord.core.planner.relational.comparisons import bounded
from sqlchord.core.planner.relational.figures import is_a_class
from sqlchord.core.planner.relational.lexicon import Lexicon, Table
from sqlchord.core.planner.relational.links import Hop, Route, backwards
from sqlchord.core.planner.relational.meanings import Column
from sqlchord.core.planner.relational.misgivings import misgivings
from sqlchord.core.planner.relational.placing import Frame, Node, Placed, frame_of
from sqlchord.core.planner.relational.requests import Request
from sqlchord.core.planner.relational.sorting import unsaid_key
from sqlchord.core.planner.relational.things import Rank, Things, Total, settled
from sqlchord.core.planner.relational.totals import aggregate_of


class Candidate(NamedTuple):
    plan: Plan
    # Things that would come first, had they anything to count. The plan holds if there are none.
    overlooked: Plan | None = None
    # The words speak of "the" one that comes first.
    is_single: bool = False
    # Why it may not be answered, should it be the likeliest reading.
    doubt: str = ""
    # Things that one group has twice. They are counted once, which holds if there are none.
    repeated: Plan | None = None


class Ranked(NamedTuple):
    rank: Rank
    limit: int
    # None if a column's values are ranked.
    things: Things | None
    is_single: bool


class Builder:
    def __init__(
        self,
        request: Request,
        ranking: Ranked | None,
        asked: list[Placed],
        hidden: dict[Column | Total, Placed],
        lexicon: Lexicon,
    ) -> None:
        self._request, self._ranking, self._lexicon = request, ranking, lexicon
        self._asked, self._hidden, self._all = asked, hidden, [*asked, *hidden.values()]
        self._totals = [each for each in self._all if each.item.function]

    def build(self) -> Candidate | None:
        nodes = self._nodes()
        if nodes is None:
            return None
        frame = frame_of(nodes, bool(self._totals), self._lexicon)
        # In each group, "the oldest" and "the average" may be the group's own.
        has_groups = any(each.item.grouped for each in self._asked)
        if not frame or (has_groups and any(parts_of(frame.filters, Versus))):
            return None
        values = {each: self._values(each, frame) for each in self._all}
        if not all(values.values()):
            return None
        plan = Plan(frame.table, (), frame.filters, keeps_unknown=True)
        shaped = (
            self._grouped(plan, values, frame)
            if self._totals
            else self._listed(plan, values, frame)
        )
        ordered = self._ordered(shaped, values, frame) if shaped else None
        if ordered is None:
            return None
        is_single = bool(
            self._ranking
            and self._ranking.is_single
            and ordered.ranking
            and not ordered.ranking.per
        )
        overlooked = self._overlooked(ordered, nodes, frame)
        doubt = next(misgivings(self._asked, self._all, frame, ordered, self._lexicon), "")
        return Candidate(ordered, overlooked, is_single, doubt, self._repeated(ordered, values))

    def _repeated(self, plan: Plan, values: dict[Placed, list[Value]]) -> Plan | None:
        for each in self._totals:
            (total,) = values[each]
            is_once = (
                is_a_class(each.field) or each.item.distinct if each.field else each.owner.distinct
            )
            if (
                isinstance(total, Aggregate)
                and total.function == "count"
                and total.of
                and not is_once
            ):
                keys = (*filterfalse(is_aggregate, plan.outputs), total.of)
                twice = Compare(Aggregate("count"), ">", Decimal(1))
                known = [Known(total.of)] if isinstance(total.of, Attribute) else []
                filters = (*plan.row_filters, *known, twice)
                return Plan(plan.table, keys, filters)
        return None

    def _nodes(self) -> dict[Node, tuple[Filter, ...]] | None:
        """The filters of each of the things asked of. Twice mentioned, they are the same things."""
        nodes: dict[Node, tuple[Filter, ...]] = {}
        for each in [*self._totals, *self._all]:
            things = each.owner
            is_ranked = self._ranking and things == self._ranking.things
            filters = things.filters if is_ranked else settled(things, self._lexicon)
            known = nodes.get(each.node)
            if filters is None or (known and filters and known != filters):
                return None
            nodes[each.node] = known or filters
        counted = {(each.node, each.owner.filters) for each in self._totals}
        return nodes if len(counted) <= 1 else None

    def _values(self, placed: Placed, frame: Frame) -> list[Value]:
        item, links = placed.item, self._lexicon.links
        up, table = (
            frame.routes[placed.node] + placed.route,
            self._lexicon.tables[placed.owner.table],
        )
        if item.share:
            return [] if up else [Share(item.share)]
        if item.function:
            total = aggregate_of(
                Total(item.function), placed.field, placed.owner, up, self._lexicon
            )
            return [total] if total else []
        if placed.field and placed.is_whole_name:
            labels = self._lexicon.tables[placed.field.dimension.table].labels
            return [links.seen(label, up) for label in labels]
        if placed.field:
            field = links.seen(placed.field, up)
            if item.unit and field.dimension.type == "date":
                return [TimeKey(item.unit, field)]
            return [field, *self._names_behind(placed.field, up)]
        if item.everything:
            return [links.seen(field, up) for field in table.fields.values()]
        if up or self._totals:
            return self._identity(placed.node, frame)
        return list(dict.fromkeys([*table.keys, *table.shown]))

    def _names_behind(self, field: Attribute, up: Route) -> list[Value]:
        """Whoever asks for the `capital` wants a city's name, though the column holds its key."""
        place, tables = field.dimension, self._lexicon.tables
        key = self._lexicon.pack.schema.foreign_key(place.table, place.column or "")
        if not key or key.target not in tables or place.name.endswith(("id", "code", "number")):
            return []
        route = (*up, Hop(key, True))
        labels = tables[key.target].labels if place.type == "number" else []
        return [self._lexicon.links.seen(label, route) for label in labels]

    def _identity(self, node: Node, frame: Frame) -> list[Value]:
        table, up = self._lexicon.tables[node[0]], frame.routes[node]
        keys = table.keys or [hop.end for hop in up[-1:]]
        return [self._lexicon.links.seen(field, up) for field in (*keys, *table.labels)]

    def _listed(self, plan: Plan, values: dict[Placed, list[Value]], frame: Frame) -> Plan | None:
        shown = [value for each in self._asked for value in values[each]]
        table = self._lexicon.tables[frame.table]
        distinct = self._request.distinct or self._asks_for_values(shown, table)
        context: list[Value] = []
        if not distinct:
            is_told = any(
                names and set(names) <= set(shown) for names in (table.keys, table.labels)
            )
            context += [] if is_told else table.labels or table.keys or table.dates[:1]
            context += (key for key in table.keys if key in table.shown or len(table.keys) > 1)
            compared = (each.value for each in frame.filters if isinstance(each, Compare | Versus))
            if any(not each.field and each.owner.table == frame.table for each in self._asked):
                # A row with no name is told by all that it holds.
                context += compared if table.labels else table.figures
        context = [value for value in dict.fromkeys(context) if value not in shown]
        outputs = tuple(dict.fromkeys([*shown, *context]))
        return replace(plan, outputs=outputs, distinct=distinct, context=tuple(context))

    def _asks_for_values(self, shown: list[Value], table: Table) -> bool:
        """Whether a row that comes twice would say nothing more, as in "list the countries"."""
        fields = [each.field for each in self._asked if each.field and not each.field.measure]
        if len(fields) < len(self._asked):
            return False
        has_name = any(field in table.labels for field in fields)
        if not (table.keys or self._hidden) and (has_name or not table.labels):
            return True
        is_one_list = len(shown) == 1 or any(each.item.grouped for each in self._asked)
        is_of_rows = has_name and (len(table.keys) < 2 or bool(self._hidden))
        return is_one_list and not is_of_rows and all(each.owner.unsaid for each in self._asked)

    def _grouped(self, plan: Plan, values: dict[Placed, list[Value]], frame: Frame) -> Plan | None:
        request, ranking = self._request, self._ranking
        plain = [each for each in self._asked if not each.item.function]
        keys = [each for each in plain if each.item.grouped]
        if not keys and not self._may_group_by(plain):
            return None
        keys = keys or plain
        rows = {each.node for each in keys if self._stands_for_its_row(each)}
        rows |= (
            {(ranking.things.table, ranking.things.role)} if ranking and ranking.things else set()
        )
        grouping = {value for each in keys for value in values[each]}
        is_fixed = (each.node in rows or set(values[each]) <= grouping for each in plain)
        if not all(is_fixed) or any(not frame.routes[node] for node in rows):
            return None
        whole = sorted(rows, key=str)
        identities = [value for node in whole for value in self._identity(node, frame)]
        shown = [value for each in [*plain, *self._totals] for value in values[each]]
        filters = plan.filters
        if request.having:
            total, bound = request.having
            bounds = bounded(values[self._hidden[total]][0], bound)
            if not bounds or whole:
                return None
            filters += bounds
        # Rows with no customer are no customer's, and no value is not the commonest one.
        needed = [self._identity(node, frame)[0] for node in whole]
        if not whole and (ranking or request.having):
            needed = [value for each in keys for value in values[each]]
        filters += tuple(Known(each) for each in needed if isinstance(each, Attribute))
        counted = self._lexicon.tables[self._totals[0].owner.table].noun
        roles = (self._lexicon.links.role_of(frame.routes[node]) for node in whole)
        notes = tuple(
            f"Any {role.title} that has no {counted} is left out." for role in roles if role
        )
        if not whole and (request.having or (ranking and not ranking.rank.descending)):
            notes = (f"Any value that no such {counted} has is left out.",)
        outputs = tuple(dict.fromkeys([*identities, *shown]))
        return replace(plan, outputs=outputs, filters=filters, notes=notes)

    def _may_group_by(self, plain: list[Placed]) -> bool:
        """With no "each", what comes before an aggregate is grouped by: "shops and their sales"."""
        asked = [each for each in self._asked if each.item.function]
        if not asked:
            return bool(self._ranking or self._request.having) or all(map(self._is_above, plain))
        first = self._asked.index(asked[0])
        is_extreme = any(each.item.function in ("max", "min") for each in asked)
        return all(
            self._asked.index(each) < first
            and (self._is_above(each) or not (is_extreme or not each.field or each.field.measure))
            for each in plain
        )

    def _is_above(self, placed: Placed) -> bool:
        return placed.node != self._totals[0].node or bool(placed.route)

    def _stands_for_its_row(self, placed: Placed) -> bool:
        if placed.field is None:
            return True
        table = self._lexicon.tables[placed.owner.table]
        is_its_name = placed.field in (*table.labels, *table.keys) and not placed.item.grouped
        return is_its_name and self._is_above(placed)

    def _ordered(self, plan: Plan, values: dict[Placed, list[Value]], frame: Frame) -> Plan | None:
        order, ranked = self._request.order, self._ranking
        if not (order or ranked):
            return plan
        by = ranked.rank.by if ranked else order and order.by
        key = values[self._hidden[by]][0] if by else None
        if order and not by:
            key = unsaid_key(order, {each: values[each] for each in self._asked}, self._lexicon)
        descending = ranked.rank.descending if ranked else bool(order and order.descending)
        if ranked and order:
            said = values[self._hidden[order.by]][0] if order.by else key
            if (said, order.descending) != (key, descending):
                return None
        is_opaque = isinstance(key, Attribute) and key.dimension.type == "opaque"
        if (
            key is None
            or is_opaque
            or (key not in plan.outputs and (plan.distinct or plan.is_grouped))
        ):
            return None
        per: tuple[Value, ...] = ()
        if ranked:
            groups = [
                each for each in self._asked if each.item.grouped and each.owner != ranked.things
            ]
            groups += [e for e in self._asked if e.item.grouped and e.field and e not in groups]
            node = ranked.things and (ranked.things.table, ranked.things.role)
            is_repeated = node and not plan.is_grouped and frame.routes[node]
            if is_repeated or (groups and (plan.is_grouped or not ranked.things)):
                return None
            per = tuple(values[each][0] for each in groups)
        ranking = Ranking(key, descending, ranked.limit if ranked else None, per)
        return replace(plan, outputs=tuple(dict.fromkeys([*plan.outputs, key])), ranking=ranking)

    def _overlooked(
        self, plan: Plan, nodes: dict[Node, tuple[Filter, ...]], frame: Frame
    ) -> Plan | None:
        ranking, things = plan.ranking, self._ranking and self._ranking.things
        if (
            not (ranking and things)
            or ranking.descending
            or not isinstance(ranking.value, Aggregate)
        ):
            return None
        if ranking.value.function not in ("count", "sum"):
            return None
        node = (things.table, things.role)
        down: Route = backwards(frame.routes[node])
        lacking = self._lexicon.links.carried(down, frame.filters, negated=True)
        return Plan(things.table, (down[0].start,), (*nodes[node], *lacking))
