"""Finding the known phrases, dates and amounts among a question's tokens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from sqlchord.core.answers import Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.amounts import read_amount
from sqlchord.core.language.dates import DateReader
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import (
    Cue,
    Head,
    Noun,
    Number,
    Party,
    Rows,
    Term,
    Topic,
    When,
    Word,
)
from sqlchord.core.language.tokens import Token, commonness, spelling, splits_word, tokenize
from sqlchord.core.language.vocabulary import Vocabulary

_LONGEST_PHRASE = 12
# In lower case, a code this common is the word: "me" is not Maine.
_COMMON_WORD = 4.6
_SURELY_MEANT = 2.5
_SHORTEST_TYPO = 6
# A text value that this many rows hold is read before a name of the same spelling.
_FAMILIAR_VALUE = 25
_LISTING = (Sense.AND, Sense.OR, Sense.COMMA, Sense.VERSUS)


@dataclass(frozen=True)
class Segment:
    """Tokens from `start` up to `end`, and what they may mean, likeliest first."""

    start: int
    end: int
    meanings: tuple[Term, ...]
    # The known word that a misspelt one was taken for.
    respelt: str = ""

    @property
    def term(self) -> Term:
        return self.meanings[0]

    def __len__(self) -> int:
        return self.end - self.start

    def overlaps(self, other: "Segment") -> bool:
        return self.start < other.end and other.start < self.end

    def covers(self, other: "Segment") -> bool:
        return self.start <= other.start and other.end <= self.end


class Sentence:
    """A question's tokens, with every known phrase that they hold."""

    def __init__(self, question: Question, dataset: Dataset) -> None:
        self.text = question.text
        self.tokens = tokenize(question.text)
        self._vocabulary = dataset.derived(Vocabulary)
        currencies = dataset.pack.semantics.currencies
        self._currency_table = currencies and currencies.table
        self._dates = DateReader(self.tokens, question.as_of, dataset.pack.semantics.calendar)
        self._known = [*self._phrases(self._vocabulary.meanings), *self._dates_and_amounts()]
        self._values = list(
            self._phrases(lambda words: self._vocabulary.values.get(spelling(words)))
        )
        codes = self._phrases(lambda words: self._vocabulary.codes.get(spelling(words)))
        self._codes = [code for code in codes if self._looks_like_code(code)]

    def words(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def segment(self, start: int, end: int, meanings: Iterable[Term]) -> Segment:
        words = self.words(start, end)
        return Segment(start, end, tuple(replace(term, words=words) for term in meanings))

    def ranges(self, longest: int) -> Iterator[tuple[int, int]]:
        """Every run of whole words, up to `longest` tokens."""
        cuts = [at for at in range(len(self.tokens) + 1) if not splits_word(self.tokens, at)]
        for first, start in enumerate(cuts):
            yield from (
                (start, end)
                for end in cuts[first + 1 : first + 1 + longest]
                if end - start <= longest
            )

    def is_shouted(self, start: int, end: int) -> bool:
        """Whether the words are in capitals, in a question that is not."""
        return self.words(start, end).isupper() and not self.text.isupper()

    def is_capitalised(self, start: int, end: int) -> bool:
        """Whether the words have capitals that neither a sentence's start nor a title explains."""
        words = [token for token in self.tokens[start:end] if token.word.isalpha()]
        has_capitals = bool(words) and words[0].text[0].isupper() and words[-1].text[0].isupper()
        has_lower_case = any(token.text[0].islower() for token in self.tokens)
        return has_capitals and has_lower_case and (start > 0 or len(words) > 1)

    def known_around(self, taken: Sequence[Segment] = ()) -> list[Segment]:
        """`taken`, and the known phrases that fit between them, longest first."""
        return choose(self._known, taken)

    def in_context(self, segments: Sequence[Segment], firm: bool) -> list[Segment]:
        """`segments`, and the codes and text values whose neighbours show what they are."""
        pending = [*self._codes, *self._values]
        chosen = list(segments)
        # A second round reads "NY" in "NY or in TX".
        for _ in range(2):
            for found in sorted(pending, key=len, reverse=True):
                clashes = [other for other in chosen if other.overlaps(found)]
                if all(_gives_way(other, found) for other in clashes):
                    others = [other for other in chosen if other not in clashes]
                    if _is_placed(found, others, self._needs_firm_place(found, firm)):
                        chosen = sorted([*others, found], key=lambda segment: segment.start)
        return chosen

    def _needs_firm_place(self, found: Segment, before_names: bool) -> bool:
        """In "Boston acquisitions" a big city is meant, but in "ge acquisitions" no country."""
        if found in self._codes:
            return before_names or not self.is_shouted(found.start, found.end)
        rows = found.term.rows if isinstance(found.term, Rows) else ()
        return before_names and sum(row.uses for row in rows) < _FAMILIAR_VALUE

    def respelt(self, at: int) -> Segment | None:
        """The known word that the token at `at` is one slip away from, if there is just one."""
        word = self.tokens[at].word
        if len(word) < _SHORTEST_TYPO or commonness(word) >= _SURELY_MEANT:
            return None
        phrases = self._vocabulary.phrases
        near = process.extract(word, list(phrases), scorer=OSA.distance, score_cutoff=1, limit=None)
        keys = sorted(
            (key for key, *_ in near if key[0] == word[0]), key=lambda key: key[-1] != word[-1]
        )
        if not keys or any(phrases[key] != phrases[keys[0]] for key in keys):
            return None
        return replace(self.segment(at, at + 1, phrases[keys[0]]), respelt=keys[0])

    def _phrases(
        self, look_up: Callable[[Sequence[Token]], list[Term] | None]
    ) -> Iterator[Segment]:
        for start, end in self.ranges(_LONGEST_PHRASE):
            meanings = look_up(self.tokens[start:end]) or []
            # In capitals, "IT" is no pronoun.
            if (
                end - start == 1
                and len(self.tokens[start].word) > 1
                and self.is_shouted(start, end)
            ):
                meanings = [term for term in meanings if term != Word(Sense.FILLER)]
            if meanings:
                yield self.segment(start, end, meanings)

    def _dates_and_amounts(self) -> Iterator[Segment]:
        for start in range(len(self.tokens)):
            found: list[tuple[Term, int]] = []
            if dated := self._dates.read(start):
                found.append((When((dated[0],)), dated[1]))
            if counted := read_amount(self.tokens, start):
                found.append((Number(counted[0], self.tokens[start].joint == "-"), counted[1]))
            for term, end in found:
                if not (splits_word(self.tokens, start) or splits_word(self.tokens, end)):
                    yield self.segment(start, end, [term])

    def _is_word_stem(self, segment: Segment) -> bool:
        """In lower case, "fin" and "ind" are shortened words. A currency's code never is."""
        tables = {term.rows[0].table for term in segment.meanings if isinstance(term, Rows)}
        return len(segment.term.words) > 2 and self._currency_table not in tables

    def _looks_like_code(self, segment: Segment) -> bool:
        words = segment.term.words
        return len(segment) == 1 and (
            self.is_shouted(segment.start, segment.end)
            or words.isdecimal()
            or (commonness(words.lower()) < _COMMON_WORD and not self._is_word_stem(segment))
        )


def choose(candidates: Iterable[Segment], taken: Sequence[Segment] = ()) -> list[Segment]:
    """`taken`, and the longest of `candidates` that do not overlap, in the question's order."""
    chosen = list(taken)
    claimed = {at for segment in taken for at in range(segment.start, segment.end)}
    for segment in sorted(candidates, key=lambda segment: (-len(segment), segment.start)):
        if claimed.isdisjoint(span := range(segment.start, segment.end)):
            chosen.append(segment)
            claimed.update(span)
    return sorted(chosen, key=lambda segment: segment.start)


def gaps(tokens: Sequence[Token], segments: Sequence[Segment]) -> Iterator[tuple[int, int]]:
    """The runs of tokens that no segment holds."""
    ends = [0, *(segment.end for segment in segments)]
    starts = [*(segment.start for segment in segments), len(tokens)]
    return ((end, start) for end, start in zip(ends, starts, strict=True) if end < start)


def beside(segment: Segment, others: Sequence[Segment]) -> tuple[Segment | None, Segment | None]:
    """The segments that touch `segment` on each side."""
    before = next((other for other in others if other.end == segment.start), None)
    after = next((other for other in others if other.start == segment.end), None)
    return before, after


def has_sense(segment: Segment | None, *senses: Sense) -> bool:
    return bool(segment and isinstance(segment.term, Word) and segment.term.sense in senses)


def listed_with(segment: Segment, others: Sequence[Segment]) -> list[Term]:
    """The terms that "and", "or", "vs" or a comma ties to `segment`."""
    before, after = beside(segment, others)
    first = beside(before, others)[0] if before and has_sense(before, *_LISTING) else None
    second = beside(after, others)[1] if after and has_sense(after, *_LISTING) else None
    return [neighbour.term for neighbour in (first, second) if neighbour]


def _gives_way(known: Segment, found: Segment) -> bool:
    """Whether a known phrase yields to a code or a value: "New York" to "New York City"."""
    is_number = found.term.words.isdecimal() and isinstance(known.term, Number | When)
    is_plain = isinstance(known.term, Word | Rows | Topic | Head | Noun)
    return found.covers(known) and (is_number or (is_plain and len(found) > len(known)))


def _is_placed(found: Segment, others: Sequence[Segment], firm: bool) -> bool:
    before, after = beside(found, others)
    if found.term.words.isdecimal():
        dimensions = (
            before.term.dimensions if before and isinstance(before.term, Topic | Cue) else ()
        )
        return any(dimension.cued and not dimension.column for dimension in dimensions[:1])
    if has_sense(before, Sense.IN, Sense.FROM, Sense.NOT, Sense.TO):
        return True
    is_paired = any(has_sense(side, Sense.SLASH, Sense.PER) for side in (before, after))
    if (before and isinstance(before.term, Cue)) or (is_paired and len(found.term.words) == 3):
        return True
    tables = {term.rows[0].table for term in found.meanings if isinstance(term, Rows)}
    if any(isinstance(t, Rows) and t.rows[0].table in tables for t in listed_with(found, others)):
        return True
    follower = after.term if after else None
    if isinstance(follower, Cue) or (isinstance(follower, Head | Party) and follower.plural):
        return True
    is_its_topic = isinstance(follower, Topic) and follower.words.lower() in tables
    return is_its_topic or (not firm and isinstance(follower, Topic | Noun | Rows | Party))
