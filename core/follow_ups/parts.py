"""A text as the parts that a follow-up can change: names, measures, times, filters and so on."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from sqlchord.core.answers import Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.language import terms
from sqlchord.core.language.cut import read_segments
from sqlchord.core.language.english import Sense
from sqlchord.core.language.mentions import find_mentions
from sqlchord.core.language.segments import Sentence
from sqlchord.core.language.terms import Cue, Head, Number, Party, Rows, Term, Topic, Word
from sqlchord.core.language.tokens import plural
from sqlchord.core.planner.phrases import BY_DATE, LINKS, RANKS, RECURRING, UNITS
from sqlchord.core.planner.plan import Plan
from sqlchord.core.planner.reading import read_plans
from sqlchord.core.planner.unread import UnreadError, says


class Kind(StrEnum):
    NAME = "name"
    MEASURE = "measure"
    ATTRIBUTE = "attribute"
    TIME = "period"
    CURRENCY = "currency"
    FILTER = "filter"
    CONDITION = "condition"
    BOUND = "bound"
    NUMBER = "number"
    ORDER = "order"
    INTERVAL = "interval"
    GROUPING = "grouping"
    NOUN = "subject"
    AGGREGATE = "aggregate"
    COUNT = "count"
    CHANGE = "change"


ABOVE = (Sense.OVER, Sense.MORE_THAN, Sense.AT_LEAST, Sense.OR_MORE)
BELOW = (Sense.UNDER, Sense.AT_MOST, Sense.OR_LESS)
_LISTED = (Kind.NAME, Kind.MEASURE, Kind.ATTRIBUTE, Kind.TIME, Kind.FILTER)
_LEADS = (Sense.IN, Sense.FOR, Sense.OF, Sense.FROM, Sense.TO, Sense.BY, Sense.WITH, Sense.NOT)
_SEVERAL = re.compile(r"\b(?:are|were|have|ones)\b", re.IGNORECASE)
_BY_TYPE: dict[type[Term], Kind] = {
    terms.Names: Kind.NAME,
    terms.Measured: Kind.MEASURE,
    terms.When: Kind.TIME,
    terms.Original: Kind.CURRENCY,
    terms.Superlative: Kind.ORDER,
    Topic: Kind.ATTRIBUTE,
    Rows: Kind.FILTER,
    Number: Kind.NUMBER,
    **dict.fromkeys((terms.Flag, terms.Signed, terms.Disclosed), Kind.CONDITION),
    **dict.fromkeys((Head, terms.Noun, Party), Kind.NOUN),
}
_BY_SENSE: dict[Sense, Kind] = {
    Sense.COUNT: Kind.COUNT,
    **dict.fromkeys((Sense.NOW, Sense.ALL_TIME), Kind.TIME),
    **dict.fromkeys((*RANKS, *BY_DATE), Kind.ORDER),
    **dict.fromkeys(RECURRING, Kind.INTERVAL),
    **dict.fromkeys((Sense.AVERAGE, Sense.TOTAL, Sense.SUM), Kind.AGGREGATE),
    **dict.fromkeys((Sense.GROWTH, Sense.YEAR_ON_YEAR, Sense.CAGR), Kind.CHANGE),
}


@dataclass(frozen=True)
class Piece:
    """A term, and the characters that it takes up."""

    term: Term
    start: int
    end: int


@dataclass(frozen=True)
class Part:
    kind: Kind
    pieces: tuple[Piece, ...]
    # The words that lead to it, as "not based in" does.
    lead: tuple[Piece, ...] = ()
    # The word that it describes, as "buyers" in "Japanese buyers".
    noun: Piece | None = None

    @property
    def term(self) -> Term:
        return self.pieces[0].term

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end

    @property
    def opening(self) -> int:
        return self.lead[0].start if self.lead else self.start

    @property
    def items(self) -> list[Piece]:
        """The members of a list."""
        return [piece for piece in self.pieces if type(piece.term) is type(self.term)]

    @property
    def cue(self) -> Cue | None:
        return next((each.term for each in self.lead if isinstance(each.term, Cue)), None)

    @property
    def is_noun(self) -> bool:
        """As "banks" is, where "tech" needs a noun after it, and "Texas" only looks plural."""
        if self.kind is not Kind.FILTER:
            return self.kind is Kind.NOUN
        last = self.pieces[-1].term
        is_proper = isinstance(last, Rows) and last.words.istitle()
        is_bare = not (self.noun or self.cue or self.is_led_by(Sense.IN, Sense.FROM))
        return isinstance(last, Rows) and last.plural and is_bare and not is_proper

    def is_led_by(self, *senses: Sense) -> bool:
        return any(says(piece.term, *senses) for piece in self.lead)

    def has(self, *senses: Sense) -> bool:
        return any(says(piece.term, *senses) for piece in self.pieces)


class Cut:
    """A text as the planner reads it."""

    def __init__(self, question: Question, dataset: Dataset) -> None:
        self.question, self.dataset, self.text = question, dataset, question.text
        sentence = Sentence(question, dataset)
        self.mentions = find_mentions(sentence, dataset)
        self.segments = read_segments(sentence, self.mentions)
        tokens = sentence.tokens
        self.pieces = [
            Piece(each.term, tokens[each.start].start, tokens[each.end - 1].end)
            for each in self.segments
        ]
        currencies = dataset.pack.semantics.currencies
        self.parts = list(_parts(self.pieces, currencies.table if currencies else None))

    def reworded(self, text: str) -> "Cut":
        return Cut(self.question.model_copy(update={"text": " ".join(text.split())}), self.dataset)

    def only(self, part: Part) -> "Cut":
        """As if the text held nothing else."""
        alone = copy(self)
        alone.pieces, alone.parts = list(part.pieces), [part]
        return alone

    @cached_property
    def plans(self) -> list[Plan]:
        """There are none if the planner declines it."""
        try:
            return read_plans(self.segments, self.dataset.pack, self.question.as_of)
        except UnreadError:
            return []

    @property
    def loose(self) -> list[Term]:
        """The terms that are in no part."""
        taken = {piece.start for part in self.parts for piece in (*part.lead, *part.pieces)}
        return [piece.term for piece in self.pieces if piece.start not in taken]

    @property
    def nouns(self) -> list[Part]:
        return [part for part in self.parts if part.is_noun]

    @property
    def is_plural(self) -> bool:
        """Whether it speaks of several things, as "which were the largest" does."""
        return bool(_SEVERAL.search(self.text)) or any(part.term.plural for part in self.nouns)

    @property
    def members(self) -> str:
        """A word for the rows of its subject, such as "companies"."""
        subjects = self.dataset.pack.semantics.subjects
        subject = subjects.get(self.plans[0].table) or next(iter(subjects.values()), None)
        return plural(subject.words[0]) if subject and subject.words else ""

    def spliced(self, start: int, end: int, words: str) -> str:
        return f"{self.text[:start]}{words}{self.text[end:]}"

    def without(self, *parts: Part) -> str:
        text = self.text
        for part in sorted(parts, key=lambda part: -part.start):
            text = text[: part.opening] + text[part.end :]
        return text

    def of(self, *kinds: Kind) -> list[Part]:
        return [part for part in self.parts if part.kind in kinds]

    def words(self, part: Part | Piece) -> str:
        return self.text[part.start : part.end]

    def phrase(self, part: Part) -> str:
        """A part's words, with those that lead to it."""
        return self.text[part.opening : part.end]


def _parts(pieces: Sequence[Piece], currency_table: str | None) -> Iterator[Part]:
    said = [piece.term for piece in pieces]
    at = free_from = 0
    while at < len(pieces):
        kind, length = _phrase(said[at:], currency_table)
        if kind is None:
            at += 1
            continue
        first, end = at, at + length
        is_described = end < len(said) and _BY_TYPE.get(type(said[end])) is Kind.NOUN
        # In "NYSE listed tech companies", the cue belongs to the word before it.
        if is_described and at == free_from + 1 > 1 and isinstance(said[at - 1], Cue):
            free_from += isinstance(said[at - 2], Rows)
        while first > free_from and _leads(said[first - 1], kind):
            first -= 1
        part = Part(kind, tuple(pieces[at:end]), tuple(pieces[first:at]))
        yield replace(part, noun=pieces[end]) if is_described else part
        at = free_from = end


def _leads(term: Term, kind: Kind) -> bool:
    if kind is Kind.TIME and says(term, Sense.OVER):
        return True
    return isinstance(term, Cue) or says(term, Sense.ARTICLE, *_LEADS)


def _phrase(said: Sequence[Term], currency_table: str | None) -> tuple[Kind | None, int]:
    """The part that `said` opens with, and how many terms it takes."""
    if length := _bound_length(said):
        return Kind.BOUND, length
    match said:
        case [Word(Sense.BY | Sense.PER), Word(unit), *_] if unit in UNITS:
            return Kind.INTERVAL, 2
        case [Word(Sense.BY | Sense.PER), Party(), Topic(), *_]:
            return Kind.GROUPING, 3
        case [Word(Sense.BY | Sense.PER), Topic() | Head(plural=False) | Party(plural=False), *_]:
            return Kind.GROUPING, 2
        case [Word(Sense.YEAR_ON_YEAR), Word(Sense.GROWTH), *_]:
            return Kind.CHANGE, 2
        case [Word(sense), *_]:
            return _BY_SENSE.get(sense), 1
        case [Rows((row, *_)), *_] if row.table == currency_table:
            return Kind.CURRENCY, 1
    kind = _BY_TYPE.get(type(said[0]))
    length = _list_length(said) if kind in _LISTED else 1
    match said[length:]:
        case [Topic(plural=False), *_] if kind is Kind.FILTER:
            return kind, length + 1
    return kind, length


def _list_length(said: Sequence[Term]) -> int:
    length = 1
    for at, term in enumerate(said[1:], start=1):
        if says(term, *LINKS):
            continue
        if at == length or not _is_like(term, said[0]) or _bound_length(said[at:]):
            break
        length = at + 1
    return length


def _is_like(term: Term, first: Term) -> bool:
    if isinstance(term, Rows) and isinstance(first, Rows):
        return term.rows[0].table == first.rows[0].table
    return type(term) is type(first)


def _bound_length(said: Sequence[Term]) -> int:
    """Of "over $5bn", "revenue between 1bn and 2bn", or "$5bn or more in revenue"."""
    match said:
        case [terms.Measured() | Topic(), Word(Sense.BE | Sense.OF), *rest] if _amounts(rest):
            return 2 + _amounts(rest)
        case [terms.Measured() | Topic(), *rest] if _amounts(rest):
            return 1 + _amounts(rest)
    length = _amounts(said)
    match said[length:]:
        case [Word(Sense.IN | Sense.OF), terms.Measured(), *_] if length:
            return length + 2
    return length


def _amounts(said: Sequence[Term]) -> int:
    match said:
        case [Word(Sense.BETWEEN), Number(), Word(Sense.AND), Number(), *_]:
            return 4
        case [Word(sense), Number(), *_] if sense in (*ABOVE, *BELOW):
            return 2
        case [Number(), Word(Sense.OR_MORE | Sense.OR_LESS), *_]:
            return 2
    return 0
