"""Text that is safe to print."""

import re

from rich.text import Text

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(value: object, style: str = "") -> Text:
    """Text from a user, a warehouse or a model, which must not steer the terminal."""
    return Text(_CONTROL_CHARACTERS.sub("\ufffd", str(value)), style)
