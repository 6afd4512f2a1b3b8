"""What comes of reading a follow-up."""

from collections.abc import Sequence

from sqlchord.core.answers import Key
from sqlchord.core.artifacts import Artifact, Verdict

STAGE = "follow_up"
# The purpose of the model's call.
REWRITE = "follow-up"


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
