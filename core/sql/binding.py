"""Binding a column's name to its source.

Engines differ in where they look for a name, and a table may have columns that its pack leaves
out. So wherever an engine could choose otherwise than we do, the tables in reach are `doubted`.
"""

from collections.abc import Iterable
from functools import cached_property

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.sql.names import fresh_name
from sqlchord.core.sql.scopes import Binding, Block, Field, Resolved, Source, named
from sqlchord.core.sql.visible import Visible, require_permitted, suggest

# An alias for anything larger is left in place, so that its copies cannot swell the query.
_MAX_INLINED_NODES = 40


class Binder:
    def __init__(self, resolved: Resolved, visible: Visible, dialect: str) -> None:
        self.resolved = resolved
        self.visible = visible
        self.dialect = dialect
        self.doubts_all = False
        # Keeps every bound node alive, so that no other takes its `id`.
        self._bound: list[exp.Column] = []

    def bind(self, column: exp.Column, block: Block | None, clause: str) -> exp.Expr | None:
        """Bind `column`, or put in its place the expression that it stands for and return that."""
        blocks = list(block.and_outer()) if block else []
        if column.table:
            self._bind_qualified(column, blocks)
            return None
        return self._bind_bare(column, blocks, clause)

    def column_for(self, binding: Binding, *, qualified: bool = True) -> exp.Column:
        """A new reference to `binding`."""
        column = exp.Column(table=self.name_of(binding.source) if qualified else None)
        self._accept(column, binding)
        return column

    def name_of(self, source: Source) -> exp.Identifier:
        if source.identifier is None:
            self.rename(source, "subquery")
        assert source.identifier
        return exp.Identifier(this=source.identifier.name, quoted=source.identifier.quoted)

    def rename(self, source: Source, wanted: str) -> None:
        source.identifier = exp.to_identifier(fresh_name(wanted, self._taken))
        alias = source.node.args.get("alias") or exp.TableAlias()
        alias.set("this", source.identifier)
        source.node.set("alias", alias)

    def doubt(self, sources: Iterable[Source], name: str) -> None:
        self.resolved.doubted.update(
            source.table.name
            for source in sources
            if source.table and not named(source.fields, name)
        )

    def sources_called(self, column: exp.Column, block: Block) -> list[Source]:
        """The sources of `block` that the qualifier of `column` may mean."""
        sources = [source for source in block.sources if source.written == column.table.lower()]
        if column.db:
            table = self.visible.table(".".join(part.name for part in column.parts[:-1]))
            return [source for source in sources if source.table is table]
        return sources

    @cached_property
    def _taken(self) -> set[str]:
        return {node.name.lower() for node in self.resolved.query.find_all(exp.Identifier)}

    def _accept(self, column: exp.Column, binding: Binding) -> None:
        require_permitted([binding.field])
        column.set("this", binding.field.identifier())
        self.resolved.bindings[id(column)] = binding
        self._bound.append(column)

    def _bind_qualified(self, column: exp.Column, blocks: list[Block]) -> None:
        called = [self.sources_called(column, block) for block in blocks]
        namesakes = [source for sources in called for source in sources]
        for depth, sources in enumerate(called):
            found = _find(sources, column.name)
            if len(found) > 1:
                raise RefusalError(
                    "unknown_column",
                    f"two tables are called {column.table}. Give each an alias of its own.",
                )
            if found:
                self.doubt(namesakes, column.name)
                # SQLite looks up a CTE's outer names where the CTE is used, not where it is made.
                self.doubts_all |= any(block.in_cte for block in blocks[:depth])
                self._accept(column, found[0])
                column.set("table", self.name_of(found[0].source))
                column.set("db", None)
                column.set("catalog", None)
                return
        raise _unknown(column, namesakes) if namesakes else no_such_source(column)

    def _bind_bare(self, column: exp.Column, blocks: list[Block], clause: str) -> exp.Expr | None:
        aliases: list[tuple[int, Field]] = []
        for depth, block in enumerate(blocks):
            if found := _find(block.sources, column.name):
                require_permitted(binding.field for binding in found)
                self._accept(column, found[0])
                self._settle(column, found, clause, is_local=depth == 0)
                return None
            if alias := named(block.fields, column.name):
                aliases.append((depth, alias))
        if aliases:
            depth, alias = aliases[0]
            return self._use_alias(column, alias, blocks[0], may_inline=depth == 0 and clause != "")
        sources = [source for block in blocks for source in block.sources]
        if self.dialect == "sqlite" and _reads_as_text(column):
            return column.replace(exp.Literal.string(column.name))
        raise _unknown(column, sources)

    def _settle(
        self, column: exp.Column, found: list[Binding], clause: str, *, is_local: bool
    ) -> None:
        source = found[0].source
        # A table function's columns are named differently by each engine.
        is_certain = is_local and bool(source.table or source.query)
        # Some engines let an ON see only the tables that it joins.
        if not is_certain or (clause == "on" and len(found) > 1):
            self.doubts_all = True
        elif clause == "on":
            column.set("table", self.name_of(source))

    def _use_alias(
        self, column: exp.Column, alias: Field, block: Block, *, may_inline: bool
    ) -> exp.Expr | None:
        """An engine prefers a table's column to an alias, so the alias gives way to its value."""
        require_permitted([alias])
        if may_inline and alias.value and _can_repeat(alias.value, block):
            value = alias.value.copy()
            is_operand = isinstance(
                column.parent, exp.Binary | exp.Unary | exp.Predicate | exp.Cast
            )
            is_whole = isinstance(value, exp.Column | exp.Func | exp.Window | exp.Paren)
            needs_brackets = is_operand and (isinstance(value, exp.Binary) or not is_whole)
            return column.replace(exp.Paren(this=value) if needs_brackets else value)
        column.set("this", alias.identifier())
        self.doubts_all = True
        return None


def no_such_source(column: exp.Column) -> RefusalError:
    return RefusalError(
        "unknown_column",
        f"{column.sql()} names {column.table}, which is not in the FROM clause. Join it, or use "
        "the alias that it has there.",
    )


def _find(sources: list[Source], name: str) -> list[Binding]:
    return [Binding(source, field) for source in sources if (field := named(source.fields, name))]


def _can_repeat(value: exp.Expr, block: Block) -> bool:
    """Whether a copy of `value` means the same in another clause of `block`."""
    nodes = list(value.walk())
    aliases = {node.alias.lower() for node in block.select.selects if isinstance(node, exp.Alias)}
    bare = {node.name.lower() for node in nodes if isinstance(node, exp.Column) and not node.table}
    return (
        len(nodes) <= _MAX_INLINED_NODES
        # A constant in GROUP BY would be read as a position.
        and any(isinstance(node, exp.Column | exp.Star | exp.Window) for node in nodes)
        and not any(isinstance(node, exp.Query | exp.Rand) for node in nodes)
        and not bare & aliases
    )


def _reads_as_text(column: exp.Column) -> bool:
    """SQLite takes "North" for text if no column has that name. We do where a value belongs."""
    is_value = column.arg_key != "this" or isinstance(column.parent, exp.DPipe)
    holder = exp.Predicate | exp.Func | exp.DPipe
    return bool(column.this.args.get("quoted")) and is_value and isinstance(column.parent, holder)


def _unknown(column: exp.Column, sources: list[Source]) -> RefusalError:
    if not column.table and any(source.written == column.name.lower() for source in sources):
        return RefusalError(
            "named_columns", f"{column.name} stands for a whole row. Name the columns you need."
        )
    known = (field.name for source in sources for field in source.fields if not field.denied)
    remedy = suggest(column.name, known) or "Use a column that schema.csv lists."
    return RefusalError("unknown_column", f"there is no column {column.sql()} here. {remedy}")
