"""Text as the terms that a search compares."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Chinese and Japanese have no spaces, so each character stands alone.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_FUNCTION_WORDS = """
    a an and are as at be by did do does for from had has have how in is it its many much of on or
    s that the their there to was were what when where which who with
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())


def terms(text: str) -> list[str]:
    """Word stems, without case, accents and function words."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", _CAMEL_HUMP.sub(" ", text))).casefold()
    return [_stem(word) for word in _WORD.findall(plain) if word not in _IGNORED]


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
