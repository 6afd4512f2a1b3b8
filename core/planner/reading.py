"""From a question's segments to its plans."""

from collections.abc import Sequence
from datetime import date
from itertools import islice, product

from sqlchord.core.language.segments import Segment
from sqlchord.core.language.terms import (
    Action,
    Disclosed,
    Head,
    Measured,
    Names,
    Noun,
    Party,
    Signed,
    SizeWord,
    Superlative,
    Term,
    Topic,
    Unknown,
)
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.semantics import Event, Subject
from sqlchord.core.planner.events.plans import plan_events
from sqlchord.core.planner.events.related import RelatedClauses
from sqlchord.core.planner.filters import Where
from sqlchord.core.planner.phrases import read_phrases
from sqlchord.core.planner.plan import Plan
from sqlchord.core.planner.subjects.plans import plan_subjects
from sqlchord.core.planner.unread import UnreadError

# Combinations of words' meanings that are tried, likeliest first.
_MOST_COMBINATIONS = 32


def read_plans(segments: Sequence[Segment], pack: Pack, today: date) -> list[Plan]:
    """The question's plans. They are several only where the data must tell who plays which role."""
    if unknown := [segment.term for segment in segments if isinstance(segment.term, Unknown)]:
        raise UnreadError(*unknown)
    errors = []
    for terms in islice(product(*(segment.meanings for segment in segments)), _MOST_COMBINATIONS):
        try:
            return _plans(terms, pack, today)
        except UnreadError as error:
            errors.append(error)
    raise errors[0]


def _plans(words: Sequence[Term], pack: Pack, today: date) -> list[Plan]:
    terms = read_phrases(words, pack)
    if event := _event_of(terms, pack):
        terms = RelatedClauses(event, pack).fold(terms)
    if event := _event_of(terms, pack):
        return plan_events(terms, event, pack.schema)
    return [plan_subjects(terms, _subject_of(terms, pack), pack.schema, today)]


def _event_of(terms: Sequence[Term], pack: Pack) -> Event | None:
    events = pack.semantics.events
    for term in terms:
        match term:
            case Noun(event) | Action(event) | Party(event) | SizeWord(event) | Disclosed(event):
                return event
            case Superlative(Noun(event) | SizeWord(event)):
                return event
            case Where(dimension) | Topic((dimension, *_)) if dimension.table in events:
                return events[dimension.table]
            case Head(_, kind) if kind:
                return events[kind.table]
    return None


def _subject_of(terms: Sequence[Term], pack: Pack) -> Subject:
    """The subject that the question's measures and nouns belong to, or else the pack's first."""
    subjects = pack.semantics.subjects
    tables = {_table_of(term) for term in terms} - {None}
    if len(tables) > 1 or not subjects or not tables <= set(subjects):
        raise UnreadError(
            *(term for term in terms if _table_of(term)), reason="They are not of one subject."
        )
    return subjects[tables.pop() or ""] if tables else next(iter(subjects.values()))


def _table_of(term: Term) -> str | None:
    match term:
        case Measured(measure) | Signed(measure):
            return measure.table
        case Head(subject):
            return subject.table
        case Names(table):
            return table
    return None
