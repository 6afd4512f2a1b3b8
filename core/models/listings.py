"""Reference rows as the text of a prompt."""

from collections.abc import Container, Iterable, Iterator

from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Row, read_catalog
from sqlchord.core.grounding.funnel import Funnel
from sqlchord.core.models.briefing import one_line, redacted

_NOTE_CHARACTERS = 160
_OTHER_NAMES = 3


def listing(
    funnel: Funnel, places: Iterable[int], dataset: Dataset, without_data: Container[int] = ()
) -> str:
    reference = dataset.pack.references.references.get(funnel.name)
    # A model knows the usual names of countries better than any list.
    with_names = reference is not None and reference.standard is None
    lines = [
        _row_line(funnel.rows[at], with_names, at in without_data)
        if reference
        else stored_value(funnel.rows[at].label)
        for at in places
    ]
    part = "" if len(lines) == len(funnel.rows) else f" ({len(lines)} of {len(funnel.rows):,})"
    kind = f"{funnel.column}: label" if reference else "stored values"
    heading = f"## {funnel.name}{part} [{kind}] {one_line(redacted(funnel.description, dataset))}"
    return "\n".join([heading.rstrip(), *lines, ""])


def stored_value(value: str) -> str:
    """With all its spaces, which a query must match. Quotes show those at its ends."""
    line = " ".join(value.splitlines())
    return line if line and line == line.strip() else f"'{line}'"


def named_sets(dataset: Dataset) -> Iterator[str]:
    catalog = dataset.derived(read_catalog)
    for table, reference in dataset.pack.references.references.items():
        for group in reference.sets:
            rows = filter(None, (catalog.labelled(table, label) for label in group.rows))
            if keys := ", ".join(str(row.id) for row in rows):
                yield f"- {' or '.join(group.names)}: {table} {keys}"


def _row_line(row: Row, with_names: bool, without_data: bool) -> str:
    names = dict.fromkeys((*row.codes, *(row.names if with_names else ())))
    others = [name for name in names if not _spelt_alike(name, row.label)][:_OTHER_NAMES]
    note = one_line(row.notes)
    parts = [
        f"{row.id}: {one_line(row.label)}",
        f"({one_line(', '.join(others))})" if others else "",
        "[preferred]" if row.preferred else "",
        "[no data for the linked entities, in any period]" if without_data else "",
        f"-- {note[:_NOTE_CHARACTERS]}{'…' * (len(note) > _NOTE_CHARACTERS)}" if note else "",
    ]
    return " ".join(filter(None, parts))


def _spelt_alike(name: str, label: str) -> bool:
    return [*filter(str.isalnum, name.casefold())] == [*filter(str.isalnum, label.casefold())]
