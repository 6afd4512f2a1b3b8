"""Cutting a reference table down to the rows that a question may mean."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from sqlchord.core.answers import Key
from sqlchord.core.artifacts import Candidate
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Row, read_catalog
from sqlchord.core.language.spans import NamedRow
from sqlchord.core.vectors.search import Corpus
from sqlchord.core.vectors.terms import terms

MAX_CANDIDATES = 100
MIN_CANDIDATES = 50
# Beyond this, the first question would wait minutes for the rows to be embedded.
MAX_EMBEDDED_ROWS = 5_000

_NOTE_WEIGHT = 0.5
_NOTE_CHARACTERS = 120
_NEAREST = 300
_TYPO_SIMILARITY = 80
# The k of reciprocal rank fusion.
_RANK_DAMPING = 30

Scores = NDArray[np.float64]


class Funnel:
    """The curated rows of one reference table, or the values of one text column."""

    def __init__(self, name: str, rows: Sequence[Row], dataset: Dataset) -> None:
        self.name = name
        self.rows = rows
        self.table, self.column = rows[0].table, rows[0].column
        references = dataset.pack.references
        reference = references.references.get(name)
        self.holds_values = reference is None
        self.description = (reference or references.values[name]).description
        self.candidates = [
            Candidate(table=row.table, column=row.column, id=row.id, label=row.label)
            for row in rows
        ]
        self._places = {str(row.id): at for at, row in enumerate(rows)}
        catalog = dataset.derived(read_catalog)
        labels = reference.defaults if reference else []
        defaults = filter(None, (catalog.labelled(name, label) for label in labels))
        self.defaults = [self._places[str(row.id)] for row in defaults]
        self.preferred = [at for at, row in enumerate(rows) if row.preferred]
        # Stored values are names such as cities, which are matched by spelling, not meaning.
        embedded = not self.holds_values and MAX_CANDIDATES < len(rows) <= MAX_EMBEDDED_ROWS
        self._corpus = Corpus(dataset, [_meaning(row) for row in rows]) if embedded else None

    def place_of(self, key: Key) -> int | None:
        """The position of the row with this key, or with this value in any letter case."""
        return self._places.get(str(key), self._folded_places.get(str(key).casefold()))

    def places_of(self, rows: Iterable[Candidate | NamedRow]) -> list[int]:
        """The positions of those of `rows` that are this funnel's."""
        keys = (str(r.id) for r in rows if (r.table, r.column) == (self.table, self.column))
        return [self._places[key] for key in keys if key in self._places]

    def shortlist(self, text: str, named: Sequence[int] = (), *, embed: bool = True) -> list[int]:
        """Positions, best first: the `named` rows, then those nearest to `text`."""
        size = len(self.rows)
        # A named row brings its kin: "buybacks" leads to the other rows about repurchases.
        words = self._words.scores(terms(text), [self.rows[at].label for at in named])
        fused = _by_rank(_best_first(words), size)
        if self._corpus and embed:
            fused += _by_rank([at for at, _ in self._corpus.nearest(text, _NEAREST)], size)
        ranked = _best_first(fused)
        if size <= MAX_CANDIDATES:
            return list(dict.fromkeys([*named, *ranked, *self.preferred, *range(size)]))
        limit = min(max(size // 4, MIN_CANDIDATES), MAX_CANDIDATES)
        # A pack may prefer more rows than fit, so those that match go first.
        always = sorted(self.preferred, key=lambda at: -fused[at])[: limit // 2]
        kept = set(_first(chain(named, self.defaults, always, ranked), max(limit, len(named))))
        order = dict.fromkeys([*named, *ranked, *self.defaults, *always])
        return [at for at in order if at in kept][:MAX_CANDIDATES]

    @cached_property
    def _folded_places(self) -> dict[str, int]:
        return {key.casefold(): at for key, at in self._places.items()}

    @cached_property
    def _words(self) -> "_WordIndex":
        return _WordIndex(self.rows)


def read_funnels(dataset: Dataset) -> dict[str, Funnel]:
    """By table, or by `table.column` for a text column. Use it through `dataset.derived`."""
    catalog = dataset.derived(read_catalog)
    return {
        name: Funnel(name, rows, dataset) for name, rows in (catalog.rows | catalog.values).items()
    }


class _WordIndex:
    """BM25 over the rows' names and notes, forgiving of typos."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._size = len(rows)
        weights: dict[str, dict[int, float]] = defaultdict(dict)
        labels = [terms(row.label) for row in rows]
        usual = max(sum(map(len, labels)) / len(rows), 1)
        for at, (row, label) in enumerate(zip(rows, labels, strict=True)):
            brevity = 1 / (0.6 + 0.4 * len(label) / usual)
            found = dict.fromkeys(terms(row.notes), _NOTE_WEIGHT)
            found |= dict.fromkeys(chain(label, *map(terms, row.names)), max(brevity, _NOTE_WEIGHT))
            for term, weight in found.items():
                weights[term][at] = weight
        self._postings = {
            term: (np.fromiter(by_row, int), self._rarity(by_row) * np.array([*by_row.values()]))
            for term, by_row in weights.items()
        }
        self._vocabulary = sorted(self._postings)

    def scores(self, asked: Iterable[str], related: Iterable[str]) -> Scores:
        trust = dict.fromkeys(chain.from_iterable(map(terms, related)), 0.5)
        for term in asked:
            for known, likeness in self._spellings(term):
                trust[known] = max(trust.get(known, 0), likeness)
        scores = np.zeros(self._size)
        # In order, because the last digits of a sum of floats depend on it.
        for term in sorted(trust.keys() & self._postings.keys()):
            places, weights = self._postings[term]
            scores[places] += trust[term] * weights
        return scores

    def _spellings(self, term: str) -> list[tuple[str, float]]:
        if term in self._postings or len(term) < 4 or term.isdigit():
            return [(term, 1)]
        near = process.extract(
            term, self._vocabulary, scorer=fuzz.ratio, score_cutoff=_TYPO_SIMILARITY, limit=3
        )
        return [(known, (score / 100) ** 2) for known, score, _ in near]

    def _rarity(self, rows_with_term: dict[int, float]) -> float:
        return math.log(1 + self._size / len(rows_with_term))


def _meaning(row: Row) -> str:
    """The text that is embedded. Most of a long note is detail, and costs time to embed."""
    note = re.split(r"(?<=\.) ", row.notes)[0][:_NOTE_CHARACTERS]
    return f"{row.label}. {note}" if note else row.label


def _best_first(scores: Scores) -> list[int]:
    places = np.flatnonzero(scores)
    best: list[int] = places[np.argsort(-scores[places], kind="stable")].tolist()
    return best


def _by_rank(places: list[int], size: int) -> Scores:
    scores = np.zeros(size)
    scores[places] = 1 / (_RANK_DAMPING + np.arange(len(places)))
    return scores


def _first(places: Iterable[int], count: int) -> list[int]:
    return list(dict.fromkeys(places))[:count]
