"""Finding each number in English prose, however it is rounded, scaled or spelt."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen".split()
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {w: 20 + 10 * n for n, w in enumerate(_TENS)}
_LARGE = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_POWERS = _LARGE | {"k": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "mln": 6, "b": 9, "bn": 9}
_POWERS |= {"bil": 9, "bln": 9, "t": 12, "tn": 12, "trn": 12}
_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}
_MONEY_WORDS = {"dollar": "USD", "euro": "EUR", "pound": "GBP", "sterling": "GBP", "yen": "JPY"}
_MONEY_WORDS |= {"franc": "CHF", "yuan": "CNY", "renminbi": "CNY", "rupee": "INR"}
# Several currencies have each of these names, so none of them is ever borne out.
_MONEY_WORDS |= {
    word: word
    for word in "peso krona kronor krone kroner lira rand reai rouble ruble shekel dirham".split()
}
_MONEY_WORDS |= {code.lower(): code for code in "USD EUR GBP JPY CHF CNY CAD AUD INR".split()}
_OTHER_DOLLARS = r"(?:Canadian|Australian|Zealand|Singapore|Hong\sKong|Taiwan\w*)\s"
_CURRENCY = rf"(?:US\s|{_OTHER_DOLLARS})?(?:{'|'.join(_MONEY_WORDS)})s?\b"

_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_POWER = rf"(?:{'|'.join(_POWERS)})\b"
_NUMBER = re.compile(
    rf"""
    (?P<minus>(?<![\w%)])[-\u2212\u2013]|\b(?:minus|negative)\s)?
    (?P<sign>[A-Z]{{0,2}}[$€£¥\u20a0-\u20bf]\s?|\b(?-i:[A-Z]{{3}})\s?)?
    (?P<late_minus>(?<=[^\w\s%)])[-\u2212]|(?<=\s)[-\u2212])?
    (?:
        (?P<digits>[0-9]+(?:,[0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+)
      | \b(?P<words>
          (?:{_WORD}|an?(?=\s(?:{"|".join(_LARGE)})\b))
          (?:[\s-](?:(?:{"|".join(_LARGE)})(?:\sand)?\s|point\s)?{_WORD})*
        )
    )
    (?P<powers>(?:[\s-]?{_POWER})*)
    (?P<unit>
        \s?%|\s(?:percentage\s)?points?\b|\sper\s?cent\b|\spct\b|x\b|\stimes\b
      | \s{_CURRENCY}|\swon\b|\s?[$€£¥](?!\s?[0-9])|\s(?-i:[A-Z]{{3}})\b
    )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Words that state an amount which cannot be looked for in the rows.
_VAGUE = re.compile(
    r"""\b(?:
        hal(?:f|ves|v\w+)|twice|thrice|(?:doubl|tripl|trebl|quadrupl|quintupl)\w+|\w+fold|dozens?
      | (?:hundred|thousand|million|billion|trillion|quadrillion|lakh|crore)s?|tens|cents?|bps
      | basis\spoints?|decades?|orders?\sof\smagnitude
      | (?:third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)s?
      | a\squarter
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Stated(NamedTuple):
    """A number as the prose has it. `value` is in whole units, and never negative."""

    text: str
    start: int
    value: Decimal
    # What its last digit is worth.
    step: Decimal
    is_negative: bool
    unit: Literal["percent", "points", "times"] | None
    # An ISO code, or whatever else stood where one would.
    currency: str | None
    is_scaled: bool


def numbers_in(prose: str) -> Iterator[Stated]:
    for match in _NUMBER.finditer(prose):
        digits = match["digits"]
        value = Decimal(digits.replace(",", "")) if digits else _spelt(match["words"])
        power = sum(_POWERS[word] for word in re.findall("[a-z]+", match["powers"].lower()))
        sign, unit = (match["sign"] or "").strip(), (match["unit"] or "").strip()
        yield Stated(
            text=match[0].strip(),
            start=match.start(),
            value=value.scaleb(power),
            step=Decimal(1).scaleb(int(value.as_tuple().exponent) + power),
            is_negative=bool(match["minus"] or match["late_minus"]),
            unit=_unit(unit.lower()),
            currency=_SIGNS.get(sign, sign) or (None if _unit(unit.lower()) else _code(unit)),
            is_scaled=power > 0,
        )


def currencies_in(prose: str, whole: bool = False) -> Iterator[tuple[str, str | None]]:
    """Each currency that is named in words, with its code. `whole`: only if that is all of it."""
    pattern = rf"^{_CURRENCY}$" if whole else rf"\b{_CURRENCY}"
    return ((words, _code(words)) for words in re.findall(pattern, prose, re.IGNORECASE))


def unreadable_in(prose: str) -> Iterator[str]:
    """Amounts that `numbers_in` cannot give a value: "doubled", "a third", ½, other scripts."""
    yield from re.findall(r"\b(?:one[\s-]quarter|three[\s-]quarters\sof)\b", prose)
    rest = _NUMBER.sub(" ", prose)
    yield from (match[0] for match in _VAGUE.finditer(rest))
    yield from filter(str.isnumeric, rest)


def _code(words: str) -> str | None:
    named = words.lower().removeprefix("us ").removesuffix("s")
    return _SIGNS.get(words) or _MONEY_WORDS.get(named) or {"won": "KRW"}.get(named, words or None)


def _spelt(text: str) -> Decimal:
    whole, _, fraction = text.lower().partition(" point ")
    total = part = 0
    for word in re.findall("[a-z]+", whole):
        if word == "hundred":
            part *= 100
        elif word in _LARGE:
            total, part = total + part * 10 ** _LARGE[word], 0
        else:
            part += _WORDS.get(word, word in ("a", "an"))
    decimals = "".join(str(_WORDS.get(word, "")) for word in re.findall("[a-z]+", fraction))
    return Decimal(f"{total + part}.{decimals}")


def _unit(words: str) -> Literal["percent", "points", "times"] | None:
    if "point" in words:
        return "points"
    if words in ("%", "percent", "per cent", "pct"):
        return "percent"
    return "times" if words in ("x", "times") else None
