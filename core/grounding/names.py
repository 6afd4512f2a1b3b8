"""How names are written, and the forms in which people shorten them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlchord.core.language.tokens import Token, splits_word, tokenize

# Legal forms that people use for one another. Any other form marks another company.
_COMMON_FORMS = frozenset(
    "inc incorporated corp corporation co company cos companies ltd limited llc lp llp plc".split()
)
_LEGAL_FORMS = _COMMON_FORMS | frozenset(
    "sa ag nv se ab asa oyj spa gmbh kgaa bv pte pty sab cv na fsb ssb adr ads".split()
)
# Words that say how a business is organised, not which one it is.
STRUCTURAL = frozenset("holding holdings hldgs group grp international intl com worldwide".split())
_ABBREVIATIONS = {
    "banco": "bank",
    "bros": "brothers",
    "intl": "international",
    "hldgs": "holdings",
    "grp": "group",
    "mfg": "manufacturing",
    "natl": "national",
    "saint": "st",
}
# Registries append a place or a note to a name, as in "ACME CORP /DE/" or "Acme (formerly Ace)".
_REGISTRY_NOTE = re.compile(r"\s*(?:[/\\]\s?[A-Za-z]{2,3}\s?[/\\]?|[/\\]|\s\(.*\))\s*$")


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    # Its legal form, such as ("co", "ltd").
    form: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """The same for every spacing and punctuation of the name."""
        return "".join(self.words)

    def allows_form(self, form: Sequence[str]) -> bool:
        """Whether someone who means this name might give it the legal form `form`."""
        return set(form) <= _COMMON_FORMS | set(self.form) or not self.form


def read_name(text: str) -> Name:
    return name_of(tokenize(_REGISTRY_NOTE.sub("", text) or text))


def name_of(tokens: Sequence[Token]) -> Name:
    words = [word for word in words_of(tokens) if word != "and"]
    if len(words) > 1 and words[0] == "the":
        words = words[1:]
    core = len(words)
    while core > 1 and words[core - 1] in _LEGAL_FORMS:
        core -= 1
    return Name(tuple(words[:core]), tuple(words[core:]))


def words_of(tokens: Sequence[Token]) -> list[str]:
    """Whole words: "S.A." and "McDonald's" are one each."""
    words: list[str] = []
    for at, token in enumerate(tokens):
        if words and token.word == "'s":
            words[-1] += "s"
        elif words and splits_word(tokens, at) and token.word != "com":
            words[-1] += token.word
        elif not token.is_sign:
            words.append(token.word)
    return [_ABBREVIATIONS.get(word, word) for word in words]


def acronyms(name: Name) -> set[str]:
    """Its initials, without the legal form and with it."""
    forms = (name.words, name.words + name.form[:1])
    initials = {"".join(word[0] for word in words if word != "of") for words in forms}
    return {letters for letters in initials if len(letters) >= 3 and letters.isalpha()}


def misspellings(key: str) -> set[str]:
    """Every key one slip away that keeps the first letter, which people seldom get wrong."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    cuts = [(key[:at], key[at:]) for at in range(1, len(key) + 1)]
    slips = {head + tail[1:] for head, tail in cuts}
    slips |= {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1}
    slips |= {
        head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)
    }
    return slips - {key}
