"""The model half of generation: the prompt for SQL, and the reading of its reply."""

from collections.abc import Iterator, Sequence
from typing import Literal

from sqlglot import exp

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.answers import Key
from sqlchord.core.artifacts import Linked, ModelCall
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import permitted
from sqlchord.core.grounding.coverage import rows_with_data
from sqlchord.core.grounding.funnel import MAX_CANDIDATES, Funnel, read_funnels
from sqlchord.core.models.briefing import (
    examples_section,
    instructions,
    one_line,
    prompt,
    question_sections,
    rules_section,
    schema_sections,
    section,
)
from sqlchord.core.models.chat import ChatModel, Messages
from sqlchord.core.models.evidence import spelt_in
from sqlchord.core.models.listings import listing
from sqlchord.core.models.replies import Reply, ReplyError
from sqlchord.core.models.sql_text import bare_sql

_DIALECTS = {
    "duckdb": "DuckDB.",
    "postgres": "PostgreSQL. Quote a name that has capitals or is a keyword.",
    "snowflake": "Snowflake. Quote a name only if it is a keyword or holds a space.",
    "sqlite": "SQLite. Dates are text, as 'YYYY-MM-DD'.",
}
# How many rows are offered besides the chosen ones: of a table that the question is about, and
# of any other.
_RIVALS = 40
_BYSTANDERS = 12


class OtherRow(Reply):
    table: str
    id: str


class SaidReading(Reply):
    words: str | None = None
    meaning: str


class SqlReply(Reply):
    outcome: Literal["query", "unanswerable", "ambiguous", "write"] = "query"
    sql: str | None = None
    message: str | None = None
    other_rows: list[OtherRow] = []
    singled_out: bool = False
    readings: list[SaidReading] = []
    if_empty: str | None = None


def write_sql(
    linked: Linked,
    mistakes: Sequence[tuple[str, str]],
    dataset: Dataset,
    model: ChatModel,
    calls: list[ModelCall],
) -> SqlReply:
    """`mistakes` holds each earlier query, with what was wrong with it."""
    messages = _prompt(linked, dataset, model.settings)
    # In the one user message, since some chat templates demand that turns alternate.
    for sql, fault in mistakes:
        attempt = section("An earlier query for this question", [sql])
        advice = "Mend it. If it was right to find nothing, give it again."
        trouble = section("What was wrong with it", [fault, advice])
        messages[-1]["content"] += f"\n\n{attempt}\n\n{trouble}"
    purpose = "reflection" if mistakes else "generation"
    dialect = dataset.warehouse.dialect
    return model.ask(purpose, messages, SqlReply, calls, lambda text: _read(text, dialect))


def _read(text: str, dialect: str) -> SqlReply:
    try:
        reply = SqlReply.read(text)
    except ReplyError:
        if text.startswith("{") or '"outcome"' in text:
            raise
        # Models that are tuned to write SQL often write nothing else, whatever they are asked.
        reply = SqlReply(sql=text)
    if reply.outcome != "query":
        return reply
    return reply.model_copy(update={"sql": bare_sql(reply.sql or "", dialect)})


def _prompt(linked: Linked, dataset: Dataset, settings: ModelSettings) -> Messages:
    dialect, sketch = dataset.warehouse.dialect, linked.schema_links
    parts = {"Columns": sketch.columns, "Joins": sketch.joins, "Filters": sketch.filters}
    chosen, others = ([], []) if settings.baseline else _rows(linked, dataset)
    return prompt(
        [
            instructions("sql"),
            instructions("sql_labels" if settings.baseline else "sql_keys"),
            "" if "proof" in settings.left_out else instructions("sql_proof"),
            instructions("sql_reply"),
            section("Dialect", [_DIALECTS.get(dialect, dialect)]),
            rules_section(dataset),
            *schema_sections(dataset, sketch.tables),
        ],
        [
            examples_section(linked.retrieval.examples),
            section("Other rows", others),
            section("Chosen rows, with those that any query may use", chosen),
            section("Linked entities", _entities(linked, dataset)),
            section(
                "A first sketch, which may be wrong or incomplete",
                (f"{title}: {'; '.join(items)}" for title, items in parts.items() if items),
            ),
            *question_sections(linked.question, linked.lookup.spans),
        ],
    )


def _rows(linked: Linked, dataset: Dataset) -> tuple[list[str], list[str]]:
    """The chosen rows, and enough of the others that a poor pick can be mended."""
    chosen, others = [], []
    lookup = linked.lookup
    for funnel in dataset.derived(read_funnels).values():
        picked, searched = funnel.places_of(lookup.picked), funnel.places_of(lookup.searched)
        in_question = bool(picked or searched or funnel.preferred)
        barren = _without_data(funnel, linked, dataset) if in_question else set()
        if granted := list(dict.fromkeys([*picked, *funnel.defaults])):
            chosen.append(listing(funnel, granted, dataset, barren))
        if not (picked or searched or funnel.table in linked.schema_links.tables):
            continue
        ranked = [at for at in funnel.places_of(lookup.candidates) if at not in granted]
        shown = {*funnel.places_of(lookup.spans.rows), *searched, *funnel.preferred}
        if in_question:
            shown.update(ranked[:_BYSTANDERS], [at for at in ranked if at not in barren][:_RIVALS])
        elif len(funnel.rows) <= _BYSTANDERS:
            shown.update(ranked)
        else:
            shown.update(spelt_in(linked.question.text, funnel, ranked)[:_BYSTANDERS])
        if rivals := [at for at in ranked if at in shown]:
            others.append(listing(funnel, rivals, dataset, barren))
    return chosen, others


def _without_data(funnel: Funnel, linked: Linked, dataset: Dataset) -> set[int]:
    links = linked.entities.links
    tables = {link.table for link in links}
    if funnel.holds_values or len(funnel.rows) <= MAX_CANDIDATES or len(tables) != 1:
        return set()
    keys = [key for link in links for key in [each.id for each in link.namesakes] or [link.id]]
    used = rows_with_data(funnel.table, tables.pop(), keys, dataset, linked.question.id)
    rows = enumerate(funnel.rows)
    return set() if used is None else {at for at, row in rows if str(row.id) not in used}


def _entities(linked: Linked, dataset: Dataset) -> Iterator[str]:
    for link in linked.entities.links:
        key = f"{link.table}.{dataset.pack.references.entities[link.table].key}"
        full_name = linked.lookup.full_names.get(link.mention)
        said = f'"{link.mention}"' + (f" (perhaps {one_line(full_name)})" if full_name else "")
        found = [(c.id, c.label, c.description) for c in link.namesakes] or [
            (link.id, link.label, _traits(link.table, link.id, dataset))
        ]
        matched = "has these candidates" if link.namesakes else "was matched to"
        yield f"{said} {matched} [match: {one_line(link.how)}]:"
        for row, label, description in found:
            about = f"; {description}" if description else ""
            yield f"- {key} = {exp.convert(row).sql()} ({one_line(label + about)})"
    for mention in linked.entities.absent:
        yield f'"{mention.text}" matches no name in {mention.table}.'


def _traits(table: str, key: Key, dataset: Dataset) -> str:
    """What is known of an entity, by which a model can tell that it is not the one meant."""
    sql = dataset.pack.references.entities[table].traits
    if sql is None or not isinstance(query := dataset.parse(sql), exp.Select):
        return ""
    its_row = query.where(query.selects[0].unalias().eq(exp.convert(key)))
    cells = (cell for row in permitted(dataset, its_row) or [] for cell in row[1:] if cell)
    return ", ".join(sorted(set(map(str, cells))))
