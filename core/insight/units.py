"""Figures as an analyst writes them: $4.21 billion, 23.1%, JPY 170."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from sqlchord.core.answers import Cell
from sqlchord.core.artifacts import Output
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import read_catalog
from sqlchord.core.text import short

Number = int | float

MAGNITUDES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 10**3: "thousand"}
SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
_ISO_CODE = re.compile("[A-Z]{3}")
# A decimal that a float would not hold comes as text. Shorter text, such as "1.10", is a label.
_LONG_DECIMAL = re.compile(r"-?(?=[0-9.]{17})(0|[1-9][0-9]{0,300})\.[0-9]+")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


def number_in(cell: Cell) -> Number | None:
    if isinstance(cell, str):
        return float(cell) if _LONG_DECIMAL.fullmatch(cell) else None
    return None if isinstance(cell, bool) else cell


def currency_codes(dataset: Dataset) -> dict[str, str]:
    """The ISO code of each currency that has one, by its label."""
    currencies = dataset.pack.semantics.currencies
    rows = dataset.derived(read_catalog).rows.get(currencies.table, []) if currencies else []
    return {row.label: code for row in rows for code in row.codes[:1] if _ISO_CODE.fullmatch(code)}


def whole_units(number: Number, output: Output) -> Decimal:
    return _EXACT.multiply(Decimal(repr(number)), output.scale)


def amount(number: Number, output: Output, unit: str | None = None, digits: int = 3) -> str:
    """`unit` is the row's own currency or unit. `digits` is the least that are significant."""
    value = whole_units(number, output)
    if output.unit in ("percent", "points"):
        shown = _rounded(value, digits, least_places=0).removesuffix(".0")
        return f"{shown}%" if output.unit == "percent" else f"{shown} percentage points"
    currency = output.currency or unit
    if output.unit is None:
        return plain(value, digits) + (f" ({short(unit)})" if unit else "")
    if output.unit == "price":
        shown = _price(abs(value), digits)
    elif output.scale > 1 or (currency and output.unit == "money"):
        shown = _abbreviated(abs(value), digits)
    elif output.unit == "count":
        shown = _rounded(abs(value), 0, least_places=2)
    elif output.unit == "ratio":
        shown = _rounded(abs(value), digits)
    else:
        shown = plain(abs(value), digits)
    return "-" * (value < 0) + _in_currency(shown, currency)


def plain(value: Decimal, digits: int = 3) -> str:
    """Two decimals would turn a rate or a small ratio into another number."""
    shown = _rounded(value, digits + 2, least_places=2) if abs(value) < 10 else None
    shown = shown or _rounded(value, 0, least_places=digits - 1)
    # A number of four digits may be a year.
    return shown.replace(",", "") if abs(value) < 10_000 else shown


def unit_of(output: Output, scale: int, unit: str | None = None) -> str:
    """Such as "USD millions", for a heading."""
    if output.unit in ("percent", "points"):
        return "%" if output.unit == "percent" else "percentage points"
    size = "" if scale == 1 else f"{MAGNITUDES.get(scale, f'{scale:,}')}s"
    return " ".join(filter(None, [short(output.currency or unit or ""), size]))


def _in_currency(shown: str, currency: str | None) -> str:
    if currency is None:
        return shown
    if currency in SYMBOLS:
        return SYMBOLS[currency] + shown
    return f"{currency} {shown}" if _ISO_CODE.fullmatch(currency) else f"{shown} {short(currency)}"


def _abbreviated(value: Decimal, digits: int) -> str:
    # Rounded first, so that 999.96 million is 1 billion.
    near = Context(prec=digits, rounding=ROUND_HALF_UP).plus(value)
    for size, name in MAGNITUDES.items():
        if near >= size >= 10**6:
            return f"{_rounded(_EXACT.divide(value, size), digits)} {name}"
    return _price(value, digits).removesuffix(".00")


def _price(value: Decimal, digits: int) -> str:
    whole, _, fraction = _rounded(value, digits + 2, least_places=2).partition(".")
    return whole if "e" in whole else f"{whole}.{fraction:0<2}"


def _rounded(value: Decimal, digits: int, least_places: int = 0) -> str:
    if value and not -12 < value.adjusted() < 40:
        return f"{value:.{max(digits, 3) - 1}e}"
    places = max(least_places, digits - 1 - value.adjusted()) if value else 0
    shown = f"{_EXACT.plus(value.quantize(Decimal(1).scaleb(-places), context=_EXACT)):,f}"
    return shown.rstrip("0").rstrip(".") if "." in shown else shown
