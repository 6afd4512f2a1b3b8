"""Numbers as analysts type them: 50B, $1.5bn, 25%, three."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from sqlchord.core.language.tokens import Token

_NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()
    )
} | {"fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50}
_POWERS = {
    word: power
    for power, words in {
        3: "k thousand",
        6: "m mm mn mil mln million millions",
        9: "b bn bil bln billion billions",
        12: "t tn trn trillion trillions",
    }.items()
    for word in words.split()
}
_UNITS: dict[str, Literal["dollars", "percent", "times"]] = {
    "dollar": "dollars",
    "dollars": "dollars",
    "usd": "dollars",
    "%": "percent",
    "percent": "percent",
    "pct": "percent",
    "x": "times",
}
MAX_DIGITS = 24


@dataclass(frozen=True)
class Amount:
    value: Decimal
    # "large" has a magnitude but no unit, like 50B.
    unit: Literal["dollars", "percent", "times", "large", "plain"] = "plain"
    # What its word for a magnitude multiplied it by.
    magnitude: int = field(default=1, compare=False)

    @property
    def count(self) -> int | None:
        """The amount as a number of things, if it can be one."""
        is_whole = self.unit == "plain" and self.value >= 0 and self.value == int(self.value)
        return int(self.value) if is_whole else None


def number_of(token: Token) -> Decimal | None:
    if token.is_number and len(token.word) <= MAX_DIGITS:
        return Decimal(token.word.replace(",", ""))
    return Decimal(_NUMBER_WORDS[token.word]) if token.word in _NUMBER_WORDS else None


def read_amount(tokens: Sequence[Token], start: int) -> tuple[Amount, int] | None:
    """The amount that begins at `start`, and where it ends."""

    def word(at: int) -> str:
        return tokens[at].word if at < len(tokens) else ""

    # A dash is a minus sign only when it touches the number and nothing before it.
    is_negative = word(start) == "-" and tokens[start].joint == " " and word(start + 1) != ""
    if is_negative and tokens[start + 1].joint:
        return None
    at = start + is_negative
    has_dollar_sign = word(at) == "$"
    # A$ and C$ are other dollars.
    if has_dollar_sign and at > 0 and tokens[at].joint == "" and _is_country(word(at - 1)):
        return None
    at += has_dollar_sign
    is_half = (word(at), word(at + 1)) == ("half", "a")
    at += is_half
    if word(at) == "a" and word(at + 1) in ("million", "billion", "trillion"):
        value: Decimal | None = Decimal("0.5") if is_half else Decimal(1)
    else:
        value = number_of(tokens[at]) if word(at) else None
    if value is None:
        return None
    at += 1
    power = _POWERS.get(word(at), 0)
    at += bool(power)
    named_unit = _UNITS.get(word(at))
    at += bool(named_unit)
    unit = named_unit or ("dollars" if has_dollar_sign else "large" if power else "plain")
    return Amount(value * 10**power * (-1 if is_negative else 1), unit, 10**power), at


def _is_country(word: str) -> bool:
    return word.isalpha() and len(word) <= 2 and word != "us"
