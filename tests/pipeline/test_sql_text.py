"""Finding the statement in what a model wrote."""

import pytest

from sqlchord.core.models.replies import ReplyError
from sqlchord.core.models.sql_text import bare_sql

WHOLE = [
    "WITH a AS (SELECT x FROM t), b AS (SELECT x FROM a)\n\nSELECT x FROM b",
    "SELECT a, SUM(b) FROM t GROUP BY a WITH ROLLUP",
    "(SELECT a FROM t) UNION (SELECT b FROM u)",
    "SELECT 'a;b', ':x', a::int FROM t WHERE a LIKE '%b%'",
    "SELECT \"a\" FROM t WHERE b = '苹果'",
]
WRAPPINGS = [
    "{}",
    "```sql\n{}\n```",
    "```\n{}\n```",
    "```sql {}```",
    '"{}"',
    "`{}`",
    "Here is the query:\n{}",
    "With pleasure. Select this one:\n```sql\n{}\n```\nIt gives:\n```\n42\n```",
]


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_one_statement_is_kept_whole(wrapping):
    assert [bare_sql(wrapping.format(sql), "postgres") for sql in WHOLE] == WHOLE


@pytest.mark.parametrize(
    "text",
    [
        "",
        "With no data, I cannot say.",
        "The answer is 42.",
        "SELECT 1; SELECT 2",
        "```sql\nSELECT 1\n```\nor\n```sql\nSELECT 2\n```",
        "SELECT 1; DROP TABLE t",
        "SELECT 'I cannot tell' AS answer",
        "WITH guess AS (SELECT 80 AS kilos) SELECT kilos FROM guess",
        "SELECT a FROM t;\nThis lists a.",
    ],
)
def test_anything_but_one_statement_is_asked_for_again(text):
    with pytest.raises(ReplyError):
        bare_sql(text, "postgres")
