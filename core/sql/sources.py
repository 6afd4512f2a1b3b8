"""The columns that queries, literal rows and table functions give."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.sql.scopes import Field, Source
from sqlchord.core.sql.visible import require_permitted

_JSON_COLUMNS = ["key", "value", "type", "atom", "id", "parent", "fullkey", "path"]
# The table functions that make rows of their arguments alone, with the columns that they give.
_FUNCTION_COLUMNS = {
    "EXPLODE": ["seq", "key", "path", "index", "value", "this"],
    "EXPLODING_GENERATE_SERIES": ["generate_series"],
    "GENERATE_SERIES": ["generate_series", "range", "value"],
    "GENERATOR": [],
    "JSON_EACH": _JSON_COLUMNS,
    "JSON_TREE": _JSON_COLUMNS,
    "JSON_ARRAY_ELEMENTS": ["value"],
    "JSON_ARRAY_ELEMENTS_TEXT": ["value"],
    "JSONB_ARRAY_ELEMENTS": ["value"],
    "JSONB_ARRAY_ELEMENTS_TEXT": ["value"],
    "JSONB_EACH": ["key", "value"],
    "JSONB_EACH_TEXT": ["key", "value"],
    "REGEXP_SPLIT_TO_TABLE": ["regexp_split_to_table"],
    "SPLIT_TO_TABLE": ["seq", "index", "value"],
    "UNNEST": ["unnest"],
}
TABLE_FUNCTIONS = frozenset(_FUNCTION_COLUMNS)


def function_name(function: exp.Func) -> str:
    return function.name.upper() if isinstance(function, exp.Anonymous) else function.sql_name()


def field_of(selected: exp.Expr, dialect: str) -> Field:
    """The field that one item of a SELECT list gives."""
    if isinstance(selected, exp.Alias):
        return Field(selected.alias, selected.args["alias"].args.get("quoted"), selected.this)
    inner = selected.unnest() if isinstance(selected, exp.Paren) else selected
    while dialect == "postgres" and isinstance(inner, exp.Cast | exp.Window | exp.Filter):
        inner = inner.this
    if isinstance(inner, exp.Column):
        quoted = inner.this.args.get("quoted")
        return Field(inner.name, quoted, selected, implicit=inner is not selected)
    if dialect == "postgres" and isinstance(inner, exp.Func):
        return Field(function_name(inner).lower(), value=selected, implicit=True)
    return Field(value=selected)


def aliased_source(
    node: exp.Expr, fields: Sequence[Field], query: exp.Expr | None = None
) -> Source:
    alias = node.args.get("alias")
    identifier = alias.this if alias else None
    written = identifier.name.lower() if identifier else ""
    return Source(node, relabelled(fields, node), None, query, written, identifier)


def literal_fields(values: exp.Values) -> list[Field]:
    width = len(values.expressions[0].expressions) if values.expressions else 0
    return [Field(f"column{position + 1}") for position in range(width)]


def function_fields(function: exp.Expr, holder: exp.Expr) -> list[Field]:
    name = function_name(function) if isinstance(function, exp.Func) else function.key.upper()
    if name not in TABLE_FUNCTIONS:
        raise RefusalError(
            "functions", f"{name} is not allowed in FROM. Select from the dataset's tables."
        )
    fields = [Field(column) for column in _FUNCTION_COLUMNS[name]]
    alias = holder.args.get("alias")
    # PostgreSQL names a function's only column after its alias.
    if len(fields) == 1 and alias and alias.this and not alias.columns:
        fields.append(Field(alias.name, alias.this.args.get("quoted")))
    ordinality = function.args.get("offset") or holder.args.get("ordinality")
    if isinstance(ordinality, exp.Identifier):
        fields.append(Field(ordinality.name, ordinality.quoted))
    elif ordinality:
        fields.append(Field("ordinality"))
    return fields


def relabelled(fields: Sequence[Field], node: exp.Expr) -> Sequence[Field]:
    """`fields` under the names that a list such as `AS t(a, b)` gives them."""
    alias = node.args.get("alias")
    names = alias.columns if alias else []
    if not names:
        return fields
    require_permitted(fields)
    padded = [*fields, *(Field() for _ in names[len(fields) :])]
    renamed = [
        replace(field, name=name.name, quoted=name.args.get("quoted"), implicit=False)
        for field, name in zip(padded, names, strict=False)
    ]
    return [*renamed, *fields[len(names) :]]
