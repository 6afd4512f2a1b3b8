"""A small lending library. Its pack leaves out the table `vault` and the column `member.note`."""

import csv
from pathlib import Path

import yaml

from sqlchord.core.dataset import Dataset
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.warehouse.warehouse import Warehouse

# A star marks the primary key, and an arrow a reference.
TABLES = {
    "branch": ["*branch_id INTEGER", "name TEXT", "opened DATE"],
    "member": [
        "*member_id INTEGER",
        "name TEXT",
        "pin TEXT",
        "branch_id INTEGER -> branch.branch_id",
        "note TEXT",
    ],
    "loan": [
        "*loan_id INTEGER",
        "member_id INTEGER -> member.member_id",
        "fee INTEGER",
        "title TEXT",
    ],
    "visit": ["*member_id INTEGER -> member.member_id", "*seen DATE", "minutes INTEGER"],
    "wage": ["*branch_id INTEGER -> branch.branch_id", "total INTEGER"],
    "vault": ["code TEXT"],
}
UNDECLARED = {"vault.code", "member.note"}
ROWS = {
    "branch": [(1, "Quay", "2001-03-04"), (2, "Mill", "2011-05-06"), (3, "Fen", None)],
    "member": [
        (1, "Ada", "secret-1", 1, "secret-a"),
        (2, "D'Arcy; --", "secret-2", 1, "secret-b"),
        (3, "Hidden Hal", "secret-3", 2, "secret-c"),
        (4, "Søren", None, 1, None),
        (5, "Hidden Hana", "secret-5", None, "secret-e"),
    ],
    "loan": [
        (1, 1, 12, "100% wool"),
        (2, 1, 7, "a_b"),
        (3, 3, 90, ":late"),
        (4, None, 5, "/* lost */"),
        (5, 4, None, None),
    ],
    "visit": [(1, "2025-06-02", 10), (1, "2025-06-03", 40), (3, "2025-06-02", 99)],
    "wage": [(1, 500), (2, 700)],
    "vault": [("secret-v",)],
}
POLICY = {
    "max_rows": 50,
    "timeout_seconds": 20,
    "max_joins": 5,
    "require_filter": ["visit"],
    "roles": {
        "clerk": {
            "deny_tables": ["wage"],
            "deny_columns": ["member.pin"],
            "row_filters": {"member": "branch_id = KEY('branch', 'Quay')"},
        }
    },
}
REFERENCES = {"references": {"branch": {"key": "branch_id", "label": "name"}}}
CLERKS_ROWS = ROWS | {"member": [row for row in ROWS["member"] if row[3] == 1]}


def statements(tables, rows, without=()):
    """SQL that makes `tables` on any engine, leaving out the columns named in `without`."""
    for table, columns in tables.items():
        parts = [column.lstrip("*").split()[:2] for column in columns]
        kept = [at for at, (name, _) in enumerate(parts) if f"{table}.{name}" not in without]
        if not kept:
            continue
        yield f"CREATE TABLE {table} ({', '.join(' '.join(parts[at]) for at in kept)})"
        values = [", ".join(_literal(row[at]) for at in kept) for row in rows[table]]
        if values:
            yield f"INSERT INTO {table} VALUES ({'), ('.join(values)})"


def _literal(value):
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(value)


def write_pack(folder, tables=TABLES, policy=POLICY, references=REFERENCES):
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    with (folder / "schema.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["table", "column", "type", "key", "references", "condition", "description"]
        )
        for table, columns in tables.items():
            for column in columns:
                name, kind, *arrow = column.lstrip("*").split()
                key = "primary" if column.startswith("*") else ""
                if f"{table}.{name}" not in UNDECLARED:
                    writer.writerow([table, name, kind, key, arrow[-1] if arrow else "", "", ""])
    (folder / "policy.yaml").write_text(yaml.safe_dump(policy), encoding="utf-8")
    (folder / "references.yaml").write_text(yaml.safe_dump(references), encoding="utf-8")
    return folder


def open_pack(folder, url, role=None):
    return Dataset(load_pack(folder), Warehouse(url), folder, role)


def read_cases(name):
    """(heading, dialect, SQL) for each `dialects: SQL` line under a `## heading` line."""
    heading = None
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            heading = line.split()[1]
        elif line and not line.startswith("#"):
            dialects, sql = line.split(": ", 1)
            for dialect in DIALECTS if dialects == "all" else dialects.split():
                yield heading, dialect, sql.replace("⏎", "\n")


def in_any_order(rows):
    return sorted(map(list, rows), key=repr)


DIALECTS = ("sqlite", "postgres", "duckdb", "snowflake")
