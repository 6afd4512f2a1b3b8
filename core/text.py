"""Text from a user, a warehouse or a model, made fit to show."""

import re
from collections.abc import Sequence

# Not the calendar module's, which follow the host program's locale.
MONTH_NAMES = (
    "January February March April May June July August September October November December".split()
)
# What XML cannot hold, and the overrides that would turn the text around them back to front.
_UNFIT = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    return _UNFIT.sub("\ufffd", text)


def short(value: object, limit: int = 60) -> str:
    """On one line, and cut at `limit` characters."""
    text = visible(" ".join(str(value).split()))
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def words(column: str) -> str:
    return short(column.replace("_", " ").lower())


def counted(number: int, noun: str = "row") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def cut_at(rows: int) -> str:
    return f"The result was cut at the limit, after {counted(rows)}."


def listed(parts: Sequence[str]) -> str:
    comma = "; " if any(", " in part for part in parts) else ", "
    return " and ".join(filter(None, [comma.join(parts[:-1]), *parts[-1:]]))


def first_few(items: Sequence[str], most: int = 20) -> str:
    rest = len(items) - most
    return ", ".join(items[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def agreeing(verb: str, title: str) -> str:
    """`is` or `was`, as it goes with "total assets" or with "price to sales"."""
    head = re.split(" (?:to|per|on|of|in) ", title)[0]
    is_plural = head.endswith("s") and not head.endswith(("ss", "us", "is"))
    return {"is": "are", "was": "were"}[verb] if is_plural else verb


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
