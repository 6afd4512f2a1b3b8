"""Words, numbers and signs."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from wordfreq import zipf_frequency

_TOKEN = re.compile(
    r"""
      \d{4}([-./\u2010-\u2015])\d\d?\1\d\d?(?!\d)          # a date, year first
    | \d\d?([-./\u2010-\u2015])\d\d?\2\d{4}(?!\d) | \d\d?/\d\d?/\d\d(?!\d)
    | \d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)? | (?<![\w.])\.\d+
    | ['\u2019][sS]\b                                    # a possessive
    | [^\W\d_]+(?:(?:&|['\u2019](?![sS]\b))[^\W\d_]+)*   # a word, such as R&D or didn't
    | [<>]= | \S
    """,
    re.VERBOSE,
)
# After a digit, it is a mark of feet or of thousands.
_ELISION = re.compile(r"(?<!\d)['\u2018\u2019]$")
_WORD_LIST = threading.Lock()
_DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2212"
_UNSPOKEN = set(".'\"`\u2018\u2019\u201c\u201d")
_SPELLINGS = {"&": "and", "\u2019s": "'s", "\u2265": ">=", "\u2264": "<="}

# On the Zipf scale, where 3 is once in a million words and 6 is once in a thousand.
ORDINARY = 3.5
_UNCHANGING = ("species", "series")


@dataclass(frozen=True)
class Token:
    # In lower case and without accents.
    word: str
    text: str
    start: int
    end: int
    # What joins it to the token before: a space, a hyphen, or nothing.
    joint: str
    # As in '99.
    follows_apostrophe: bool = False

    @property
    def is_number(self) -> bool:
        return self.word.replace(",", "").replace(".", "", 1).isdecimal()

    @property
    def is_sign(self) -> bool:
        return not self.word[-1].isalnum() or self.word == "'s"


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        piece, start, end = match.group(), match.start(), match.end()
        if piece in _UNSPOKEN or _is_hyphen(text, start) or not _plain(piece):
            continue
        gap = text[tokens[-1].end : start] if tokens else " "
        joint = "-" if gap and gap in _DASHES else "" if gap in ("", ".") else " "
        is_elided = bool(_ELISION.search(text, max(start - 2, 0), start))
        tokens.append(Token(_plain(piece), piece, start, end, joint, is_elided))
    return tokens


def _is_hyphen(text: str, at: int) -> bool:
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    return text[at] in _DASHES and before.isalnum() and after.isalnum()


def _plain(piece: str) -> str:
    word = _SPELLINGS.get(piece.casefold(), piece.casefold())
    if word in _DASHES:
        return "-"
    if word != "'s":
        word = word.replace("'", "").replace("\u2019", "")
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))


def spelling(tokens: Sequence[Token]) -> str:
    """The letters alone, so that "e-commerce", "E Commerce" and "ecommerce" are one phrase."""
    return "".join("s" if token.word == "'s" else token.word for token in tokens)


def splits_word(tokens: Sequence[Token], at: int) -> bool:
    """Whether a cut before `tokens[at]` falls inside something typed as one word, like "3par"."""
    if not 0 < at < len(tokens):
        return False
    return tokens[at].joint == "" and not tokens[at].is_sign and not tokens[at - 1].is_sign


@lru_cache(maxsize=65_536)
def commonness(word: str) -> float:
    """How common a word is in English: 0 for none, about 7 for "the"."""
    # Or each of a cold worker's threads would load the word list for itself.
    with _WORD_LIST:
        return float(zipf_frequency(word, "en"))


def plural(word: str) -> str:
    if word.endswith(_UNCHANGING):
        return word
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("ss", "us", "x", "ch", "sh")) else "s")


def singular(word: str) -> str:
    if word.endswith(_UNCHANGING):
        return word
    if word.endswith("ies"):
        # But "movies" and "cookies".
        return max(word[:-3] + "y", word[:-1], key=commonness)
    if word.endswith(("sses", "uses", "xes", "ches", "shes")):
        return word[:-1] if word == "uses" else max(word[:-2], word[:-1], key=commonness)
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "sis")) else word
