"""Text must stay text when a tree is written out.

sqlglot escapes a plain string, but it pastes some, such as an interval's amount or a JSON key,
into SQL of its own. So a tree with such text is written twice, once with the text made one
harmless word, and both must have the same tokens.
"""

import re
from collections.abc import Callable, Iterator

from sqlglot import Dialect, ErrorLevel, TokenType, exp
from sqlglot.dialects.snowflake import Snowflake
from sqlglot.errors import TokenError

from sqlchord.core.errors import RefusalError

_SIGNIFICANT = re.compile(r"""[\s,'"`\\();$]|--|/\*|//""")
# Dates, time formats and amounts of time. They name nothing, and the writer reads them.
_ABOUT_TIME = re.compile(
    r"(?:%-?[a-z]|[\d ,:.+]|[-/](?![-/])|(?:year|quarter|month|week|weekday|day|hour|minute|second"
    r"|start|of|mon|yyyy|yy|mm|dd|hh|mi|ss)s?(?![a-z_]))*+",
    re.IGNORECASE,
)
# The parser adds these to INITCAP, and the writer must find them unchanged to leave them out.
_DEFAULT_DELIMITERS = {each.INITCAP_DEFAULT_DELIMITER_CHARS for each in (Dialect, Snowflake)}
# Every dialect writes the parts of these one after another, and pastes none.
_PLAIN = {
    *(exp.Select, exp.Union, exp.Subquery, exp.With, exp.CTE, exp.From, exp.Join, exp.Where),
    *(exp.Table, exp.TableAlias, exp.Column, exp.Alias, exp.Group, exp.Having, exp.Order),
    *(exp.Ordered, exp.And, exp.Or, exp.Not, exp.Paren, exp.EQ, exp.NEQ, exp.In, exp.Exists),
    *(exp.Like, exp.Case, exp.If, exp.Sum, exp.Count, exp.Lower, exp.Coalesce),
    *(exp.Literal, exp.Identifier),
}


def check_text(
    query: exp.Expr, dialect: str, render: Callable[[exp.Expr], str] | None = None
) -> None:
    """`render` writes a tree in `dialect` as it will be run."""
    if not any(_risky_texts(query)):
        return
    twin = query.copy()
    for node, key in list(_risky_texts(twin)):
        node.set(key, _SIGNIFICANT.sub("\ufffd", node.args[key]))
    real, harmless = (render(tree) if render else _write(tree, dialect) for tree in (query, twin))
    if _shape(real, dialect) != _shape(harmless, dialect):
        raise _pasted()


def _pasted() -> RefusalError:
    return RefusalError(
        "constructs",
        "part of a string would be read as SQL. Keep quotes, brackets and spaces out of "
        "intervals, units, formats and JSON paths.",
    )


def _risky_texts(query: exp.Expr) -> Iterator[tuple[exp.Expr, str]]:
    for root in query.walk(prune=lambda node: type(node) not in _PLAIN):
        for node in () if type(root) in _PLAIN else root.walk():
            # A window's frame holds the parser's own words, such as CURRENT ROW.
            if not isinstance(node, exp.WindowSpec | exp.Is):
                yield from ((node, key) for key, value in node.args.items() if _is_risky(value))


def _is_risky(value: object) -> bool:
    return (
        isinstance(value, str)
        and bool(_SIGNIFICANT.search(value))
        and value not in _DEFAULT_DELIMITERS
        and not _ABOUT_TIME.fullmatch(value)
    )


def _write(query: exp.Expr, dialect: str) -> str:
    try:
        return query.sql(dialect, unsupported_level=ErrorLevel.IGNORE)
    except (TypeError, ValueError, AttributeError):
        raise RefusalError("syntax", "a function has the wrong arguments. Mend the SQL.") from None


def _shape(sql: str, dialect: str) -> list[tuple[TokenType, bool]]:
    try:
        tokens = Dialect.get_or_raise(dialect).tokenize(sql)
    except TokenError:
        raise _pasted() from None
    return [(token.token_type, bool(token.comments)) for token in tokens]
