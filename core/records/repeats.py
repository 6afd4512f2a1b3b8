"""Ids that a file gives to more than one record."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing

from sqlchord.core.answers import Key
from sqlchord.core.text import short

_MOST_SHOWN = 5


def repeated_ids(ids: Iterable[Key | None]) -> str | None:
    """A warning, if any id comes twice. 7 and "7" are one id, as they are in a spreadsheet."""
    # A file may be of any length, and SQLite's temporary database spills to disk.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE seen (id TEXT)")
        given = ((str(each),) for each in ids if each is not None)
        seen.executemany("INSERT INTO seen VALUES (?)", given)
        repeats = seen.execute(
            """SELECT id, COUNT(*), COUNT(*) OVER () FROM seen
               GROUP BY id HAVING COUNT(*) > 1 ORDER BY MIN(rowid) LIMIT ?""",
            [_MOST_SHOWN],
        ).fetchall()
    if not repeats:
        return None
    shown = ", ".join(f"'{short(each)}' ({times:,} times)" for each, times, _ in repeats)
    more = repeats[0][2] - len(repeats)
    return (
        f"Ids repeat: {shown}{f' and {more:,} more' if more else ''}. Every record is answered, "
        "but `ref` will not tell those answers apart. Give each record its own id."
    )
