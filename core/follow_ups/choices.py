"""The reply to a clarification: a choice by its key, its place, its label or a trait."""

import re
from collections.abc import Sequence
from typing import TypeVar

from sqlchord.core.answers import Choice
from sqlchord.core.language.tokens import singular, tokenize

Option = TypeVar("Option")

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_PADDING = frozenset(
    "the a an one i mean meant want please that this it is 's its in of from based located at with "
    "option number no choice id key pin # - , : ( ) ! ? ok okay use take pick choose".split()
)
_AGREEMENT = frozenset("yes yeah yep correct right exactly sure".split())


def chosen(reply: str, choices: Sequence[Choice]) -> list[Choice]:
    """The choices that fit. There are none if the reply is not about them."""
    words = _telling(reply)
    exact = [choice for choice in choices if words and _telling(choice.label) == words]
    by_key = [choice for choice in choices if words and _telling(str(choice.id)) == words]
    says_key = by_key and re.search(r"\b(?:id|key|pin)\b", reply, re.IGNORECASE)
    says_place = re.search(r"\b(?:option|number|choice)\b|#", reply, re.IGNORECASE)
    by_place = [] if says_key else at_place(reply, choices)
    if found := exact or (says_place and by_place) or [*by_key, *by_place]:
        return list(dict.fromkeys(found))
    wanted = set(map(singular, words)) - _AGREEMENT
    return [choice for choice in choices if wanted and wanted <= _known_of(choice)]


def at_place(reply: str, options: Sequence[Option]) -> list[Option]:
    """The option that "the second", "2" or "the last" names, or the only one after a "yes"."""
    words = _telling(reply)
    if len(options) == 1 and words and _AGREEMENT.issuperset(words):
        return [options[0]]
    match [word for word in words if word not in _AGREEMENT]:
        case [word] if word in _ORDINALS:
            place = _ORDINALS.index(word) + 1
        case ["former"]:
            place = 1
        case ["last" | "latter"]:
            place = len(options)
        case [digits] | [digits, "st" | "nd" | "rd" | "th"] if re.fullmatch("[0-9]{1,2}", digits):
            place = int(digits)
        case _:
            return []
    return [options[place - 1]] if 1 <= place <= len(options) else []


def _telling(text: str) -> list[str]:
    return [token.word for token in tokenize(text) if token.word not in _PADDING]


def _known_of(choice: Choice) -> set[str]:
    said = f"{choice.label} {choice.description} {choice.mention} {choice.table}"
    return set(map(singular, _telling(said)))
