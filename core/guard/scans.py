"""`require_filter`: refusing to read the whole of a table that the policy calls too large."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.guard.conditions import AnyOf, Comparison, Constraint, columns_in, constraints
from sqlchord.core.guard.limit import fixed_limit
from sqlchord.core.guard.products import gives_one_row
from sqlchord.core.sql.scopes import Binding, Block, Field, Resolved, Source


def check_scans(resolved: Resolved, require_filter: Collection[str]) -> None:
    large = {
        source: source.table.name
        for source in resolved.sources()
        if source.table and source.table.name in require_filter
    }
    narrow = _Narrowing(resolved).sources() if large else set()
    for source, name in large.items():
        if source not in narrow:
            raise RefusalError(
                "require_filter",
                f"{name} is too large to read whole. Wherever it appears, add a condition on its "
                "columns, or join it to a table that has one.",
            )


class _Narrowing:
    """Spreads "loses rows by a condition" along joins, and into and out of subqueries."""

    def __init__(self, resolved: Resolved) -> None:
        self._resolved = resolved
        self._narrow: set[Source] = set()
        # The fields of subqueries whose values come only from narrowed rows.
        self._narrow_fields: set[Binding] = set()
        self._tried: dict[tuple[Source, frozenset[Field]], bool] = {}
        self._block: dict[Source, Block] = {}
        self._constraints: dict[Source, list[Constraint]] = defaultdict(list)
        self._uses: dict[Block, list[Source]] = defaultdict(list)
        for block in resolved.blocks.values():
            self._note(block)

    def sources(self) -> set[Source]:
        known = -1
        while known < len(self._narrow) + len(self._narrow_fields):
            known = len(self._narrow) + len(self._narrow_fields)
            self._tried.clear()
            for source in self._block:
                if source not in self._narrow and self._loses_rows(
                    source, frozenset(source.fields)
                ):
                    self._narrow.add(source)
                self._narrow_fields.update(self._narrow_fields_of(source))
        return self._narrow

    def _note(self, block: Block) -> None:
        for predicate, restricts in block.conditions:
            found = constraints(predicate, self._resolved)
            for source in restricts:
                self._constraints[source] += found
        for source in block.sources:
            self._block[source] = block
            for arm in self._resolved.arms(source.query) if source.query else ():
                self._uses[arm].append(source)

    def _loses_rows(self, source: Source, fields: frozenset[Field]) -> bool:
        """Whether a condition on one of `fields` narrows `source`, here or where it is used."""
        if (source, fields) not in self._tried:
            self._tried[source, fields] = bool(fields) and (
                self._holds(self._constraints[source], source, fields)
                or self._is_narrowed_outside(source, fields)
            )
        return self._tried[source, fields]

    def _holds(self, found: Iterable[Constraint], source: Source, fields: frozenset[Field]) -> bool:
        return any(
            all(self._holds(arm, source, fields) for arm in each.arms)
            if isinstance(each, AnyOf)
            else each.subject.source is source
            and each.subject.field in fields
            and self._narrows(each)
            for each in found
        )

    def _narrows(self, comparison: Comparison) -> bool:
        if comparison.relation == "unequal":
            return False
        value, own = comparison.value, comparison.subject.source
        listed = value.this if isinstance(value, exp.Any) else value
        if (
            listed
            and (isinstance(value, exp.Any) or listed.arg_key == "query")
            and isinstance(listed, exp.Query)
        ):
            return self._gives_few(listed, 0)
        # What a scalar subquery reads inside itself makes no difference: it gives one value.
        in_reach = self._block[own].and_outer()
        beside = {source for block in in_reach for source in block.sources}
        return all(
            self._is_narrow(other)
            for other in comparison.others
            if other.source is not own and (other.source in beside or not _has_subquery(value))
        )

    def _is_narrowed_outside(self, source: Source, fields: frozenset[Field]) -> bool:
        block = self._block[source]
        if block.select.args.get("limit"):
            return False
        passed = [
            at for at, field in enumerate(block.fields) if self._passes(field, source, fields)
        ]
        holder = block.select.parent and block.select.parent.parent
        if isinstance(holder, exp.In) and holder.args.get("query") is block.select.parent:
            sought = columns_in(holder.this, self._resolved)
            return bool(passed) and all(map(self._is_narrow, sought))
        uses = self._uses[block]
        return bool(uses) and all(
            self._loses_rows(
                use, frozenset(use.fields[at] for at in passed if at < len(use.fields))
            )
            for use in uses
        )

    def _passes(self, field: Field, source: Source, fields: frozenset[Field]) -> bool:
        """Whether `field` is computed from `fields` of one row of `source`."""
        if field.value is None or field.value.find(exp.AggFunc, exp.Window, exp.Query):
            return False
        read = columns_in(field.value, self._resolved)
        return bool(read) and all(each is source and column in fields for each, column in read)

    def _narrow_fields_of(self, source: Source) -> list[Binding]:
        if source.table:
            return []
        return [
            Binding(source, field)
            for at, field in enumerate(source.fields)
            if (self._gives_few(source.query, at) if source.query else self._is_listed(source))
        ]

    def _is_listed(self, source: Source) -> bool:
        """Whether literal rows, a table function or a recursion starts from narrow values."""
        return all(map(self._is_narrow, columns_in(source.node, self._resolved)))

    def _gives_few(self, query: exp.Expr, at: int) -> bool:
        return fixed_limit(query) is not None or all(
            gives_one_row(arm.select)
            or fixed_limit(arm.select) is not None
            or bool(arm.select.args.get("having"))
            or any(self._is_from_narrow(field) for field in arm.fields[at : at + 1])
            for arm in self._resolved.arms(query)
        )

    def _is_from_narrow(self, field: Field) -> bool:
        read = columns_in(field.value, self._resolved) if field.value else []
        return all(map(self._is_narrow, read))

    def _is_narrow(self, column: Binding) -> bool:
        return column.source in self._narrow or column in self._narrow_fields


def _has_subquery(value: exp.Expr | None) -> bool:
    return value is not None and value.find(exp.Query) is not None
