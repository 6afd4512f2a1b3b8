"""Reading untrusted text as one query, at a bounded cost."""

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from sqlchord.core.errors import RefusalError

MAX_SQL_CHARACTERS = 50_000
MAX_BRACKET_DEPTH = 24
MAX_TREE_DEPTH = 200
# The parser backtracks, on some input exponentially. Every node that it tries counts here.
MAX_PARSER_NODES = 15_000

_QUERY_STARTS = {TokenType.SELECT, TokenType.WITH, TokenType.FROM, TokenType.L_PAREN}
_NESTING = {
    **dict.fromkeys((TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE), 1),
    **dict.fromkeys((TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE), -1),
}


def parse_query(sql: str, dialect: str) -> exp.Query:
    """The one query in `sql`, without its comments. Anything else is a `RefusalError`."""
    if len(sql) > MAX_SQL_CHARACTERS:
        raise RefusalError(
            "max_length",
            f"the SQL has {len(sql):,} characters, and the limit is {MAX_SQL_CHARACTERS:,}. "
            "Shorten it.",
        )
    reader = Dialect.get_or_raise(dialect)
    tokens = _one_statement(_tokenize(sql, reader))
    _check_brackets(tokens)
    query = _parse(tokens, sql, reader)
    if not isinstance(query, exp.Query):
        raise not_a_read(query.key.upper())
    _check_depth(query)
    return query


def not_a_read(what: str) -> RefusalError:
    return RefusalError("read_only", f"only a SELECT may run, without {what}. Ask for rows only.")


def too_deep() -> RefusalError:
    return RefusalError(
        "max_depth",
        f"the SQL nests too deeply. The limits are {MAX_BRACKET_DEPTH} levels of brackets and "
        f"{MAX_TREE_DEPTH} of operators. Flatten it, with CTEs or an IN list.",
    )


def _unreadable(problem: str) -> RefusalError:
    return RefusalError("syntax", f"{problem}. Mend the SQL, or name the dialect that it is in.")


def _tokenize(sql: str, reader: Dialect) -> list[Token]:
    # A driver would end the statement at a NUL, and cannot encode half of a surrogate pair.
    if "\0" in sql or sql.encode(errors="replace").decode() != sql:
        raise _unreadable("the SQL holds a character that is not text")
    try:
        tokens = reader.tokenize(sql)
    except TokenError:
        raise _unreadable("a quote or a comment is not closed, or a literal is malformed") from None
    for token in tokens:
        token.comments = []
    return tokens


def _one_statement(tokens: list[Token]) -> list[Token]:
    words = [at for at, token in enumerate(tokens) if token.token_type != TokenType.SEMICOLON]
    if not words:
        raise RefusalError("one_query", "there is no SQL here. Send one SELECT.")
    statement = tokens[words[0] : words[-1] + 1]
    if len(statement) != len(words):
        raise RefusalError("one_query", "there are several statements. Send one at a time.")
    if statement[0].token_type not in _QUERY_STARTS:
        raise RefusalError(
            "read_only",
            f"only a SELECT may run, and this starts with {statement[0].text[:40]}. Send a SELECT.",
        )
    return statement


def _check_brackets(tokens: list[Token]) -> None:
    depth = 0
    for token in tokens:
        depth += _NESTING.get(token.token_type, 0)
        if depth > MAX_BRACKET_DEPTH:
            raise too_deep()


def _parse(tokens: list[Token], sql: str, reader: Dialect) -> exp.Expr:
    try:
        statement = reader.parser(max_nodes=MAX_PARSER_NODES).parse(tokens, sql)[0]
    except RecursionError:
        raise too_deep() from None
    except ParseError as error:
        raise _explain(error) from None
    except Exception:
        # sqlglot's builders raise whatever comes of a call with the wrong arguments.
        statement = None
    if statement is None:
        raise _unreadable("a function or a clause has the wrong arguments")
    return statement


def _explain(error: ParseError) -> RefusalError:
    fault = error.errors[0] if error.errors else {}
    if "AST nodes" in str(fault.get("description")):
        return RefusalError(
            "max_length",
            f"reading the SQL takes more than the limit of {MAX_PARSER_NODES:,} steps. "
            "Shorten it, and give each join its ON.",
        )
    if not fault.get("line"):
        return _unreadable("the SQL cannot be read")
    place = f"line {fault['line']}, column {fault['col']}"
    return _unreadable(f"the SQL cannot be read at {place}, near {fault['highlight'][:40]!r}")


def _check_depth(query: exp.Expr) -> None:
    level = [query]
    for _ in range(MAX_TREE_DEPTH):
        level = [child for node in level for child in node.iter_expressions()]
        if not level:
            return
    raise too_deep()
