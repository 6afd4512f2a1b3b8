"""Refusing a join that pairs every row of one table with every row of another."""

from collections.abc import Iterable
from itertools import combinations

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.guard.conditions import Comparison, Constraint, columns_in, constraints
from sqlchord.core.guard.limit import fixed_limit
from sqlchord.core.sql.scopes import Binding, Block, Resolved, Source

Link = frozenset[Source]


def check_products(resolved: Resolved) -> None:
    """Conditions must connect a SELECT's sources, other than those known to be tiny."""
    tiny = _Tiny(resolved)
    for block in resolved.blocks.values():
        if len(block.sources) < 2:
            continue
        groups = _connected(block, resolved)
        if len(groups) > 1:
            small = tiny.sources(block)
            groups = [group for group in groups if not small.issuperset(group)]
        if len(groups) > 1:
            one, other = (group[0].written or "a subquery" for group in groups[:2])
            raise RefusalError(
                "cross_join",
                f"no condition relates {one} to {other}, so every row would pair with every "
                "row. Join them on a key.",
            )


def gives_one_row(select: exp.Select) -> bool:
    """Whether `select` has no FROM, or aggregates all of its rows."""
    if select.args.get("group"):
        return False
    return not select.args.get("from_") or any(map(_aggregates, select.expressions))


def _aggregates(selected: exp.Expr) -> bool:
    parts = selected.walk(prune=lambda part: isinstance(part, exp.Window | exp.Query))
    return any(map(_is_aggregate, parts))


def _is_aggregate(node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.upper() == "TOTAL"
    # With several arguments, SQLite's MIN and MAX compare them within a row.
    return isinstance(node, exp.AggFunc) and not (
        isinstance(node, exp.Min | exp.Max) and node.expressions
    )


def _all_constraints(block: Block, resolved: Resolved) -> list[Constraint]:
    return [each for predicate, _ in block.conditions for each in constraints(predicate, resolved)]


def _connected(block: Block, resolved: Resolved) -> list[list[Source]]:
    links = _links(_all_constraints(block, resolved))
    for source in block.sources:
        if not source.table and not isinstance(source.node.this, exp.Identifier):
            # A lateral subquery or a table function is tied to the rows that it reads.
            read = columns_in(source.query or source.node, resolved)
            links.update(frozenset((source, other)) for other, _ in read if other in block.sources)
    # The row of an outer query is one row, whichever of its tables a condition names.
    outer = [source for each in block.and_outer() if each is not block for source in each.sources]
    group_of = {source: {source} for source in block.sources}
    for link in [frozenset(outer), *links]:
        merged = set[Source]().union(*(group_of.get(source, {source}) for source in link))
        group_of.update(dict.fromkeys(merged, merged))
    groups: dict[int, list[Source]] = {}
    for source in block.sources:
        groups.setdefault(id(group_of[source]), []).append(source)
    return list(groups.values())


def _links(found: Iterable[Constraint]) -> set[Link]:
    links: set[Link] = set()
    for each in found:
        if isinstance(each, Comparison):
            sources = {each.subject.source, *(source for source, _ in each.others)}
            links.update(map(frozenset, combinations(sources, 2)))
        else:
            links.update(set.intersection(*map(_links, each.arms)))
    return links


class _Tiny:
    """Finds the sources that have one row or literal rows, and subqueries that look a value up."""

    def __init__(self, resolved: Resolved) -> None:
        self._resolved = resolved
        self._sources: dict[Block, set[Source]] = {}

    def sources(self, block: Block) -> set[Source]:
        if block not in self._sources:
            self._sources[block] = self._find(block)
        return self._sources[block]

    def _find(self, block: Block) -> set[Source]:
        tiny = {source for source in block.sources if self._is_tiny(source)}
        equalities = self._equalities(block)
        while True:
            many = set(block.sources) - tiny
            fixed = {
                each.subject
                for each in equalities
                if not any(source in many for source, _ in each.others)
            }
            pinned = {source for source in many if self._is_pinned(source, fixed)}
            if not pinned:
                return tiny
            tiny |= pinned

    def _equalities(self, block: Block) -> list[Comparison]:
        return [
            each
            for predicate, restricts in block.conditions
            for each in constraints(predicate, self._resolved)
            if isinstance(each, Comparison)
            and each.fixes_subject
            and each.subject.source in restricts
        ]

    def _looks_up(self, block: Block) -> bool:
        return any(
            not any(source in block.sources for source, _ in each.others)
            for each in self._equalities(block)
        )

    def _is_tiny(self, source: Source) -> bool:
        if source.query is None:
            return isinstance(source.node, exp.Values)
        return fixed_limit(source.query) in (0, 1) or all(
            gives_one_row(arm.select)
            or fixed_limit(arm.select) in (0, 1)
            or self._looks_up(arm)
            or self.sources(arm).issuperset(arm.sources)
            for arm in self._resolved.arms(source.query)
        )

    def _is_pinned(self, source: Source, fixed: set[Binding]) -> bool:
        names = {field.name for each, field in fixed if each is source}
        if source.table is None:
            return bool(names)
        keys = source.table.unique_keys
        return any(names.issuperset(key.columns) and not key.condition for key in keys)
