"""Building the demo warehouse, once for each home folder."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.errors import SettingsError
from sqlchord.core.packs.schema import Schema, Table
from sqlchord.core.packs.schema_file import read_schema

SEED = 7
NOTICE_TABLE = "about_this_data"
NOTICE = (
    "Every company, figure and deal in the demo warehouse is invented. "
    "Any likeness to a real one is chance."
)


def demo_url(pack_name: str, home: Path) -> str:
    """The URL of the shipped pack's demo warehouse, which is built if `home` lacks it."""
    if pack_name not in ("financials", "transactions"):
        raise SettingsError(
            f"The pack '{pack_name}' has no demo warehouse. "
            "Name its database with --database or SQLCHORD_DATABASE_URL."
        )
    folder = home.expanduser().resolve() / "demo"
    file = folder / f"invented-{pack_name}-{_version(pack_name)}.sqlite"
    if not file.exists():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / f"{pack_name}.lock"):
                if not file.exists():
                    build_demo(pack_name, file)
        except (OSError, sqlite3.OperationalError) as error:
            raise SettingsError(
                f"Cannot write the demo warehouse in {folder} ({error}). "
                "Set SQLCHORD_HOME to a folder that you can write to."
            ) from None
    return URL.create("sqlite", database=str(file)).render_as_string()


def build_demo(pack_name: str, file: Path, seed: int = SEED) -> None:
    # The generators read their data on import, and most runs find the demo already built.
    from sqlchord.core.demo.financials import fill_financials
    from sqlchord.core.demo.tables import Tables
    from sqlchord.core.demo.transactions import fill_transactions

    schema = read_schema(SHIPPED_PACKS / pack_name / "schema.csv")
    tables = Tables(schema, seed)
    {"financials": fill_financials, "transactions": fill_transactions}[pack_name](tables)
    # A reader must never find half a warehouse.
    draft = file.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as database, database:
        database.execute(f"CREATE TABLE {NOTICE_TABLE} AS SELECT ? AS notice", [NOTICE])
        for table in schema.tables.values():
            _write_table(database, schema, table, tables.rows[table.name])
        database.execute("ANALYZE")
    draft.replace(file)


def _write_table(
    database: sqlite3.Connection, schema: Schema, table: Table, rows: list[dict[str, object]]
) -> None:
    foreign_keys = [key for key in schema.foreign_keys if key.table == table.name]
    parts = [
        *(f"{column.name} {column.type}" for column in table.columns.values()),
        f"PRIMARY KEY ({', '.join(table.primary_key)})",
        *(
            f"FOREIGN KEY ({key.column}) REFERENCES {key.target} ({key.target_column})"
            for key in foreign_keys
        ),
    ]
    database.execute(f"CREATE TABLE {table.name} ({', '.join(parts)})")
    database.executemany(
        f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})",
        (tuple(map(row.get, table.columns)) for row in rows),
    )
    for key in foreign_keys:
        if key.column != table.primary_key[0]:
            database.execute(f"CREATE INDEX {key.table}_{key.column} ON {key.table} ({key.column})")


def _version(pack_name: str) -> str:
    """A digest of what the data is made from, so that an upgrade builds it anew."""
    here = Path(__file__).parent
    sources = [file for file in here.glob("*.*") if file.name != "questions.py"]
    digest = hashlib.sha256()
    for file in [*sorted(sources), SHIPPED_PACKS / pack_name / "schema.csv"]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:8]
