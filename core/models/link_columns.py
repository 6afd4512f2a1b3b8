"""The model half of schema linking: a sketch of the query, checked against the schema."""

from collections.abc import Iterable

from sqlglot import exp

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Candidate, Lookup, ModelCall, Retrieval, SchemaLinks
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import RefusalError
from sqlchord.core.guard.parse import parse_query
from sqlchord.core.models.briefing import (
    examples_section,
    instructions,
    one_line,
    prompt,
    question_sections,
    ready_ctes,
    rules_section,
    schema_sections,
    section,
)
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.models.replies import Reply
from sqlchord.core.sql.ctes import tables_read


class SchemaReply(Reply):
    tables: list[str]
    columns: list[str] = []
    joins: list[str] = []
    filters: list[str] = []


def link_columns(
    question: Question,
    lookup: Lookup,
    retrieval: Retrieval,
    tables: list[str],
    dataset: Dataset,
    model: ChatModel,
    calls: list[ModelCall],
) -> SchemaLinks:
    others = ", ".join(name for name in dataset.schema.tables if name not in tables)
    messages = prompt(
        [
            instructions("schema"),
            rules_section(dataset),
            *schema_sections(dataset, tables),
            section(
                "Other tables: name any that may be needed, and the SQL writer will see them",
                [others[: model.settings.prompt_characters // 2]],
            ),
        ],
        [
            examples_section(retrieval.examples),
            section("Chosen rows", map(_row_line, lookup.picked)),
            section(
                "Rows that a search found, which may fit better", map(_row_line, lookup.searched)
            ),
            section("Named entities", (f'- "{m.text}" in {m.table}' for m in lookup.mentions)),
            *question_sections(question, lookup.spans),
        ],
    )
    return _checked(model.ask("schema linking", messages, SchemaReply, calls), dataset)


def _row_line(row: Candidate) -> str:
    return f"- {row.table}.{row.column} = {row.id!r} ({one_line(row.label)})"


def _checked(reply: SchemaReply, dataset: Dataset) -> SchemaLinks:
    known = dataset.derived(_columns_by_table)
    names = {name.lower(): name for name in dataset.schema.tables}

    def sound(fragments: Iterable[str]) -> list[str]:
        return [text for text in fragments if _names_only(known, text, dataset.warehouse.dialect)]

    columns, joins, filters = sound(reply.columns), sound(reply.joins), sound(reply.filters)
    kept = {*columns, *joins, *filters}
    return SchemaLinks(
        tables=[names[name.lower()] for name in reply.tables if name.lower() in names],
        joins=joins,
        columns=columns,
        filters=filters,
        dropped=[
            *(name for name in reply.tables if name.lower() not in known),
            *(text for text in (*reply.columns, *reply.joins, *reply.filters) if text not in kept),
        ],
    )


def _columns_by_table(dataset: Dataset) -> dict[str, set[str]]:
    """In lower case, under a table's full name and under the name without its schema."""
    tables = {name: list(table.columns) for name, table in dataset.schema.tables.items()}
    tables |= {name: cte.columns for name, cte in dataset.derived(ready_ctes).items()}
    known: dict[str, set[str]] = {}
    for name, columns in tables.items():
        for spelling in (name, name.rpartition(".")[2]):
            known.setdefault(spelling.lower(), set()).update(map(str.lower, columns))
    return known


def _names_only(known: dict[str, set[str]], fragment: str, dialect: str) -> bool:
    try:
        tree = parse_query(f"SELECT {fragment}", dialect)
    except RefusalError:
        return False
    aliases = {
        table.alias_or_name.lower(): table.name.lower() for table in tree.find_all(exp.Table)
    }

    def exists(column: exp.Column) -> bool:
        table = column.table.lower()
        homes = [aliases.get(table, table)] if table else known
        return any(column.name.lower() in known.get(home, ()) for home in homes)

    columns = list(tree.find_all(exp.Column))
    return bool(columns) and all(map(exists, columns)) and known.keys() >= set(tables_read(tree))
