"""Text from a user, a warehouse or a model, made fit to show."""

import re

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
