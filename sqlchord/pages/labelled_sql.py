"""SQL in pieces for a page to colour, with the label of each key beside it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.tokenizer_core import Token, TokenType

from sqlchord.core.artifacts import KeyUse
from sqlchord.pages.sql_layout import laid_out

_KEYWORDS = frozenset(
    "SELECT DISTINCT FROM JOIN LEFT RIGHT FULL CROSS INNER OUTER ON USING WHERE GROUP ORDER "
    "PARTITION HAVING QUALIFY LIMIT OFFSET WITH AS AND OR NOT IN IS NULL LIKE ILIKE BETWEEN EXISTS "
    "CASE WHEN THEN ELSE END UNION ALL INTERSECT EXCEPT OVER ASC DESC".split()
)


class Piece(NamedTuple):
    text: str
    kind: str = ""
    label: str | None = None


def labelled_sql(sql: str, keys: Sequence[KeyUse]) -> list[Piece]:
    """Their texts, joined, differ from `sql` in white space alone."""
    text, dialect = laid_out(sql)
    try:
        tokens = sqlglot.tokenize(text, read=dialect)
        labels = dict(_labels(sqlglot.parse_one(text, read=dialect), keys)) if keys else {}
    except (SqlglotError, RecursionError):
        return [Piece(text)]
    pieces, at = [], 0
    for token in tokens:
        if kind := _kind(token):
            end = token.end + 1
            own = Piece(text[token.start : end], kind, labels.get(token.start))
            pieces += [Piece(text[at : token.start]), own]
            at = end
    return [*pieces, Piece(text[at:])]


def _kind(token: Token) -> str | None:
    if token.token_type in (TokenType.NUMBER, TokenType.STRING):
        return "literal"
    is_quoted = token.token_type is TokenType.IDENTIFIER
    return (
        "keyword" if not is_quoted and token.text.upper().partition(" ")[0] in _KEYWORDS else None
    )


def _labels(query: exp.Expr, keys: Sequence[KeyUse]) -> Iterator[tuple[int, str]]:
    """By where each key starts. The same number is a different row in each table, or no key."""
    for scope in traverse_scope(query):
        for literal in scope.find_all(exp.Literal):
            node = literal.parent if isinstance(literal.parent, exp.Neg) else literal
            value = literal.name if node is literal else f"-{literal.name}"
            places = {place for c in _compared_with(node) for place in _places(c, scope)}
            labels = {k.label for k in keys if str(k.id) == value and k.column.lower() in places}
            if len(labels) == 1 and "start" in literal.meta:
                yield literal.meta["start"], labels.pop()


def _compared_with(node: exp.Expr) -> list[exp.Column]:
    test = node.parent
    if isinstance(test, exp.If) and node.arg_key == "this":
        test = test.parent
    if not isinstance(test, exp.EQ | exp.NEQ | exp.In | exp.Case):
        return []
    sides = [test.this] if isinstance(test, exp.Case) else [test.this, test.expression]
    if isinstance(test, exp.Case) and node.arg_key == "default":
        return []
    return [side for side in sides if isinstance(side, exp.Column)]


def _places(column: exp.Column, scope: Scope) -> Iterator[str]:
    """Each `table.column` that it may be, followed through CTEs and derived tables."""
    sources = {alias.lower(): source for alias, (_, source) in scope.selected_sources.items()}
    alias = column.table.lower()
    if alias and alias not in sources:
        yield from _places(column, scope.parent) if scope.parent else ()
        return
    for source in [sources[alias]] if alias else sources.values():
        if isinstance(source, Scope):
            yield from _places_in(source, column.name.lower())
        elif isinstance(source, exp.Table):
            table = source.name
            yield from (f"{t}.{column.name}".lower() for t in (table, f"{source.db}.{table}"))


def _places_in(derived: Scope, name: str) -> Iterator[str]:
    selects = derived.expression.expressions if isinstance(derived.expression, exp.Select) else []
    for select in selects:
        if select.is_star:
            yield from _places(exp.column(name, select.text("table") or None), derived)
        elif select.output_name.lower() == name and isinstance(c := select.unalias(), exp.Column):
            yield from _places(c, derived)
