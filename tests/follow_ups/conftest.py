import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from sqlchord.cli.app import app
from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import open_dataset
from tests.pipeline.conftest import ask, model, orchard_url  # noqa: F401

TABLES = """
CREATE TABLE author (author_id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE book (
    book_id INTEGER PRIMARY KEY, title TEXT, genre TEXT, price REAL, pages INTEGER,
    published DATE, author_id INTEGER REFERENCES author (author_id)
);
"""
COUNTRIES = ["Peru", "Norway", "Peru", "Ghana", "Peru", "Norway"]
GENRES = ["poetry", "history", "poetry", "travel", "history", "poetry", "poetry"]


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A pack as `sqlchord init` drafts it, unedited."""
    folder = tmp_path_factory.mktemp("library")
    authors = [(n, f"Author {chr(65 + n) * 3}", COUNTRIES[n % 6]) for n in range(18)]
    books = [
        (
            n,
            f"Volume {n}",
            GENRES[n % 7],
            5.5 + n,
            90 + n * 37 % 400,
            f"{2019 + n * n % 13 % 3}-03-09",
        )
        for n in range(60)
    ]
    with closing(sqlite3.connect(folder / "library.db")) as database, database:
        database.executescript(TABLES)
        database.executemany("INSERT INTO author VALUES (?, ?, ?)", authors)
        database.executemany("INSERT INTO book VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?1 % 18)", books)
    url, pack = f"sqlite:///{folder / 'library.db'}", str(folder / "library")
    assert CliRunner().invoke(app, ["init", url, "--out", pack]).exit_code == 0
    return open_dataset(Settings(home=folder, dataset=pack, database_url=url))
