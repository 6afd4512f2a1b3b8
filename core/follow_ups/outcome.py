"""What comes of reading a follow-up."""

from collections.abc import Sequence

from sqlchord.core.answers import Key
from sqlchord.core.artifacts import Artifact, Verdict

STAGE = "follow_up"
# The purpose of the model's call.
REWRITE = "follow-up"
# How the planner arrived at a standalone question, or why it did not.
EDITED = "the earlier question, edited"
WHOLE = "a new question, with nothing carried over"
HOW_MUCH_HOLDS = "It does not say how much of the earlier question still holds."


class Standalone(Artifact):
    """Either the whole question as `text`, or a `verdict`."""

    text: str | None = None
    pins: tuple[Key, ...] = ()
    # How it was arrived at, for the answer's readings.
    how: str = ""
    verdict: Verdict | None = None


class UnclearError(Exception):
    """The follow-up has no reading that can be trusted, or has several."""

    def __init__(
        self, reason: str, *, offers: Sequence[str] = (), unread: Sequence[str] = ()
    ) -> None:
        super().__init__(reason)
        # Whole questions that it may mean.
        self.offers = list(dict.fromkeys(offers))
        self.unread = list(dict.fromkeys(unread))
