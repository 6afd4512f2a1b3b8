"""Spelling out `*`, which to an engine includes the columns that a pack or a role leaves out."""

from collections.abc import Iterator

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.sql.binding import Binder, no_such_source
from sqlchord.core.sql.scopes import Binding, Block, Field, Joined, Source, columns_of
from sqlchord.core.sql.visible import require_permitted


def is_star(node: exp.Expr) -> bool:
    return isinstance(node.this if isinstance(node, exp.Column) else node, exp.Star)


def is_bare_star(node: exp.Expr) -> bool:
    return isinstance(node, exp.Star) and not any(node.args.values())


def expand_star(node: exp.Expr, block: Block, binder: Binder) -> tuple[list[exp.Expr], list[Field]]:
    """What to select in place of `node`, and the fields that this gives.

    A denied column is not selected. It stays among the fields, so that any use of it is refused.
    """
    star = node.this if isinstance(node, exp.Column) else node
    columns = _covered(node, block, binder)
    if not is_bare_star(star) or any(column.merged for column in columns):
        return _spelt_out(columns, star, block, binder)
    sources = list(dict.fromkeys(column.bindings[0].source for column in columns))
    if node is star and not any(source.table for source in sources):
        return [node], [field for source in sources for field in _passed_on(source, binder)]
    selected: list[exp.Expr] = []
    fields: list[Field] = []
    for source in sources:
        if source.table:
            more = _spelt_out(columns_of(source), star, block, binder)
        else:
            more = (
                [exp.Column(this=exp.Star(), table=binder.name_of(source))],
                _passed_on(source, binder),
            )
        selected += more[0]
        fields += more[1]
    return selected, fields


def _spelt_out(
    columns: list[Joined], star: exp.Expr, block: Block, binder: Binder
) -> tuple[list[exp.Expr], list[Field]]:
    selected: list[exp.Expr] = []
    fields: list[Field] = []
    for column, replacement, new_name in _modified(columns, star):
        denied = column.bindings[0].field.denied
        if denied and not replacement:
            fields.append(Field(new_name.name if new_name else column.name, denied=denied))
            continue
        value = replacement or _value(column, block, binder)
        name = new_name or column.bindings[0].field.identifier()
        is_named = isinstance(value, exp.Column) and not (new_name or replacement)
        selected.append(value if is_named else exp.Alias(this=value, alias=name.copy()))
        fields.append(Field(name.name, name.quoted, value))
    return selected, fields


def _covered(node: exp.Expr, block: Block, binder: Binder) -> list[Joined]:
    if not isinstance(node, exp.Column):
        return block.columns
    sources = binder.sources_called(node, block)
    if len(sources) != 1 or not sources[0].fields:
        raise no_such_source(node)
    return columns_of(sources[0])


def _passed_on(source: Source, binder: Binder) -> list[Field]:
    """The fields of a subquery under a star. That star can stay, as those within are spelt out."""
    return [
        Field(field.name, denied=field.denied)
        if field.denied or not field.name
        else Field(
            field.name, field.quoted, binder.column_for(Binding(source, field), qualified=False)
        )
        for field in source.fields
    ]


def _modified(
    columns: list[Joined], star: exp.Expr
) -> Iterator[tuple[Joined, exp.Expr | None, exp.Identifier | None]]:
    """The columns that EXCLUDE leaves, each with its value by REPLACE and its name by RENAME."""
    excluded, replaced, renamed = (
        star.args.get(key) or [] for key in ("except_", "replace", "rename")
    )
    if not all(isinstance(node, exp.Alias) for node in [*replaced, *renamed]):
        raise RefusalError("syntax", "REPLACE and RENAME take `x AS name`. Write each that way.")
    targets = [exp.column(node.alias) for node in replaced]
    for target in [*excluded, *targets, *(node.this for node in renamed)]:
        if not any(_means(target, column) for column in columns):
            raise RefusalError(
                "unknown_column", f"the star does not cover {target.sql()}. Check its spelling."
            )
    for column in columns:
        if not any(_means(target, column) for target in excluded):
            values = (node.this for node in replaced if node.alias.lower() == column.name.lower())
            names = (node.args["alias"] for node in renamed if _means(node.this, column))
            value = next(values, None)
            yield column, value and value.copy(), next(names, None)


def _means(target: exp.Expr, column: Joined) -> bool:
    table = target.text("table").lower()
    return target.name.lower() == column.name.lower() and (
        not table or any(source.written == table for source, _ in column.bindings)
    )


def _value(column: Joined, block: Block, binder: Binder) -> exp.Expr:
    if not column.name:
        raise RefusalError(
            "named_columns", "the star covers an expression that has no name. Give it an alias."
        )
    require_permitted(field for _, field in column.bindings)
    qualified = len(block.sources) > 1
    first, *others = (binder.column_for(bound, qualified=qualified) for bound in column.bindings)
    return exp.Coalesce(this=first, expressions=others) if others else first
