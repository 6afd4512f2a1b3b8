"""Text must stay text when a tree is written out.

sqlglot escapes a plain string, but it pastes some, such as an interval's amount or a JSON key,
into SQL of its own. So a tree with such text is written twice, once with the text made harmless,
and both must have the same tokens.
"""

import re
from collections.abc import Callable, Iterator

from sqlglot import Dialect, TokenType, exp
from sqlglot.errors import TokenError

from sqlchord.core.errors import RefusalError

_SIGNIFICANT = re.compile(r"""['"`\\();$]|--|/\*|//""")
_COMPARISONS = exp.EQ | exp.NEQ | exp.In | exp.Like | exp.ILike | exp.Alias | exp.Select


def check_text(query: exp.Expr, render: Callable[[exp.Expr], str], dialect: str) -> None:
    """`render` writes a tree in `dialect`, as it will be run."""
    if not any(_risky_texts(query)):
        return
    twin = query.copy()
    for node, key in list(_risky_texts(twin)):
        node.set(key, _SIGNIFICANT.sub("\ufffd", node.args[key]))
    if _shape(render(query), dialect) != _shape(render(twin), dialect):
        raise RefusalError(
            "constructs",
            "a quote or a bracket inside a string would be read as SQL. Remove it from the "
            "interval, the unit, the format or the JSON path.",
        )


def _risky_texts(query: exp.Expr) -> Iterator[tuple[exp.Expr, str]]:
    for node in query.walk():
        if isinstance(node, exp.Literal) and isinstance(node.parent, _COMPARISONS):
            continue
        for key, value in node.args.items():
            if isinstance(value, str) and _SIGNIFICANT.search(value):
                yield node, key


def _shape(sql: str, dialect: str) -> list[tuple[TokenType, bool]] | None:
    try:
        tokens = Dialect.get_or_raise(dialect).tokenize(sql)
    except TokenError:
        return None
    return [(token.token_type, bool(token.comments)) for token in tokens]
