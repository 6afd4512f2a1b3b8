"""Schema linking: the tables, joins, columns and filters that a question needs."""

from functools import lru_cache

import sqlglot

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Lookup, ModelCall, Retrieval, SchemaLinks
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import ModelError, UnavailableError
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.models.link_columns import link_columns
from sqlchord.core.models.settings import model_settings
from sqlchord.core.schema_linking.describe import describe_schema
from sqlchord.core.schema_linking.link import link_tables
from sqlchord.core.sql.ctes import tables_read
from sqlchord.core.stages.topic import topic_of
from sqlchord.core.vectors.search import Corpus, without_search

_NEAREST_TABLES = 3


def link_schema(
    question: Question,
    lookup: Lookup,
    retrieval: Retrieval,
    dataset: Dataset,
    model: ChatModel | None,
) -> SchemaLinks:
    if model and "schema_linking" in model.settings.left_out:
        return SchemaLinks(tables=list(dataset.schema.tables))
    schema, budget = dataset.schema, _budget(dataset)
    anchors = [
        *(mention.table for mention in lookup.mentions),
        *(row.table for row in lookup.picked),
    ]
    links = link_tables(question.text, anchors, schema, budget)
    warning = None
    if len(links.tables) < len(schema.tables):
        anchors += _example_tables(retrieval, dataset)
        try:
            topic = topic_of(question, lookup.spans, dataset)
            hits = dataset.derived(_table_corpus).nearest(topic, _NEAREST_TABLES)
            anchors += [list(schema.tables)[at] for at, _ in hits]
        except UnavailableError as error:
            warning = without_search(error)
        links = link_tables(question.text, anchors, schema, budget)
    links = links.model_copy(update={"warning": warning})
    if model is None or lookup.failure:
        return links

    calls: list[ModelCall] = []
    try:
        sketch = link_columns(question, lookup, retrieval, links.tables, dataset, model, calls)
    except ModelError as error:
        return links.model_copy(update={"calls": calls, "failure": str(error)})
    # The model can bring back a table that pruning hid, but its omissions hide nothing.
    if not set(sketch.tables) <= set(links.tables):
        links = link_tables(question.text, [*sketch.tables, *anchors], schema, budget)
    tables = list(dict.fromkeys([*links.tables, *sketch.tables]))
    return sketch.model_copy(update={"tables": tables, "calls": calls, "warning": warning})


def _budget(dataset: Dataset) -> int:
    """Pruning can hide a table, so a schema that a prompt can hold is never pruned."""
    settings = model_settings()
    if dataset.derived(_whole_size) <= settings.prompt_characters:
        return settings.prompt_characters
    return min(settings.schema_characters, settings.prompt_characters)


def _whole_size(dataset: Dataset) -> int:
    return len(describe_schema(dataset.schema, dataset.schema.tables))


def _example_tables(retrieval: Retrieval, dataset: Dataset) -> list[str]:
    names = {name.lower(): name for name in dataset.schema.tables}
    dialect = dataset.warehouse.dialect
    read = (name for example in retrieval.examples for name in _tables_in(example.sql, dialect))
    return [names[name] for name in read if name in names]


@lru_cache(maxsize=256)
def _tables_in(sql: str, dialect: str) -> tuple[str, ...]:
    return tuple(tables_read(sqlglot.parse_one(sql, read=dialect)))


def _table_corpus(dataset: Dataset) -> Corpus:
    texts = [
        f"{name}. {table.description} {', '.join(table.columns)}".replace("_", " ")[:300]
        for name, table in dataset.schema.tables.items()
    ]
    return Corpus(dataset, texts)
