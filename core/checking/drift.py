"""Whether schema.csv and the warehouse agree, and whether the account's grants are right."""

import re

from rapidfuzz import process
from sqlglot import exp

from sqlchord.core.checking.findings import Place
from sqlchord.core.checking.inspection import Findings, Inspection
from sqlchord.core.demo.warehouse import NOTICE_TABLE
from sqlchord.core.errors import QueryError
from sqlchord.core.packs.schema import Table
from sqlchord.core.sql.names import table_node
from sqlchord.core.sql.portable.kinds import WHOLE, Kind, kind_of_type
from sqlchord.core.text import first_few
from sqlchord.core.warehouse.catalog import Catalog
from sqlchord.core.warehouse.warehouse import TimeLimitError

_DENIED = re.compile(r"permission denied|not authorized|insufficient privileges", re.IGNORECASE)
_TEXT = re.compile(r"N?(VAR)?CHAR|TEXT|STRING|CLOB|BPCHAR|CITEXT")
_ACCOUNT = Place(path="SQLCHORD_DATABASE_URL")


def check_drift(inspection: Inspection) -> Findings:
    """This comes first, as it tells the other checks what cannot be read."""
    tables = inspection.pack.schema.tables
    catalog = Catalog(inspection.dataset.warehouse, tables)
    declared = {catalog.full_name(name) for name in [*tables, NOTICE_TABLE]}
    undeclared = [name for name in catalog.tables() if catalog.full_name(name) not in declared]
    for table in tables.values():
        if stored := catalog.columns(table.name):
            yield from _columns(inspection, table, stored)
            yield from _reading(inspection, table, catalog.account)
        else:
            yield from _missing_table(inspection, table.name, catalog, undeclared)
    if undeclared:
        yield Place(str(inspection.pack.folder / "schema.csv")).warning(
            "new-table",
            f"The warehouse has tables that the pack lacks: {first_few(undeclared)}.",
            "Add those that questions need.",
        )
    yield from _writing(inspection, catalog)


def _missing_table(
    inspection: Inspection, table: str, catalog: Catalog, undeclared: list[str]
) -> Findings:
    inspection.unreadable.add(table.lower())
    near = process.extractOne(table, undeclared, score_cutoff=80)
    if elsewhere := catalog.namesakes(table):
        remedy = (
            f"Write it as {elsewhere[0]}, or make that schema the default "
            "and grant the account USAGE on it."
        )
    elif near:
        remedy = f"If it is now {near[0]}, rename it in the pack."
    elif inspection.dataset.warehouse.dialect == "snowflake":
        remedy = "Grant the role SELECT on it, as Snowflake hides the rest. Or remove its rows."
    else:
        remedy = "Remove its rows, or check the database in the URL."
    problem = f"The warehouse has no table {table}."
    yield inspection.places.in_schema(table).error("missing-table", problem, remedy)


def _columns(inspection: Inspection, table: Table, stored: dict[str, str]) -> Findings:
    types = {name.lower(): type_name for name, type_name in stored.items()}
    declared = {name.lower() for name in table.columns}
    new = [name for name in stored if name.lower() not in declared]
    for name, column in table.columns.items():
        place = inspection.places.in_schema(table.name, name)
        if name.lower() in types:
            dialect = inspection.dataset.warehouse.dialect
            yield from _types(place, column.type, types[name.lower()].upper(), dialect)
            continue
        inspection.unreadable.add(f"{table.name}.{name}".lower())
        near = process.extractOne(name, new, processor=str.lower, score_cutoff=70)
        remedy = f"If it is now {near[0]}, rename it in the pack." if near else "Remove its row."
        yield place.error("missing-column", f"{table.name} has no column {name} there.", remedy)
    if new:
        yield inspection.places.in_schema(table.name).warning(
            "new-column",
            f"In the warehouse, {table.name} also has {first_few(new)}.",
            "Add those that questions need.",
        )


def _types(place: Place, declared: str, stored: str, dialect: str) -> Findings:
    families = {_family(declared), _family(stored)}
    kinds = {kind_of_type(declared), kind_of_type(stored)}
    # SQLite has no dates or truth values of its own, so the pack may well know better.
    if None in families or (dialect == "sqlite" and families & {"time", "truth"}):
        return
    problem = f"The pack says {declared}, and the warehouse says {stored}."
    remedy = f"Write {stored}, and review the SQL that uses the column."
    if len(families) > 1:
        yield place.error("type", problem, remedy)
    elif kinds == {Kind.DATE, Kind.TIMESTAMP} or (Kind.FLOAT in kinds and kinds & set(WHOLE)):
        yield place.warning("type", problem, remedy)


def _family(type_name: str) -> str | None:
    if type_name.endswith("]"):
        return None
    if kind := kind_of_type(type_name):
        return "time" if kind in (Kind.DATE, Kind.TIMESTAMP) else "number"
    return "text" if _TEXT.match(type_name) else "truth" if type_name.startswith("BOOL") else None


def _reading(inspection: Inspection, table: Table, account: str) -> Findings:
    place = inspection.places.in_schema(table.name)
    columns = [name for name in table.columns if inspection.can_read(table.name, [name])]
    try:
        if not inspection.rows(_first_row(table.name, columns)):
            remedy = "Load it, or check the warehouse's row policies for this account."
            yield place.warning("empty-table", f"The account sees no row of {table.name}.", remedy)
    except TimeLimitError as error:
        inspection.large.add(table.name)
        yield inspection.failure(place, "unreadable", error)
    except QueryError as error:
        if _DENIED.search(str(error)):
            yield from _not_granted(inspection, table.name, columns, account, str(error))
        else:
            inspection.unreadable.add(table.name.lower())
            yield inspection.failure(place, "unreadable", error)


def _not_granted(
    inspection: Inspection, table: str, columns: list[str], account: str, cause: str
) -> Findings:
    denied = [name for name in columns if _is_denied(inspection, table, name)]
    if denied and denied != columns:
        inspection.unreadable.update(f"{table}.{name}".lower() for name in denied)
        what, grant = f"{first_few(denied)} of {table}", f"SELECT ({', '.join(denied)}) ON {table}"
    else:
        inspection.unreadable.add(table.lower())
        what, grant = table, f"SELECT ON {table}"
    if schema := re.search(r"denied for schema (\S+?)\.?(\s|$)", cause):
        grant = f"USAGE ON SCHEMA {schema[1]} TO {account}; GRANT {grant}"
    yield inspection.places.in_schema(table).error(
        "grant",
        f"The account may not read {what}.",
        f"Take it out of the pack, or have its owner run: GRANT {grant} TO {account};",
    )


def _is_denied(inspection: Inspection, table: str, column: str) -> bool:
    try:
        inspection.rows(_first_row(table, [column]).limit(0))
    except QueryError:
        return True
    return False


def _first_row(table: str, columns: list[str]) -> exp.Select:
    selected: list[exp.Expr] = [exp.column(name) for name in columns]
    return exp.select(*selected or [exp.convert(1)]).from_(table_node(table)).limit(1)


def _writing(inspection: Inspection, catalog: Catalog) -> Findings:
    remedy = "Use an account that has SELECT alone, as docs/warehouses.md shows."
    try:
        is_superuser, writable = catalog.is_superuser(), catalog.writable()
    except QueryError as error:
        problem = f"Whether the account can write was not checked. {error}"
        yield _ACCOUNT.warning("unchecked", problem, remedy)
        return
    if is_superuser:
        problem = "The account is a superuser, which a read-only transaction does not confine."
        yield _ACCOUNT.warning("can-write", problem, remedy)
    elif writable and inspection.dataset.warehouse.driver.has_read_only_session:
        problem = f"The account can change {first_few(writable)}, though sessions are read-only."
        yield _ACCOUNT.warning("can-write", problem, remedy)
    elif writable:
        problem = f"The account can change {first_few(writable)}, and no session here is read-only."
        yield _ACCOUNT.error("can-write", problem, remedy)
