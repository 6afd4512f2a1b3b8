"""Finding the one statement in text that should have been bare SQL."""

import re

from sqlchord.core.errors import RefusalError
from sqlchord.core.guard.parse import parse_query
from sqlchord.core.models.replies import ReplyError, fenced_blocks
from sqlchord.core.sql.ctes import tables_read

_COMMENTS = r"(?:\s|--[^\n]*\n|/\*[^*]*\*/)*"
_QUERY = r"(?:\(\s*)*(?:SELECT\b|WITH\s+(?:RECURSIVE\s+)?\S+\s*(?:\([^)]*\)\s*)?AS\b)"
_WRITE = (
    r"(?:INSERT\s+INTO|DELETE\s+FROM|UPDATE\s+\S+\s+SET|MERGE\s+INTO|TRUNCATE\s+TABLE"
    r"|(?:CREATE|DROP|ALTER)\s+(?:TABLE|VIEW|INDEX|SCHEMA|DATABASE))\b"
)
_STARTS_AS_SQL = re.compile(rf"{_COMMENTS}(?:{_QUERY}|{_WRITE})", re.IGNORECASE)
# In prose, only capitals tell a statement from a sentence such as "select the newest year".
_SQL_AMONG_PROSE = re.compile(rf"(?:^|(?<=:))[ \t]*(?:{_QUERY}|{_WRITE})", re.MULTILINE)
_SEVERAL = "it holds several SQL statements, or text after the query; give one query"


def bare_sql(text: str, dialect: str) -> str:
    """The statement, without fences, quotes or a lead-in. It is never cut short to make it parse.

    A statement that writes or has a slip in it is returned too: the guard has the word on those.
    """
    text = text.strip()
    blocks = [] if _STARTS_AS_SQL.match(text) else fenced_blocks(text)
    statements = list(dict.fromkeys(filter(None, map(_statement, blocks or [text]))))
    if not statements:
        raise ReplyError("it holds no SQL query")
    if len(statements) > 1:
        raise ReplyError(_SEVERAL)
    _check_is_one_read(statements[0], dialect)
    return statements[0]


def _statement(text: str) -> str | None:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`":
        text = text[1:-1].strip()
    if _STARTS_AS_SQL.match(text):
        return text
    start = _SQL_AMONG_PROSE.search(text)
    return text[start.start() :].strip() if start else None


def _check_is_one_read(sql: str, dialect: str) -> None:
    try:
        query = parse_query(sql, dialect)
    except RefusalError as refusal:
        if refusal.rule == "one_query":
            raise ReplyError(_SEVERAL) from None
        return
    if not any(tables_read(query)):
        # Its rows would be the model's own words or numbers, shown as the warehouse's.
        raise ReplyError("its query reads no table; if none has the answer, say unanswerable")
