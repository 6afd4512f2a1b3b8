"""Lookup: the reference rows that a question may mean, and those that it does."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Candidate, Lookup, ModelCall
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import ModelError, UnavailableError
from sqlchord.core.grounding.funnel import MAX_CANDIDATES, Funnel, read_funnels
from sqlchord.core.language.spans import Mention, Spans
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.models.choose_rows import RowChoice, RowsReply, choose_rows
from sqlchord.core.stages.topic import topic_of
from sqlchord.core.vectors.search import without_search

_BY_FORMAL_NAME = 12


def look_up(question: Question, spans: Spans, dataset: Dataset, model: ChatModel | None) -> Lookup:
    funnels = dataset.derived(read_funnels)
    if model and "lookup" in model.settings.left_out:
        return _static(spans, [] if model.settings.baseline else funnels.values())
    named = [
        Candidate(table=row.table, column=row.column, id=row.id, label=row.label)
        for row in spans.rows
    ]
    topic, warning = topic_of(question, spans, dataset), None
    try:
        shortlists = _shortlists(funnels, topic, spans, embed=True)
    except UnavailableError as error:
        shortlists = _shortlists(funnels, topic, spans, embed=False)
        warning = without_search(error)
    offered = (funnels[name].candidates[at] for name, rows in shortlists.items() for at in rows)
    lookup = Lookup(
        spans=spans,
        candidates=_capped(chain(named, offered)),
        picked=list(dict.fromkeys(named)),
        mentions=spans.mentions,
        warning=warning,
    )
    if model is None or not (funnels or _entity_tables(dataset)):
        return lookup

    calls: list[ModelCall] = []
    try:
        reply = choose_rows(question, spans, shortlists, dataset, model, calls)
    except ModelError as error:
        return lookup.model_copy(update={"calls": calls, "failure": str(error)})
    return _with_choices(lookup, reply, dataset).model_copy(update={"calls": calls})


def _static(spans: Spans, funnels: Iterable[Funnel]) -> Lookup:
    """What stands in for a lookup: the pack's default and preferred rows, whatever is asked."""
    rows = (each.candidates[at] for each in funnels for at in (*each.defaults, *each.preferred))
    return Lookup(
        spans=spans.model_copy(update={"rows": []}),
        candidates=_capped(rows),
        mentions=spans.mentions,
    )


def _shortlists(
    funnels: dict[str, Funnel], topic: str, spans: Spans, *, embed: bool
) -> dict[str, list[int]]:
    return {
        name: funnel.shortlist(topic, funnel.places_of(spans.rows), embed=embed)
        for name, funnel in funnels.items()
    }


def _with_choices(lookup: Lookup, reply: RowsReply, dataset: Dataset) -> Lookup:
    """The model's reading replaces ours. What it names that does not exist is dropped."""
    funnels = {name.lower(): funnel for name, funnel in dataset.derived(read_funnels).items()}
    choices = [(funnels[c.table.lower()], c) for c in reply.rows if c.table.lower() in funnels]
    picked = [funnel.candidates[at] for funnel, c in choices for at in _places(funnel, c.ids)]
    searched = [
        funnel.candidates[at]
        for funnel, choice in choices
        for at in _by_formal_name(funnel, choice, embed=lookup.warning is None)
    ]
    tables = {table.lower(): table for table in _entity_tables(dataset)}
    mentions = {
        said.words.strip(): said
        for said in reply.mentions
        if said.words.strip() and said.table.lower() in tables
    }
    return lookup.model_copy(
        update={
            "candidates": _capped(chain(picked, searched, lookup.candidates)),
            "picked": list(dict.fromkeys(picked)),
            "searched": [row for row in dict.fromkeys(searched) if row not in picked],
            "mentions": [
                Mention(
                    text=words, table=tables[said.table.lower()], description=said.description or ""
                )
                for words, said in mentions.items()
            ],
            "full_names": {
                words: said.full_name
                for words, said in mentions.items()
                if said.full_name and said.full_name.casefold() != words.casefold()
            },
            "reported_as": {
                words: said.reported_as for words, said in mentions.items() if said.reported_as
            },
        }
    )


def _by_formal_name(funnel: Funnel, choice: RowChoice, *, embed: bool) -> list[int]:
    """The model knows the term of art for everyday words, which finds rows that they did not."""
    if not choice.formal_name or len(funnel.rows) <= MAX_CANDIDATES:
        return []
    try:
        return funnel.shortlist(choice.formal_name, embed=embed)[:_BY_FORMAL_NAME]
    except UnavailableError:
        return _by_formal_name(funnel, choice, embed=False)


def _places(funnel: Funnel, keys: Iterable[str]) -> list[int]:
    return [at for at in map(funnel.place_of, keys) if at is not None]


def _entity_tables(dataset: Dataset) -> list[str]:
    return [table for table in dataset.pack.references.entities if table in dataset.schema.tables]


def _capped(candidates: Iterable[Candidate]) -> list[Candidate]:
    counts: Counter[str] = Counter()
    kept = {}
    for row in candidates:
        if counts[row.table] < MAX_CANDIDATES and (row.table, row.column, row.id) not in kept:
            counts[row.table] += 1
            kept[row.table, row.column, row.id] = row
    return list(kept.values())
