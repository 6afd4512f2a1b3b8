"""Cutting a question into spans."""

from collections.abc import Iterator, Sequence

from sqlchord.core.answers import Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Row, read_catalog
from sqlchord.core.language.mentions import find_mentions
from sqlchord.core.language.segments import Segment, Sentence, choose, gaps
from sqlchord.core.language.spans import Mention, NamedRow, ResolvedDates, ResolvedNumber, Spans
from sqlchord.core.language.terms import (
    Action,
    Measured,
    Names,
    Noun,
    Number,
    Party,
    Rows,
    Signed,
    Term,
    Unknown,
    When,
)
from sqlchord.core.language.vocabulary import item_table
from sqlchord.core.packs.measures import stored_measures
from sqlchord.core.packs.semantics import Event, Kind, Measure


def cut_question(question: Question, dataset: Dataset) -> Spans:
    sentence = Sentence(question, dataset)
    mentions = find_mentions(sentence, dataset)
    terms = [segment.term for segment in read_segments(sentence, mentions)]
    return Spans(
        mentions=mentions,
        rows=[
            NamedRow(
                words=term.words, table=row.table, column=row.column, id=row.id, label=row.label
            )
            for term in terms
            for row in _rows_of(term, dataset)
            if row
        ],
        dates=[dates for term in terms if isinstance(term, When) for dates in _resolved(term)],
        numbers=[
            ResolvedNumber(words=term.words, value=term.amount.value)
            for term in terms
            if isinstance(term, Number)
        ],
    )


def read_segments(sentence: Sentence, mentions: Sequence[Mention]) -> list[Segment]:
    """The whole question as segments, given its mentions. What is left over is `Unknown`."""
    names = [
        Segment(*mention.tokens, (Names(mention.table, (place,), words=mention.text),))
        for place, mention in enumerate(mentions)
        if mention.tokens
    ]
    segments = sentence.known_around(names)
    unread = [at for start, end in gaps(sentence.tokens, segments) for at in range(start, end)]
    segments = choose(filter(None, map(sentence.respelt, unread)), segments)
    segments = sentence.in_context(segments, firm=False)
    unknown = [sentence.segment(*gap, [Unknown()]) for gap in gaps(sentence.tokens, segments)]
    return choose(unknown, segments)


def _rows_of(term: Term, dataset: Dataset) -> Sequence[Row | None]:
    """The rows that a term names, or implies."""
    match term:
        case Rows(rows):
            return rows
        case Measured(measure) | Signed(measure):
            return list(_items(measure, dataset))
        case Noun(event, Kind() as kind):
            return [_kind_row(event, kind, dataset)]
        case Action(event, ((kind, _),)) | Party(event, ((kind, _),)):
            return [_kind_row(event, kind, dataset)]
    return []


def _items(measure: Measure, dataset: Dataset) -> Iterator[Row | None]:
    subject = dataset.pack.semantics.subjects[measure.table]
    for part in stored_measures(measure, subject):
        if part.item and part.series:
            table = item_table(subject.series[part.series], dataset.pack)
            yield dataset.derived(read_catalog).labelled(table, part.item)


def _kind_row(event: Event, kind: Kind, dataset: Dataset) -> Row | None:
    key = dataset.pack.schema.foreign_key(event.table, event.kind or "")
    return dataset.derived(read_catalog).labelled(key.target, kind.row) if key else None


def _resolved(when: When) -> Iterator[ResolvedDates]:
    for period in when.periods:
        meaning = period.describe()
        if period.start and period.end and period.unit == "year":
            years = dict.fromkeys([str(period.start.year), str(period.end.year)])
            label = "fiscal year" if period.fiscal else "year"
            meaning = f"{label} {' to '.join(years)} (by the calendar, {meaning})"
        if period.newest_quarters:
            meaning += f", or for fiscal figures the newest {period.newest_quarters} quarter(s)"
        meaning = f"the end of {meaning}" if period.at_end else meaning
        yield ResolvedDates(words=when.words, meaning=meaning, start=period.start, end=period.end)
