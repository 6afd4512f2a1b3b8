"""An evaluation as one HTML page."""

import re
from collections.abc import Iterator

from sqlchord.evaluation import charts, wording
from sqlchord.evaluation.report import Report
from sqlchord.pages.rendering import render

# For each system. JSON has them all.
SHOWN_FAILURES = 200
SHOWN_SQL_CHARACTERS = 6_000

_PIECE = re.compile(r"'[^']*'|\"[^\"]*\"|`[^`]*`|\d+\.\d+|\w+|[<>=!]+|\s+|.", re.DOTALL)
_ALIAS = re.compile(r"(?i)\b([a-z_]\w*)\.|\bas\s+(\w+)")
_CLAUSE_WORDS = {
    *("from", "where", "group", "having", "order", "limit", "union", "intersect", "except"),
    *("join", "inner", "left", "right", "full", "cross"),
}
_FILLERS = {"as", "inner", "outer", "asc"}


def report_page(report: Report) -> str:
    return render(
        "evaluation.html",
        report=report,
        wording=wording,
        charts=charts,
        marked=marked,
        shown_failures=SHOWN_FAILURES,
    )


def marked(sql: str, other: str | None) -> Iterator[tuple[str, bool]]:
    """`sql` as written, a clause to a line, in pieces. True marks a word that `other` lacks."""
    aliases = {name.lower() for found in _ALIAS.findall(sql) for name in found}
    shared = {_gist(piece) for piece in _PIECE.findall(other or sql)} | aliases | _FILLERS
    is_one_line, previous, depth = "\n" not in sql, "", 0
    for piece in _PIECE.findall(sql[:SHOWN_SQL_CHARACTERS]):
        gist = _gist(piece)
        depth += (piece == "(") - (piece == ")")
        if is_one_line and gist in _CLAUSE_WORDS and previous not in (*_CLAUSE_WORDS, "outer"):
            yield "\n" + "  " * min(depth, 8), False
        previous = previous if piece.isspace() else gist
        yield piece, gist not in shared and bool(piece.strip(" \t\r\n(),.;"))
    if len(sql) > SHOWN_SQL_CHARACTERS:
        yield "…", False


def _gist(piece: str) -> str:
    """Letter case counts only between quotes."""
    return piece[1:-1] if len(piece) > 1 and piece[0] in "'\"" else piece.strip("`").lower()
