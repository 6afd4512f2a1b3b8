"""The faults that show in a pack's files alone."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from sqlchord.core.checking.findings import Finding, Place
from sqlchord.core.checking.places import Places
from sqlchord.core.entitlements.cascade import Cascade
from sqlchord.core.packs.files import PACK_DIALECT, parse_sql
from sqlchord.core.packs.pack import Pack, SalvagedPack
from sqlchord.core.packs.policy import Role
from sqlchord.core.packs.schema import Schema
from sqlchord.core.tabular import SPREADSHEET_ERROR


def check_files(read: SalvagedPack, places: Places) -> Iterator[Finding]:
    pack = read.pack
    for fault in read.faults:
        yield places.of_fault(fault).told("file", fault.problem)
    yield from _lost_descriptions(pack.schema, places)
    yield from _repeated_examples(pack, places)
    for name, role in pack.policy.roles.items():
        place = places.in_yaml("policy.yaml", f"roles.{name}.row_filters")
        yield from _open_tables(pack.schema, name, role, place)


def _lost_descriptions(schema: Schema, places: Places) -> Iterator[Finding]:
    for table in schema.tables.values():
        columns = {name: column.description for name, column in table.columns.items()}
        for name, text in ({"": table.description} | columns).items():
            if SPREADSHEET_ERROR.fullmatch(text):
                problem = f"The description is {text}: a spreadsheet took it for a formula."
                remedy = "Format the column as text, and type it again."
                yield places.in_schema(table.name, name).warning("file", problem, remedy)


def _repeated_examples(pack: Pack, places: Places) -> Iterator[Finding]:
    first_with: dict[str, Place] = {}
    for at, example in enumerate(pack.bank.examples):
        place = places.in_yaml("bank.yaml", f"examples.{at}")
        tree = normalize_identifiers(parse_sql(example.sql), dialect=PACK_DIALECT)
        first = first_with.setdefault(tree.sql(PACK_DIALECT, comments=False), place)
        if first != place:
            yield place.warning(
                "repeat",
                f"The example on line {first.line} has the same SQL, so the two can crowd another "
                "pattern out of the model's prompt.",
                "Remove one, unless both wordings must be verified.",
            )


def _open_tables(schema: Schema, name: str, role: Role, place: Place) -> Iterator[Finding]:
    # A filter of TRUE says that a table is open on purpose.
    filtered = [
        table
        for table, sql in role.row_filters.items()
        if table in schema.tables and parse_sql(sql) != exp.true()
    ]
    settled = {*role.row_filters, *role.deny_tables}
    below = {table: Cascade(schema, [table]).reached for table in filtered}
    for table in filtered:
        if not role.cascade and (children := sorted(below[table] - settled)):
            yield place.error(
                "open-table",
                f"{name} sees only some rows of {table}, but every row of the tables that lead to "
                f"it: {', '.join(children)}.",
                "Set `cascade: true`, or deny or filter each. A filter of 'TRUE' leaves one open.",
            )
    reached = set[str]().union(*below.values())
    for table in sorted(reached if role.cascade else filtered):
        for other in sorted(_unlinked(schema, table) - settled - reached):
            yield place.warning(
                "open-table",
                f"{other} seems to refer to {table}, but has no foreign key to it, so {name} sees "
                "every row of it.",
                "Declare the key in schema.csv, or deny or filter the table.",
            )


def _unlinked(schema: Schema, table: str) -> set[str]:
    """The tables that are joined to `table` by a condition, or have a column named for its key."""
    key, bare = schema.tables[table].primary_key, table.rpartition(".")[2].lower()
    stems = (bare, bare.removesuffix("s"))
    names = {f"{stem}_{column.lower()}" for stem in stems for column in key}
    names |= {column.lower() for column in key if column.lower().startswith(stems)}
    parents = {each.target for each in schema.foreign_keys if each.table == table}
    namesakes = {
        other.name
        for other in schema.tables.values()
        if other.name not in parents and names & {column.lower() for column in other.columns}
    }
    return namesakes | {join.table for join in schema.computed_joins if join.target == table}
