"""Every phrase that a dataset's planner knows, and what each may mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, permutations

from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Catalog, Row, read_catalog
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import (
    Action,
    Aside,
    Cue,
    Denied,
    Disclosed,
    Flag,
    Head,
    Measured,
    Noun,
    Original,
    Party,
    Rows,
    Signed,
    SizeWord,
    Superlative,
    Term,
    Topic,
    Word,
)
from sqlchord.core.language.tokens import Token, commonness, plural, singular, spelling, tokenize
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Dimension, Event, Kind, Measure, Series, Subject

Entry = tuple[Iterable[str], Term]

# A text value that few rows hold is as likely a slip in the data as a place.
_FEWEST_USES = 3
# "Semiconductors" gives "semiconductor", but "News" does not give "new".
_TOO_COMMON_FOR_A_SINGULAR = 5.2
_LONGEST_PHRASE = 12
_AN_EVERYDAY_WORD = 4.5
_A_SMALL_WORD = 6.2


class Vocabulary:
    def __init__(self, dataset: Dataset) -> None:
        self._pack = dataset.pack
        self._catalog = dataset.derived(read_catalog)
        self._visible = dataset.schema.tables
        # Plurals and singulars come after the words that the pack lists outright.
        self._inflected: list[tuple[str, Term]] = []
        # By their words, with spaces between. A phrase's first meaning is tried first.
        self.phrases: dict[str, list[Term]] = defaultdict(list)
        # Codes and text values look like other words, so they are read only in context.
        self.codes: dict[str, list[Term]] = defaultdict(list)
        self.values: dict[str, list[Term]] = defaultdict(list)
        for sense in Sense:
            self._add([(sense.phrases, Word(sense))])
        semantics = self._pack.semantics
        for subject in semantics.subjects.values():
            self._add(self._subject_entries(subject), inflect=True)
        for event in semantics.events.values():
            self._add(_event_nouns(event), inflect=True)
            subject = semantics.subjects[end_of(event.own_role, self._pack.schema)]
            self._add([(k.heads, Head(subject, k)) for k in event.kinds.values()], inflect=True)
        for dimension in dimensions_of(self._pack):
            self._add([(dimension.words, Topic((dimension,)))], inflect=True)
            self._add([(dimension.cues, Cue((dimension,)))])
        self._nicknames: set[str] = set()
        self._add_rows()
        # The pack's own word for a value outweighs a code: "LA" is a city before it is a state.
        self.codes = {
            code: rows for code, rows in self.codes.items() if code not in self._nicknames
        }
        self.values = {key: rows for key, rows in self.values.items() if key not in self.codes}
        self._add(self._other_entries())
        for phrase, term in self._inflected:
            _merge(self.phrases[phrase], term)
        for subject in semantics.subjects.values():
            for series in subject.series.values():
                self._add(_undeclared_items(series, self._catalog, self._pack))
        self.unspaced = {key.replace(" ", ""): key for key in reversed(self.phrases)}

    def meanings(self, tokens: Sequence[Token]) -> list[Term]:
        """What the words mean, even if spaced otherwise: "mktcap", "health care"."""
        phrase, short = phrase_of(tokens), self._pack.semantics.abbreviations
        spelt_out = " ".join(short.get(word, word) for word in phrase.split())
        if found := self.phrases.get(phrase) or self.phrases.get(spelt_out):
            return found
        key = self.unspaced.get(spelling(tokens))
        # But "around" is not "a round", nor "us d" a currency.
        limit = _AN_EVERYDAY_WORD if len(tokens) == 1 else _A_SMALL_WORD
        is_itself = key is None or any(
            t.word.isalpha() and commonness(t.word) >= limit for t in tokens
        )
        return [] if is_itself or key is None else self.phrases[key]

    def _add(self, entries: Iterable[Entry], inflect: bool = False) -> None:
        for phrases, term in entries:
            for phrase in phrases:
                tokens = tokenize(phrase)
                if not 0 < len(tokens) <= _LONGEST_PHRASE:
                    continue
                key, last = phrase_of(tokens), tokens[-1].word
                is_plural = singular(last) != last
                _merge(self.phrases[key], replace(term, plural=is_plural))
                other = singular(last) if is_plural else plural(last)
                if inflect and last.isalpha() and len(min(last, other, key=len)) > 2:
                    self._add_inflected(key.removesuffix(last), other, term, not is_plural)

    def _add_inflected(self, stem: str, last: str, term: Term, is_plural: bool) -> None:
        # A measure's singular may be another: "dividends" are paid, "the dividend" is per share.
        has_singular = stem or (
            not isinstance(term, Measured) and commonness(last) < _TOO_COMMON_FOR_A_SINGULAR
        )
        if is_plural or has_singular:
            self._inflected.append((stem + last, replace(term, plural=is_plural)))

    def _subject_entries(self, subject: Subject) -> Iterator[Entry]:
        yield subject.words, Head(subject)
        for measure in subject.measures.values():
            yield [*measure.words, *self._item_names(measure, subject)], Measured(measure)
            yield measure.positive, Signed(measure, positive=True)
            yield measure.negative, Signed(measure, positive=False)
            yield measure.most, Superlative(measure, descending=True)
            yield measure.least, Superlative(measure, descending=False)

    def _item_names(self, measure: Measure, subject: Subject) -> list[str]:
        """Taken from the pack, so that a role that may not read the items is told so."""
        if not (measure.item and measure.series):
            return []
        reference = self._pack.references.references[
            item_table(subject.series[measure.series], self._pack)
        ]
        return [measure.item, *reference.synonyms.get(measure.item, [])]

    def _add_rows(self) -> None:
        currencies, events = self._pack.semantics.currencies, self._pack.semantics.events.values()
        for dimension in sorted(dimensions_of(self._pack), key=lambda dimension: dimension.cued):
            table = end_of(dimension, self._pack.schema)
            if dimension.column:
                self._add_values(f"{table}.{dimension.column}")
            elif not any(event.tells_kind(dimension) for event in events):
                self._add_table(table, dimension.rows)
        if currencies:
            self._add_table(currencies.table, [])
            coded = [row for row in self._catalog.rows.get(currencies.table, []) if row.codes]
            # Dealers write a pair as one word: USDCAD.
            self._add(
                ([a.codes[0] + b.codes[0]], Rows((a, b), Sense.SLASH))
                for a, b in permutations(coded, 2)
            )

    def _add_table(self, table: str, only: list[str]) -> None:
        rows = [row for row in self._catalog.rows.get(table, []) if not only or row.label in only]
        reference = self._pack.references.references[table]
        if table not in self._visible:
            words = [*reference.synonyms.values(), *(named.names for named in reference.sets)]
            self._add([([*reference.synonyms, *chain(*words)], Denied(table))], inflect=True)
        for named in reference.sets:
            members = (self._catalog.labelled(table, label) for label in named.rows)
            if found := tuple(filter(None, members)):
                self._add([(named.names, Rows(found))], inflect=True)
        self._add([(names, Rows((row,))) for row, names in _telling_names(rows)], inflect=True)
        for row in rows:
            for code in row.codes:
                _merge(self.codes[spelling(tokenize(code))], Rows((row,)))

    def _add_values(self, column: str) -> None:
        if column not in self._catalog.values:
            return
        spellings = defaultdict(list)
        for value in self._catalog.values[column]:
            spellings[spelling(tokenize(value.label))].append(value)
        values = self._pack.references.values[column]
        for label, synonyms in values.synonyms.items():
            keys = [spelling(tokenize(words)) for words in (label, *synonyms)]
            alike = [row for key in keys for row in spellings[key]]
            spellings.update((key, alike) for key in keys)
            self._nicknames.update(keys[1:])
        for words in values.ignore:
            spellings.pop(spelling(tokenize(words)), None)
        for key, alike in spellings.items():
            if key and sum(value.uses for value in alike) >= _FEWEST_USES:
                _merge(self.values[key], Rows(tuple(alike)))

    def _other_entries(self) -> Iterator[Entry]:
        semantics = self._pack.semantics
        yield semantics.currencies.original if semantics.currencies else [], Original()
        for event in semantics.events.values():
            yield from _event_words(event)
        for owner in semantics.owners:
            yield from ((c.words, Flag(c)) for c in owner.conditions.values())
        for subject in semantics.subjects.values():
            for measure in subject.measures.values():
                yield [*measure.verbs, *measure.rises, *measure.falls], Aside()


def phrase_of(tokens: Sequence[Token]) -> str:
    return " ".join(token.word for token in tokens).replace(" 's", "s")


def dimensions_of(pack: Pack) -> list[Dimension]:
    return [dimension for owner in pack.semantics.owners for dimension in owner.dimensions.values()]


def item_table(series: Series, pack: Pack) -> str:
    key = series.items and pack.schema.foreign_key(*series.items.item.rsplit(".", 1))
    return key.target if key else ""


def _telling_names(rows: list[Row]) -> Iterator[tuple[Row, list[str]]]:
    """Each row's names, without those that another row has as good a claim to."""
    claims: dict[str, list[tuple[int, Row]]] = defaultdict(list)
    for row in rows:
        for name in _names(row):
            claims[name.casefold()].append((row.preferred + (name == row.label), row))
    for row in rows:
        yield (
            row,
            [name for name in _names(row) if _best_claimants(claims[name.casefold()]) == {row}],
        )


def _best_claimants(claims: list[tuple[int, Row]]) -> set[Row]:
    best = max(strength for strength, _ in claims)
    return {row for strength, row in claims if strength == best}


def _names(row: Row) -> list[str]:
    return [row.label, row.label.replace(",", ""), *row.names]


def _undeclared_items(series: Series, catalog: Catalog, pack: Pack) -> Iterator[Entry]:
    """Line items that no measure declares can still be looked up by their own names."""
    for row, names in _telling_names(catalog.rows.get(item_table(series, pack), [])):
        name = re.sub(r"\W+", "_", row.label.lower()).strip("_")[:48]
        measure = Measure(
            name=name, table=series.table, unit=None, series=series.name, item=row.label
        )
        yield names, Measured(measure)


def _event_nouns(event: Event) -> Iterator[Entry]:
    yield event.words, Noun(event)
    if event.size:
        yield event.size.words, SizeWord(event)
        yield event.size.sums, Noun(event, sums=True)
    for kind in event.kinds.values():
        yield kind.words, Noun(event, kind)
        yield kind.sums, Noun(event, kind, sums=True)
        yield kind.party_words, Noun(event, kind, by_party=True)
        yield kind.size_words, SizeWord(event, kind)
        for role in roles_of(kind, event):
            yield (
                [*event.roles[role].words, *kind.role_words.get(role, [])],
                Party(event, ((kind, event.roles[role]),)),
            )


def roles_of(kind: Kind, event: Event) -> list[str]:
    return [event.own_role.name, *([kind.party] if kind.party else [])]


def _event_words(event: Event) -> Iterator[Entry]:
    yield event.fillers, Aside()
    yield event.most, Superlative(Noun(event), descending=True)
    for kind in event.kinds.values():
        yield kind.most, Superlative(Noun(event, kind), descending=True)
        yield kind.richest, Superlative(Noun(event, kind, sums=True), descending=True)
        yield from ((verb.words, Action(event, ((kind, verb),))) for verb in kind.verbs)
    if size := event.size:
        yield size.most, Superlative(SizeWord(event), descending=True)
        yield size.least, Superlative(SizeWord(event), descending=False)
        yield size.known, Disclosed(event, known=True)
        yield size.unknown, Disclosed(event, known=False)


def _merge(meanings: list[Term], new: Term) -> None:
    """Add a meaning. One of a sort that the phrase already has joins that one, or gives way."""
    for at, old in enumerate(meanings):
        match old, new:
            case (Topic() as a, Topic() as b) | (Cue() as a, Cue() as b):
                meanings[at] = replace(
                    a, dimensions=tuple(dict.fromkeys(a.dimensions + b.dimensions))
                )
            case Action() as verb, Action():
                meanings[at] = replace(verb, senses=verb.senses + new.senses)
            case Party() as party, Party():
                meanings[at] = replace(
                    party, senses=tuple(dict.fromkeys(party.senses + new.senses))
                )
            case Rows(), Rows() if old.rows[0].table != new.rows[0].table:
                continue
            case _ if type(old) is not type(new):
                continue
        return
    meanings.append(new)
