"""A question asked again in other words, and soon, is a sign that its answer did not serve."""

import re
from collections import defaultdict, deque
from datetime import timedelta

from rapidfuzz import fuzz, utils

from sqlchord.core.answers import Answer, Status
from sqlchord.core.packs.bank import normalized_question
from sqlchord.core.quality.outcomes import Outcome

SOON = timedelta(minutes=2)
# Of 100: about half of the words are the same.
_ALIKE = 60
# Several people may share one API key.
_REMEMBERED = 8


class Rephrasings:
    """Takes one dataset's outcomes in order."""

    def __init__(self) -> None:
        self._recent: dict[object, deque[Outcome]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))

    def is_one(self, outcome: Outcome) -> bool:
        """Whether it rephrases an earlier question, which then counts no more."""
        if outcome.in_batch or outcome.answer.follows:
            return False
        recent = self._recent[outcome.caller]
        earlier = next((each for each in reversed(recent) if _rephrases(outcome, each)), None)
        if earlier:
            recent.remove(earlier)
        recent.append(outcome)
        return earlier is not None


def _rephrases(later: Outcome, earlier: Outcome) -> bool:
    if not timedelta() <= later.began - earlier.ended <= SOON:
        return False
    first, second = earlier.answer.question, later.answer.question
    return (
        normalized_question(first) != normalized_question(second)
        and _numbers(first) <= _numbers(second)
        and fuzz.token_set_ratio(first, second, processor=utils.default_process) >= _ALIKE
        and _asks_the_same(earlier.answer, later.answer)
    )


def _asks_the_same(earlier: Answer, later: Answer) -> bool:
    """One company's revenue and then another's is a new question, however alike the words."""
    if earlier.status is not Status.ANSWERED:
        # The same words left unread twice are two questions that fail alike.
        return not earlier.unread or _unread(earlier) != _unread(later)
    if not (meanings := _meanings(earlier)):
        return earlier.rows == later.rows
    return meanings <= _meanings(later)


def _unread(answer: Answer) -> set[str]:
    return {words.casefold() for words in answer.unread}


def _meanings(answer: Answer) -> set[str]:
    # A bracket says how a name was matched, which other words may change.
    about = (each for each in answer.readings if each.kind not in ("check", "spelling", "reused"))
    return {each.meaning.partition(" (")[0] for each in about if each.kind != "warehouse"}


def _numbers(question: str) -> set[str]:
    """By their last digits, so that FY24 is 2024."""
    return {digits[-2:] for digits in re.findall(r"\d+", question)}
