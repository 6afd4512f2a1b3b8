"""Questions that a pack of plain tables does answer, made from its own words and values."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

from sqlchord.core.answers import Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.grounding.catalog import read_catalog
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.language.tokens import plural, tokenize
from sqlchord.core.planner.binding import Binding
from sqlchord.core.planner.compiler.query import compile_plan
from sqlchord.core.planner.relational.lexicon import Lexicon, Table, key_of
from sqlchord.core.planner.relational.reading import read_plain
from sqlchord.core.planner.suggestions import MAX_SUGGESTIONS
from sqlchord.core.planner.unread import UnreadError

# For each one wanted. Every try may be a query.
_TRIES = 3
_FEW_VALUES = 30
_DULL = ("latitude", "longitude", "time", "hour", "minute", "tz")


def example_questions(question: Question, dataset: Dataset, most: int) -> list[str]:
    """One of each kind, about the tables that have the most to ask of."""
    tables = _fullest_first(dataset)
    kinds = zip_longest(*(_about(table, dataset) for table in tables[:most]))
    # Each kind is tried on another table first.
    turned = [
        [*texts[at % len(texts) :], *texts[: at % len(texts)]] for at, texts in enumerate(kinds)
    ]
    found = (_answered(question, filter(None, texts), dataset, 1) for texts in turned)
    return list(islice(chain.from_iterable(found), most))


def near_questions(question: Question, dataset: Dataset) -> list[str]:
    """About the tables that the question names."""
    said = " ".join(token.word for token in tokenize(question.text))
    tables = _fullest_first(dataset)
    named = [table for table in tables if key_of(table.noun)[:-1] in said.replace(" ", "")]
    texts = (text for table in (named or tables)[:2] for text in _about(table, dataset) if text)
    return _answered(question, texts, dataset, MAX_SUGGESTIONS)


def _fullest_first(dataset: Dataset) -> list[Table]:
    tables = (
        t for t in dataset.derived(Lexicon).tables.values() if t.name in dataset.schema.tables
    )
    return sorted(tables, key=lambda table: (-min(len(table.figures), 2), -len(table.fields)))


def _about(table: Table, dataset: Dataset) -> Iterator[str | None]:
    """A question of each kind in turn, or None where the table has no column for it."""
    values = dataset.derived(read_catalog).values
    categories = {
        field.dimension.words[0]: held
        for field in table.fields.values()
        if (held := values.get(f"{table.name}.{field.dimension.column}"))
        and field.dimension.words
        and field not in (*table.labels, *table.keys)
        and len(held) <= _FEW_VALUES
        and held[0].uses > 1
    }
    rows, category = plural(table.noun), next(iter(categories), None)
    figures = [
        field
        for field in (table.size, *table.figures)
        if field and field.dimension.words and field.dimension.words[0].split()[-1] not in _DULL
    ]
    figure = figures[0].dimension.words[0] if figures else None
    yield f"how many {rows} are there"
    yield category and f"number of {rows} by {category}"
    yield figure and f"top 5 {rows} by {figure}"
    yield figure and f"average {figure} of {rows}"
    yield category and f"list {rows} whose {category} is {categories[category][0].label}"
    yield f"number of {rows} per year" if table.happened else None
    yield f"list all {rows}"


def _answered(question: Question, texts: Iterable[str], dataset: Dataset, most: int) -> list[str]:
    tried = islice((text for text in texts if text != question.text), most * _TRIES)
    asked = (question.model_copy(update={"text": text}) for text in tried)
    return list(islice((each.text for each in asked if _has_rows(each, dataset)), most))


def _has_rows(question: Question, dataset: Dataset) -> bool:
    try:
        read = read_plain(question, dataset)
        query = compile_plan(read.plan, Binding(read.plan, read.links).statement(dataset))
        rows = run_guarded(query, dataset, tag=question.id).rows
    except (UnreadError, RefusalError, QueryError):
        return False
    return any(cell for row in rows[:1] for cell in row)
