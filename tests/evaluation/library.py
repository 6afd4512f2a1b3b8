"""A small database to score on, and files about it."""

import json
import sqlite3
from contextlib import closing

STATEMENTS = [
    "CREATE TABLE author (id INTEGER PRIMARY KEY, name TEXT)",
    "CREATE TABLE genre (id INTEGER PRIMARY KEY, label TEXT)",
    """CREATE TABLE book (
        id INTEGER PRIMARY KEY, title TEXT, author_id INTEGER REFERENCES author (id),
        genre_id INTEGER REFERENCES genre (id), pages INTEGER, price DOUBLE PRECISION
    )""",
    "CREATE TABLE loan (id INTEGER PRIMARY KEY, book_id INTEGER, days INTEGER)",
    "INSERT INTO author VALUES (11, 'North'), (12, 'South'), (13, 'West')",
    "INSERT INTO genre VALUES (21, 'Poetry'), (22, 'Travel')",
    """INSERT INTO book VALUES
        (1, 'Ash', 11, 21, 100, 9.5), (2, 'Birch', 11, 22, 300, 12.25),
        (3, 'Cedar', 12, 22, 100, NULL), (4, 'Elm', 12, 22, 250, 20.0)""",
]
TITLES = "SELECT title FROM book"
COUNT = "SELECT COUNT(*) FROM book"


def build(file, *changes):
    with closing(sqlite3.connect(file)) as session:
        session.executescript(";".join([*STATEMENTS, *changes]))
    return f"sqlite:///{file}"


def write_lines(file, records):
    """Text is written as it is."""
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return file


def read_lines(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def fields(report, *names):
    """Those of each verdict; of one name, the bare values."""
    rows = [tuple(verdict[name] for name in names) for verdict in report["verdicts"]]
    return rows if len(names) > 1 else [row[0] for row in rows]


def counts(measures, name):
    return measures[name]["count"], measures[name]["total"]
