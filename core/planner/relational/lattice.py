"""Every meaning of every run of a question's words, and a cursor that a grammar moves over them.

A reading has a cost, which grows with each thing that it takes for granted.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, TypeVar

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.linking import link_mention
from sqlchord.core.grounding.name_index import NameIndex
from sqlchord.core.grounding.names import name_of
from sqlchord.core.language.amounts import Amount, read_amount
from sqlchord.core.language.dates import MONTHS, DateReader
from sqlchord.core.language.periods import Period
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.language.spans import Mention
from sqlchord.core.language.terms import Unknown
from sqlchord.core.language.tokens import ORDINARY, commonness, splits_word, tokenize
from sqlchord.core.planner.relational.lexicon import Lexicon, general_english, spelt
from sqlchord.core.planner.relational.meanings import Column, Flag, Month, Name, Noun, Stored, Text
from sqlchord.core.planner.unread import UnreadError

Meaning = TypeVar("Meaning")

TOO_MANY_WAYS = "It can be read in too many ways. Ask one thing at a time."
_LONGEST_PHRASE = 12
# Steps of the grammar. An ordinary question takes a few thousand.
_MOST_STEPS = 200_000
# For taking apart a longer phrase, and for passing over a word that the pack knows.
_BROKEN = 2
_PASSED_OVER = 4
_QUOTED = re.compile(
    r"""(?<!\w)(?:"([^"]+)"|\u201c([^\u201d]+)\u201d|['\u2018`](.+?)['\u2019`])(?!\w)"""
)
_OPENING = "Wh[aeio]|How |Show|List|Give|Find|Return|Please"
_FULL_STOP = re.compile(rf"""(?:(?<=[a-z]{{3}})|(?<=[\d'" ]))\.(?=\s+(?:{_OPENING}))""")
_FUNCTION_WORDS = frozenset(
    "i we you my your this so if then can could will would should how why up out off".split()
)
_UNSPOKEN = (Plain.ARTICLE, Plain.THEIR, Plain.THEM, Plain.THEY, Plain.ALL, Plain.FILLER)


class Word(NamedTuple):
    start: int
    end: int
    meaning: object
    cost: int = 0


class Lattice:
    def __init__(self, question: Question, mentions: Sequence[Mention], dataset: Dataset) -> None:
        # A full stop is no token, so one that ends a sentence is read as a question mark.
        self.text, stops = _FULL_STOP.subn("?", question.text)
        self.tokens = tokenize(self.text)
        self.lexicon = dataset.derived(Lexicon)
        self._question, self._dataset = question, dataset
        self._quoted = dict(self._quotations())
        # Every entity that some words may name.
        self.links: list[Link] = []
        spans = list(self._spans())
        words = [word for span in spans for word in self._phrases(*span)]
        words += self._dates_and_amounts(set(spans))
        words += self._names(spans, () if stops else mentions, words)
        self._known = {at for word in words for at in range(word.start, word.end)}
        self._words: dict[int, list[Word]] = defaultdict(list)
        for word in [*(_priced(word, words) for word in words), *self._texts(spans)]:
            self._words[word.start].append(word)
        self._ahead: dict[int, dict[object, list[Word]]] = {}
        self._steps = self.furthest = 0

    def words(self, start: int, end: int) -> str:
        return self._question.text[self.tokens[start].start : self.tokens[end - 1].end]

    def holds(self, *senses: Plain) -> bool:
        return any(word.meaning in senses for words in self._words.values() for word in words)

    def says(self, *phrases: str) -> bool:
        """Whether the question has any of these very words."""
        words = f" {' '.join(token.word for token in self.tokens)} "
        return any(f" {phrase} " in words for phrase in phrases)

    def meanings(self, sort: type[Meaning]) -> list[Meaning]:
        found = (word.meaning for words in self._words.values() for word in words)
        return [each for each in found if isinstance(each, sort)]

    def unknown(self) -> list[str]:
        """The runs of words that mean nothing here."""
        runs: list[list[int]] = []
        quoted = {at for span in self._quoted for at in range(*span)}
        for at in sorted(set(range(len(self.tokens))) - self._known - quoted):
            if runs and runs[-1][1] == at:
                runs[-1][1] += 1
            else:
                runs.append([at, at + 1])
        return [self.words(*run) for run in runs]

    def stumble(self) -> UnreadError:
        """The error for a question that has no reading."""
        if unknown := self.unknown():
            return _blaming(unknown)
        ahead = [word for words in self._next(self.furthest).values() for word in words]
        spoken = [w for w in ahead if w.meaning not in (*_UNSPOKEN, Plain.STOP) and w.end > w.start]
        if not spoken:
            return UnreadError(reason="Its parts do not fit together in any one way.")
        last = max(spoken, key=lambda word: (word.start, word.end))
        if isinstance(last.meaning, Plain | Period | Amount):
            return _lost_at(self.words(last.start, last.end))
        return _blaming([self.words(last.start, last.end)])

    def ahead(self, at: int, sort: object) -> Sequence[Word]:
        """The words of a sense or a class that come next, past any that add nothing."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise UnreadError(reason=TOO_MANY_WAYS)
        self.furthest = max(self.furthest, at)
        return self._next(at).get(sort, ())

    def _next(self, at: int) -> dict[object, list[Word]]:
        if at not in self._ahead:
            words = [Word(at, at, None)] if at == len(self.tokens) else list(self._words[at])
            for idle in [word for word in words if word.meaning in _UNSPOKEN]:
                later = (word for each in self._next(idle.end).values() for word in each)
                words += [word._replace(cost=word.cost + idle.cost) for word in later]
            cheapest = {word[:3]: word for word in sorted(words, key=lambda word: -word.cost)}
            self._ahead[at] = defaultdict(list)
            for word in cheapest.values():
                sort = word.meaning if isinstance(word.meaning, Plain) else type(word.meaning)
                self._ahead[at][sort].append(word)
        return self._ahead[at]

    def _quotations(self) -> Iterator[tuple[tuple[int, int], str]]:
        for match in _QUOTED.finditer(self._question.text):
            start, end = match.span()
            inside = [at for at, token in enumerate(self.tokens) if start <= token.start < end]
            if not inside:
                raise UnreadError(Unknown(words=match[0]))
            yield (inside[0], inside[-1] + 1), match[match.lastindex or 0]

    def _spans(self) -> Iterator[tuple[int, int]]:
        """Runs of whole words. What is in quotes stands as one."""
        yield from self._quoted
        quoted = {at for span in self._quoted for at in range(*span)}
        cuts = [at for at in range(len(self.tokens) + 1) if not splits_word(self.tokens, at)]
        for first, start in enumerate(cuts):
            ends = cuts[first + 1 : first + 1 + _LONGEST_PHRASE]
            yield from ((start, end) for end in ends if quoted.isdisjoint(range(start, end)))

    def _senses(self, start: int, end: int) -> list[Plain]:
        words = " ".join(token.word for token in self.tokens[start:end])
        return general_english().get(words.replace(";", ","), [])

    def _is_general(self, start: int, end: int) -> bool:
        return all(self._senses(at, at + 1) for at in range(start, end))

    def _is_marked(self, start: int, end: int) -> bool:
        """Whether quotes or capitals show that the words are no ordinary ones."""
        has_capital = start > 0 and self.tokens[start].text[0].isupper() and not self.text.isupper()
        return has_capital or (start, end) in self._quoted

    def _values(self, start: int, end: int) -> Iterator[Word]:
        key, is_marked = spelt(self.tokens[start:end]), self._is_marked(start, end)
        is_a_name = is_marked or commonness(key) < ORDINARY
        values = [v for v in self.lexicon.values.get(key, []) if is_a_name or not v.partial]
        is_general = self._is_general(start, end) or (len(key) < 3 and commonness(key) > ORDINARY)
        if is_marked or not is_general:
            yield from (Word(start, end, v, (not is_marked) + v.partial) for v in values)
        # "Sold" and "on hold" may be a status. But the letters of "no one" spell a code by chance.
        elif end - start > 1 or Plain.LINK in self._senses(start, end):
            typed = [token.word for token in self.tokens[start:end]]
            same = (v for v in values if re.findall("[a-z]+", v.rows[0].label.lower()) == typed)
            yield from (Word(start, end, value, _PASSED_OVER) for value in same)

    def _phrases(self, start: int, end: int) -> Iterator[Word]:
        key, is_marked = spelt(self.tokens[start:end]), self._is_marked(start, end)
        values = list(self._values(start, end))
        yield from values
        if key in MONTHS and (is_marked or not self._senses(start, end)):
            yield Word(start, end, Month(MONTHS[key]))
        if (start, end) in self._quoted:
            return
        own = self.lexicon.phrases.get(key, [])
        yield from (Word(start, end, meaning) for meaning in own)
        is_telling = values or any(isinstance(each, Noun | Column | Flag) for each in own)
        for sense in self._senses(start, end):
            yield Word(start, end, sense, _PASSED_OVER if is_telling and sense in _UNSPOKEN else 0)

    def _dates_and_amounts(self, spans: set[tuple[int, int]]) -> Iterator[Word]:
        dates = DateReader(self.tokens, self._question.as_of, self.lexicon.pack.semantics.calendar)
        inside = {at for start, end in self._quoted for at in range(start + 1, end)}
        for start in set(range(len(self.tokens))) - inside:
            for meaning, end in filter(
                None, [dates.read(start), self._decade(start), self._amount(start)]
            ):
                # Which year's March is meant, only the asker knows.
                if isinstance(meaning, Period) and self._lacks_its_year(start, end):
                    continue
                if (start, end) in spans or (end not in inside and isinstance(meaning, Period)):
                    yield Word(start, end, meaning)

    def _amount(self, start: int) -> tuple[Amount, int] | None:
        """The small "m" of "2 m" is likelier a length than a million."""
        found = read_amount(self.tokens, start)
        if (
            found
            and found[0].unit == "large"
            and self.tokens[found[1] - 1].text in ("m", "mm", "t")
        ):
            return read_amount(self.tokens[: found[1] - 1], start)
        return found

    def _decade(self, start: int) -> tuple[Period, int] | None:
        """As in "1990s". The "1900s" may be a century."""
        word = spelt(self.tokens[start : start + 2])
        if not re.fullmatch(r"(1[5-9]|20)[1-9]0s", word):
            return None
        first = int(word[:4])
        return Period(date(first, 1, 1), date(first + 9, 12, 31), "year"), start + 2

    def _lacks_its_year(self, start: int, end: int) -> bool:
        words = [token.word for token in self.tokens[start:end]]
        has_year = any(w in ("last", "this") or (w.isdecimal() and len(w) == 4) for w in words)
        return not has_year and any(word in MONTHS for word in words)

    def _names(
        self, spans: list[tuple[int, int]], mentions: Sequence[Mention], known: list[Word]
    ) -> Iterator[Word]:
        """Whole names, and the mentions of partial or misspelt ones among words with no meaning."""
        if not self.lexicon.pack.references.entities:
            return
        keys = {
            (start, end): name_of(self.tokens[start:end]).key
            for start, end in spans
            if (start, end) in self._quoted or self._may_be_a_name(start, end)
        }
        matches = self._dataset.derived(NameIndex).find(set(keys.values()))
        found = {
            (span, match.entity.table): 0
            for span, key in keys.items()
            for match in matches.get(key, [])
            if match.extent in ("whole", "core")
        }
        taken = {at for word in known for at in range(word.start, word.end)}
        for each in mentions:
            if each.tokens and not each.description and taken.isdisjoint(range(*each.tokens)):
                found.setdefault((each.tokens, each.table), 1)
        for (span, table), cost in found.items():
            mention = Mention(text=self.words(*span), table=table)
            link = link_mention(mention, self._dataset, self._question.pins)
            if link and table in self.lexicon.tables:
                self.links.append(link)
                name = Name(table, len(self.links) - 1)
                yield Word(*span, name, cost + (not self._is_marked(*span)))

    def _may_be_a_name(self, start: int, end: int) -> bool:
        """A name's key leaves out signs and small words, which must not vanish into it."""
        first, last = self.tokens[start], self.tokens[end - 1]
        if first.is_sign or last.is_sign or (first.is_number and end - start == 1):
            return False
        edges = (at for at in (start, end - 1) if self._senses(at, at + 1))
        is_bounded = all(
            self._is_marked(at, at + 1) or self.tokens[at].word == "the" for at in edges
        )
        # "Max" may be a name, and "A" is not.
        is_odd = end - start == 1 and len(first.word) > 2 and self._is_marked(start, end)
        return is_bounded and (is_odd or not self._is_general(start, end))

    def _texts(self, spans: list[tuple[int, int]]) -> Iterator[Word]:
        yield from (Word(*span, Text(text, True)) for span, text in self._quoted.items())
        for start, end in spans:
            is_odd = [
                at not in self._known or self._is_marked(at, at + 1) for at in range(start, end)
            ]
            is_one_word = " " not in self.words(start, end) and any(is_odd)
            is_bounded = not (self.tokens[start].is_sign or self.tokens[end - 1].is_sign)
            is_code = is_one_word or self.words(start, end).isdecimal()
            if (start, end) not in self._quoted and is_bounded and (all(is_odd) or is_code):
                yield Word(start, end, Text(self.words(start, end), False), 2 if all(is_odd) else 5)


def _blaming(runs: list[str]) -> UnreadError:
    """Only words with some content are worth a synonym in the pack."""
    telling = [run for run in runs if not all(t.word in _FUNCTION_WORDS for t in tokenize(run))]
    return UnreadError(*(Unknown(words=run) for run in telling)) if telling else _lost_at(runs[0])


def _lost_at(words: str) -> UnreadError:
    return UnreadError(reason=f'Its parts do not fit together around "{words}".')


def _priced(word: Word, words: list[Word]) -> Word:
    """Part of a longer phrase costs more. A period's own words, like "in", may be read apart."""
    longer = (
        other
        for other in words
        if other.start <= word.start and word.end <= other.end and other[:2] != word[:2]
    )
    telling = Plain | Noun | Column | Stored | Name | Flag | Amount
    is_broken = any(
        isinstance(other.meaning, telling)
        or (isinstance(other.meaning, Period) and isinstance(word.meaning, Period))
        for other in longer
    )
    return word._replace(cost=word.cost + _BROKEN) if is_broken else word


@dataclass(frozen=True, slots=True)
class Cursor:
    """A place in the question, and the cost of the reading that has led there."""

    lattice: Lattice
    at: int = 0
    cost: int = 0

    def take(self, sort: type[Meaning]) -> Iterator[tuple[Meaning, "Cursor"]]:
        for word in self.lattice.ahead(self.at, sort):
            assert isinstance(word.meaning, sort)
            yield word.meaning, Cursor(self.lattice, word.end, self.cost + word.cost)

    def senses(self, *senses: Plain) -> Iterator[tuple[Plain, "Cursor"]]:
        for sense in senses:
            for word in self.lattice.ahead(self.at, sense):
                yield sense, Cursor(self.lattice, word.end, self.cost + word.cost)

    def after(self, *senses: Plain) -> list["Cursor"]:
        return [cursor for _, cursor in self.senses(*senses)]

    def then(
        self, sense: Plain, read: Callable[["Cursor"], Iterator[tuple[Meaning, "Cursor"]]]
    ) -> Iterator[tuple[Meaning, "Cursor"]]:
        """What `read` finds after a word of this sense."""
        return (found for cursor in self.after(sense) for found in read(cursor))

    def maybe(self, *senses: Plain) -> list["Cursor"]:
        return [self, *self.after(*senses)]

    def past(self, *senses: Plain, most: int = 3) -> list["Cursor"]:
        """Here, and after each run of words that have these senses."""
        later = self.after(*senses) if most else []
        return [self, *(each for cursor in later for each in cursor.past(*senses, most=most - 1))]

    def paying(self, cost: int) -> "Cursor":
        return Cursor(self.lattice, self.at, self.cost + cost)

    def ends(self) -> list["Cursor"]:
        return [cursor for _, cursor in self.take(type(None))]
