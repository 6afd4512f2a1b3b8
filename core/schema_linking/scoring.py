"""How well each table's words fit a question's: BM25, with names counting for more than prose."""

import math
import re
import threading
from collections import Counter, defaultdict
from functools import lru_cache

import snowballstemmer

from sqlchord.core.packs.schema import Schema, Table

# Runs of letters, cut at changes of case; numbers; and single characters of unspaced scripts.
_WORD = re.compile(r"[\u3040-\u9fff]|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_\u3040-\u9fff]+|\d+")
_FILLER = re.compile(
    "an?|and|are|as|at|be|by|did|do|does|each|for|from|has|have|how|in|is|its?|many|much|of|on|or|s"
    "|that|the|their|this|to|was|were|what|when|where|which|who|with"
)

_NAME, _DESCRIPTION, _COLUMN, _COLUMN_DESCRIPTION = 6.0, 2.0, 1.0, 0.4
# BM25's k1 and b.
_SATURATION, _LENGTH_PENALTY = 2.0, 0.5

_stemmer = snowballstemmer.stemmer("english")
_stemming = threading.Lock()


class WordIndex:
    def __init__(self, schema: Schema) -> None:
        counts = {name: _weighted_words(table) for name, table in schema.tables.items()}
        lengths = {name: sum(words.values()) for name, words in counts.items()}
        usual_length = sum(lengths.values()) / max(len(lengths), 1) or 1
        tables_with = Counter(word for words in counts.values() for word in words)

        self._weights: dict[str, dict[str, float]] = defaultdict(dict)
        for name, words in counts.items():
            damping = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths[name] / usual_length
            for word, count in words.items():
                rarity = math.log(1 + len(counts) / tables_with[word])
                self._weights[word][name] = rarity * count / (count + _SATURATION * damping)

    def scores(self, question: str) -> dict[str, float]:
        """From 0 to 1 for the best table; a table that shares no word is left out."""
        totals: dict[str, float] = defaultdict(float)
        for word in dict.fromkeys(_stems(question)):
            for name, weight in self._weights.get(word, {}).items():
                totals[name] += weight
        best = max(totals.values(), default=1)
        return {name: total / best for name, total in totals.items()}


def _weighted_words(table: Table) -> dict[str, float]:
    schema, _, name = table.name.rpartition(".")
    texts = [
        (name, _NAME),
        (schema, _COLUMN),
        (table.description, _DESCRIPTION),
        *((column.name, _COLUMN) for column in table.columns.values()),
        *((column.description, _COLUMN_DESCRIPTION) for column in table.columns.values()),
    ]
    words: dict[str, float] = defaultdict(float)
    for text, weight in texts:
        for word in dict.fromkeys(_stems(text)):
            words[word] += weight
    return words


def _stems(text: str) -> list[str]:
    """Each word, and each compound name whole: a question that spells one out means it."""
    words = [word.lower() for word in _WORD.findall(text)]
    compounds = [name for name in re.findall(r"\w+", text.lower()) if name not in words]
    return [_stem(word) for word in words if not _FILLER.fullmatch(word)] + compounds


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer keeps its place in the word on itself.
    with _stemming:
        return str(_stemmer.stemWord(word))
