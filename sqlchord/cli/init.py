"""`sqlchord init`: a first pack, reflected from a database."""

import os
import shlex
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from sqlchord.cli.printing import tell, warn
from sqlchord.core.errors import SettingsError


def init(
    database_url: Annotated[str, typer.Argument(help="The warehouse, as a SQLAlchemy URL.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The pack's folder.")],
    schemas: Annotated[
        list[str] | None,
        typer.Option("--schema", metavar="NAME", help="Read only this schema. May be repeated."),
    ] = None,
) -> None:
    """Start a pack from a database's tables, views, keys and comments."""
    from sqlchord.core.packs.schema_file import format_schema
    from sqlchord.core.reflect import reflect
    from sqlchord.core.warehouse.warehouse import Warehouse

    file = out.expanduser() / "schema.csv"
    if os.path.lexists(file):
        raise SettingsError(f"{file} exists, and is left as it is. Choose another --out folder.")
    with closing(Warehouse(database_url)) as warehouse:
        reflection = reflect(warehouse, schemas or ())
    schema = reflection.schema
    _write_new(file, format_schema(schema))
    for note in reflection.notes:
        warn(note)
    joins = len(schema.foreign_keys) + len(schema.computed_joins)
    tell(f"{file} (tables and views: {len(schema.tables)}, joins: {joins})", "Wrote", "green")
    if not joins and len(schema.tables) > 1:
        warn("The database declares no foreign keys. Fill in the references column of schema.csv.")
    folder = shlex.quote(str(file.parent.absolute()))
    command = f'sqlchord sql "SELECT ..." --dataset {folder} --database URL'
    tell(f"remove what nobody should query, describe the rest, then try {command}", "Next", "green")
    tell("Questions need a model, or the references.yaml and semantics.yaml of docs/packs.md.")


def _write_new(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # With the byte-order mark, Excel reads the file as UTF-8.
        with file.open("x", encoding="utf-8-sig") as new:
            new.write(text)
    except OSError as error:
        raise SettingsError(
            f"Cannot write {file}: {error.strerror}. Choose another --out folder."
        ) from None
