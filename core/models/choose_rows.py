"""The model half of lookup: reference tables, their rows, and the entities mentioned."""

from collections.abc import Iterator

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import ModelCall
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.funnel import read_funnels
from sqlchord.core.language.spans import Spans
from sqlchord.core.models.briefing import (
    instructions,
    one_line,
    prompt,
    redacted,
    rules_section,
    section,
)
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.models.evidence import narrowed
from sqlchord.core.models.listings import listing, named_sets, stored_value
from sqlchord.core.models.replies import Reply

# A table this small is shown whole: no search finds "the Nordics" among countries, a model does.
_WHOLE_ROWS = 300
_SAMPLE_ROWS = 5


class TablesReply(Reply):
    tables: list[str]


class RowChoice(Reply):
    words: str = ""
    table: str
    formal_name: str | None = None
    ids: list[str]


class SaidMention(Reply):
    words: str
    table: str
    full_name: str | None = None
    reported_as: str | None = None
    description: str | None = None


class RowsReply(Reply):
    rows: list[RowChoice]
    mentions: list[SaidMention]


def choose_rows(
    question: Question,
    spans: Spans,
    shortlists: dict[str, list[int]],
    dataset: Dataset,
    model: ChatModel,
    calls: list[ModelCall],
) -> RowsReply:
    funnels = dataset.derived(read_funnels)
    whole = {name for name, funnel in funnels.items() if len(funnel.rows) <= _WHOLE_ROWS}
    large = {name: places for name, places in shortlists.items() if name not in whole}
    shortlists = shortlists | narrowed(large, funnels, question.text, spans)
    listings = {
        name: listing(
            funnel, range(len(funnel.rows)) if name in whole else shortlists[name], dataset
        )
        for name, funnel in funnels.items()
    }
    budget = model.settings.prompt_characters
    if sum(map(len, listings.values())) > budget:
        chosen = _choose_tables(question, spans, dataset, model, calls)
        listings = dict(_within(budget, chosen, listings, shortlists, dataset))
        whole = set()
    messages = prompt(
        [
            instructions("rows"),
            rules_section(dataset),
            _entity_tables(dataset),
            section("Words that stand for several rows", named_sets(dataset)),
            section("Reference tables", (listings[name] for name in listings if name in whole)),
        ],
        [
            section(
                "Reference rows nearest to the question",
                (text for name, text in listings.items() if name not in whole),
            ),
            section(
                "Words that happen to spell a row, which may not be meant", _matches(spans, dataset)
            ),
            section("Question", [question.text]),
        ],
    )
    return model.ask("lookup", messages, RowsReply, calls)


def _matches(spans: Spans, dataset: Dataset) -> Iterator[str]:
    for row in dict.fromkeys(spans.rows):
        if (column := f"{row.table}.{row.column}") in dataset.pack.references.values:
            yield f'- "{row.words}" could be {column} {stored_value(row.label)}'
        else:
            yield f'- "{row.words}" could be {row.table} {row.id} ({one_line(row.label)})'


def _choose_tables(
    question: Question, spans: Spans, dataset: Dataset, model: ChatModel, calls: list[ModelCall]
) -> list[str]:
    """The tables with a row named outright, then the model's choice."""
    funnels = dataset.derived(read_funnels)
    overview = (
        f"- {name}: {one_line(redacted(funnel.description, dataset))} "
        f"Such as: {'; '.join(one_line(row.label)[:60] for row in funnel.rows[:_SAMPLE_ROWS])}"
        for name, funnel in funnels.items()
    )
    messages = prompt(
        [instructions("tables"), rules_section(dataset), section("Reference tables", overview)],
        [section("Question", [question.text])],
    )
    reply = model.ask("reference tables", messages, TablesReply, calls)
    names = {name.lower(): name for name in funnels}
    named = [name for row in spans.rows for name in (f"{row.table}.{row.column}", row.table)]
    wanted = map(str.lower, [*named, *reply.tables])
    return list(dict.fromkeys(names[name] for name in wanted if name in names))


def _within(
    budget: int,
    chosen: list[str],
    listings: dict[str, str],
    shortlists: dict[str, list[int]],
    dataset: Dataset,
) -> Iterator[tuple[str, str]]:
    """Every chosen table, each cut to its best rows where it is over its share of the budget."""
    funnels = dataset.derived(read_funnels)
    for done, name in enumerate(sorted(chosen, key=lambda name: len(listings[name]))):
        text, places = listings[name], shortlists[name]
        while len(text) > budget // (len(chosen) - done) and len(places) > _SAMPLE_ROWS:
            places = places[: len(places) * 3 // 4]
            text = listing(funnels[name], places, dataset)
        budget -= len(text)
        yield name, text


def _entity_tables(dataset: Dataset) -> str:
    lines = [
        f"- {table}: {one_line(redacted(entity.description, dataset))}"
        for table, entity in dataset.pack.references.entities.items()
        if table in dataset.schema.tables
    ]
    return section("Entity tables", lines or ["There are none, so leave `mentions` empty."])
