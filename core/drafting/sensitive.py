"""Columns that look as if they hold secrets, or the means to find or impersonate someone."""

import re
from collections.abc import Sequence

from sqlchord.core.drafting.names import Words

_SECRETS = (
    "password; passwd; passcode; passphrase; secret; token; api key; access key; private key; "
    "hash; salt; pin; cvv; cvc; otp; credential; credentials; security answer"
)
_PERSONAL = (
    "ssn; social security; national id; national insurance; nino; passport; tax id; tax number; "
    "license number; licence number; drivers; driver license; iban; account number; card number; "
    "credit card; cc number; routing number; sort code; mrn; medical record; insurance number; "
    "email; e mail; phone; telephone; mobile; fax; address; ip; birth date; birthdate; birthday; "
    "date of birth; maiden; salary; wage"
)
# "address_id" and "phone_type" say nothing about anyone.
_ONLY_ABOUT = ("type", "kind", "count", "verified", "status", "city", "state", "country")
_SHAPES = {
    "email addresses": re.compile(r"[^\s@]+@[^\s@]+\.[a-z]{2,}", re.IGNORECASE),
    "social security numbers": re.compile(r"(?<![\d-])\d{3}-\d\d-\d{4}(?![\d-])"),
    "card numbers": re.compile(r"(?<![\w-])[3-6]\d{3}([ -]\d{4}){2}[ -]\d{3,4}(?![\w-])"),
    "bank account numbers": re.compile(r"\b[A-Z]{2}\d\d( ?[A-Z\d]{4}){3,7}"),
    "phone numbers": re.compile(r"\+\d[\d ().-]{8,}|\(?\b\d{3}[). -] ?\d{3}[. -]\d{4}\b"),
    "IP addresses": re.compile(r"(?<![\d.])\d{1,3}(\.\d{1,3}){3}(?![\d.])"),
    "hashes or keys": re.compile(r"^\$\w{1,8}\$|\b(?=\w*\d)(?=\w*[a-zA-Z])\w{32,}"),
}
_BARE_CARD = re.compile(r"(?<![\w.-])[3-6]\d{14,15}(?![\w-])")
# Enough of a value to show its shape.
_LOOKED_AT = 300


def is_secret(words: Words) -> bool:
    return _has_any(words, _SECRETS)


def sensitive_by_name(words: Words, table: Words) -> bool:
    if len(words) > 1 and words[-1] in _ONLY_ABOUT:
        return False
    if words[-2:] in (("address", "id"), ("email", "id"), ("phone", "id")):
        return False
    is_street = table[-1] == "address" and words[0] in ("line", "street")
    is_its_number = words == ("number",) and table[-1] in ("card", "account", "phone")
    return is_street or is_its_number or is_secret(words) or _has_any(words, _PERSONAL)


def sensitive_shape(values: Sequence[object]) -> str | None:
    """What some of `values` look like. One is enough: a column of notes may hide an address."""
    texts = {str(value)[:_LOOKED_AT] for value in values if not isinstance(value, float)}
    found = (name for name, shape in _SHAPES.items() if any(map(shape.search, texts)))
    # Long codes look the same, so these must be the rule in the column, or pass as card numbers.
    bare = [number for text in texts for number in _BARE_CARD.findall(text)]
    are_cards = bare and (2 * len(bare) > len(texts) or all(map(_has_check_digit, bare)))
    return next(found, "card numbers" if are_cards else None)


def _has_check_digit(number: str) -> bool:
    """Luhn's."""
    weighted = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(number)))
    return sum(sum(divmod(product, 10)) for product in weighted) % 10 == 0


def _has_any(words: Words, phrases: str) -> bool:
    said = f" {' '.join(words)} "
    return any(f" {phrase.strip()} " in said for phrase in phrases.split(";"))
