"""What a fresh draft has that an owner's files lack."""

from collections.abc import Iterator

from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.semantics import Subject


def additions(kept: Pack, fresh: Pack) -> dict[str, list[str]]:
    """By file. What the owner has moved or renamed is not offered again."""
    found = {
        "schema.csv": list(_to_schema(kept, fresh)),
        "references.yaml": list(_to_references(kept, fresh)),
        "semantics.yaml": list(_to_semantics(kept, fresh)),
        "policy.yaml": [f"a denial of {name}" for name in sorted(_denied(fresh) - _denied(kept))],
    }
    return {file: entries for file, entries in found.items() if entries}


def _to_schema(kept: Pack, fresh: Pack) -> Iterator[str]:
    schema = kept.schema
    for name, table in fresh.schema.tables.items():
        if name not in schema.tables:
            yield f"the table {name}"
        else:
            new = (column for column in table.columns if not schema.has_column(name, column))
            yield from (f"the column {name}.{column}" for column in new)
    for key in fresh.schema.foreign_keys:
        if key.table in schema.tables and not schema.foreign_key(key.table, key.column):
            yield f"a join from {key.table}.{key.column} to {key.target}"


def _to_references(kept: Pack, fresh: Pack) -> Iterator[str]:
    ours, theirs = fresh.references, kept.references
    for sort, tables in (("reference", ours.references), ("entity", ours.entities)):
        yield from (f"the {sort} table {name}" for name in tables if not theirs.named_table(name))
    yield from (f"the values of {name}" for name in ours.values if name not in theirs.values)


def _to_semantics(kept: Pack, fresh: Pack) -> Iterator[str]:
    for name, subject in fresh.semantics.subjects.items():
        if (theirs := kept.semantics.subjects.get(name)) is None:
            yield f"the subject {name}"
            continue
        known = set(_columns(theirs))
        new = (column for column in _columns(subject) if column not in known)
        yield from (f"the words for {name}.{column}" for column in new)


def _columns(subject: Subject) -> list[str | None]:
    dimensions = [each.column for each in subject.dimensions.values()]
    return dimensions + [each.column for each in subject.measures.values()]


def _denied(pack: Pack) -> set[str]:
    return {name for role in pack.policy.roles.values() for name in role.deny_columns}
