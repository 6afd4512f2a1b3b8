"""Families of queries that differ in spelling, and in a choice that may change the rows."""

import itertools
import random

TABLES = [
    "CREATE TABLE p (id INTEGER, k INTEGER, n INTEGER, s TEXT)",
    "CREATE TABLE q (id INTEGER, k INTEGER, n INTEGER, s TEXT)",
]
_NUMBERS = ["NULL", "0", "1", "1", "2", "2", "3", "-1"]
_TEXTS = ["NULL", "'a'", "'A'", "'b'", "'1'", "''"]
_MIRROR = {"=": "=", "<>": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def filled(seed):
    """Statements for tables with NULLs, ties and repeated rows."""
    draw = random.Random(seed).choice

    def rows():
        cells = ([*(draw(_NUMBERS) for _ in range(3)), draw(_TEXTS)] for _ in range(9))
        return ", ".join(f"({', '.join(row)})" for row in cells)

    return [*TABLES, *(f"INSERT INTO {table} VALUES {rows()}" for table in "pq")]


def family(seed, size):
    """The first three mean to be the same query. Each of the rest has one choice changed."""
    first = _Writer(seed, 0, None)
    plain = first.query()
    # Most choices go into parts that the query then does not use.
    order = random.Random(seed).sample(range(first.choices), first.choices)
    felt = (change for change in order if _Writer(seed, 0, change).query() != plain)
    changes = [None] * 3 + list(itertools.islice(felt, size - 3))
    return [_Writer(seed, at, change).query() for at, change in enumerate(changes)]


class _Writer:
    def __init__(self, seed, spelling, change):
        self._meaning = random.Random(seed)
        self._spelling = random.Random(f"{seed} {spelling}")
        self._change = change
        self.choices = 0

    def pick(self, *options):
        at = int(self._meaning.random() * len(options))
        if self.choices == self._change:
            at += random.Random(self._change).randrange(1, max(len(options), 2))
        self.choices += 1
        return options[at % len(options)]

    def spell(self, *options):
        return self._spelling.choice(options)

    def shuffled(self, parts):
        return self._spelling.sample(parts, len(parts))

    def query(self):
        names = self._spelling.sample("abcde", 4)
        own = names[: self.pick(1, 2, 2, 3)]
        source, where = self.joined(own)
        where = self.shuffled([*where, self.pick("1 = 1", self.condition(own, names[3]))])
        one, other = self.value(own), self.value(own)
        columns, group = self.pick(
            ([one, other], ""),
            ([other, one], ""),
            ([one, self.aggregate(own)], f" GROUP BY {self.spell(one, 1)}"),
            ([other, self.aggregate(own)], f" GROUP BY {one}"),
            ([self.aggregate(own), self.aggregate(own)], ""),
        )
        labels = self._spelling.sample(["x", "y", "z"], 2)
        shown = ", ".join(map("{} AS {}".format, columns, labels))
        body = f"{shown} FROM {source} WHERE {' AND '.join(where)}{group}"
        first = self.spell(1, labels[0], columns[0])
        ending = self.pick(
            *("", "", "", " LIMIT 2", f" ORDER BY {first}", f" ORDER BY {first} LIMIT 2"),
            *(f" ORDER BY {first} DESC, 2 LIMIT 2", f" ORDER BY {first} DESC NULLS FIRST, 2"),
            *(" UNION SELECT k, n FROM q", " UNION ALL SELECT k, n FROM q"),
            " EXCEPT SELECT k, n FROM q",
        )
        select = f"SELECT {self.pick('', '', 'DISTINCT ')}{body}{ending}"
        outer = self.pick(None, None, None, *labels)
        as_cte = f"WITH w AS ({select}) SELECT {outer} FROM w"
        return self.spell(as_cte, f"SELECT v.{outer} FROM ({select}) v") if outer else select

    def joined(self, names):
        tables = [f"{self.pick('p', 'q')} {self.spell('', 'AS ')}{name}" for name in names]
        kinds = [self.pick("JOIN", "JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN") for _ in names[1:]]
        links = [self.compare(f"{names[0]}.k", "=", self.column([name])) for name in names[1:]]
        # With no filter to go by, SQLite reads the tables in the order written.
        extra = self.pick("2 = 2", self.comparison(names[-1:]))
        where = [] if self.pick(False, True) and links else [extra]
        if not where:
            links[-1] += f" AND {extra}"
        if len(tables) == 2:
            # Harmless only in an inner join.
            tables = self.pick(tables, tables[::-1])
        if all(kind == "JOIN" for kind in kinds) and self.spell(False, True):
            return ", ".join(self.shuffled(tables)), where + links
        return " ".join([tables[0], *map("{} {} ON {}".format, kinds, tables[1:], links)]), where

    def condition(self, names, inner):
        column, one, other = self.column(names), self.comparison(names), self.comparison(names)
        # The inner name may hide an outer one, and a bare column may belong to either query.
        inner = self.pick(inner, inner, names[0])
        link = self.compare(f"{inner}.k", "=", self.pick(f"{names[0]}.n", "n", f"{inner}.n"))
        subquery = f"FROM {self.pick('p', 'q')} {inner} WHERE {link}"
        listed = ", ".join(self.shuffled(["1", self.pick("2", "NULL", "'2'", "1")]))
        no = self.pick("", "NOT ")
        return self.pick(
            *(one, f"({' OR '.join(self.shuffled([one, other]))})", f"{one} OR {other}"),
            *(f"NOT ({one} AND {other})", f"NOT {one} AND {other}"),
            *(f"{column} {no}IN ({listed})", f"{column} IS {no}NULL", f"{column} = NULL"),
            self.spell(f"{column} BETWEEN 0 AND 2", f"{column} <= 2 AND {column} >= 0"),
            f"{column} {no}BETWEEN {self.pick('0 AND 2', '2 AND 0')}",
            *(f"{no}EXISTS (SELECT 1 {subquery})", f"{column} {no}IN (SELECT id {subquery})"),
            f"{column} >= (SELECT {self.pick('id', 'MIN(id)', 'MAX(id)')} {subquery})",
        )

    def comparison(self, names):
        text = self.pick("'a'", "'A'", "1", "'1'", "'a '")
        left, right = self.pick(
            (self.value(names), self.pick("1", "1.0", "'1'", "2")),
            (self.pick("", "", "+") + f"{self.pick(*names)}.s", text),
        )
        return self.compare(left, self.pick(">=", "<=", *_MIRROR), right)

    def compare(self, left, sign, right):
        return self.spell(f"{left} {sign} {right}", f"{right} {_MIRROR[sign]} {left}")

    def aggregate(self, names):
        column = self.column(names)
        call = self.pick("COUNT", "SUM", "AVG", "MAX", "TOTAL", "GROUP_CONCAT")
        called = f"{call}({self.pick('', '', 'DISTINCT ')}{column})"
        return self.pick(self.spell("COUNT(*)", "count(1)"), called, called)

    def value(self, names):
        one, other = self.column(names), self.column(names)
        kind = self.pick("REAL", "INTEGER", "NUMERIC", "TEXT", "DATE", "STRING")
        return self.pick(
            *(one, one, one, self.spell(one, f"({one})"), f"{one} / {self.pick('2', '2.0')}"),
            *(f"{one} - {other} - 1", f"{one} - ({other} - 1)", f"CAST({one} AS {kind}) / 2"),
            *(f"{one} * 3 / 2", f"{one} * (3 / 2)", f"{one} || {other}", f"{one} || 1 * 2"),
            *(f"({one} || 1) * 2", f"{one} || (1 * 2)", f"COALESCE({one}, {other})"),
        )

    def column(self, names):
        column = self.pick("id", "k", "n")
        return f"{self.pick(*names)}.{self.spell(column, column.upper(), f'[{column}]')}"
