"""The model's replies to a question, kept for when it is asked again.

Only replies are kept. A repeated question still runs every stage, so its names are linked, its
SQL proved and guarded, and its rows read, as the warehouse and the role now stand.
"""

import json
import re
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

import sqlalchemy as sa

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.artifacts import Linked, ModelCall
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import Job, now
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.spans import Spans
from sqlchord.core.models.chat import REPAIR
from sqlchord.core.spending.digest import digest
from sqlchord.core.spending.tables import precedents

# An apostrophe inside or after a word opens no quotation.
_QUOTATION = re.compile("[\"`\u201c\u201e\u00ab\u300c]|(?<!\\w)['\u2018]")
_WORD = re.compile(r"\w+")
_HAS_KEY = precedents.c.key == sa.bindparam("wanted")


class Precedent(NamedTuple):
    question_id: str
    written_at: datetime
    # The rows and entities that its SQL was written for.
    grounding: str
    # By purpose.
    replies: dict[str, str]


class Precedents:
    """The one place in the cache that a question has."""

    def __init__(self, database: Database, key: str, seconds: float) -> None:
        self._database = database
        self._key = key
        self._lifetime = timedelta(seconds=seconds)

    def find(self) -> Precedent | None:
        for row in self._database.read(precedents.select().where(_HAS_KEY), wanted=self._key):
            if now() - row.written_at < self._lifetime:
                replies = json.loads(row.replies)
                return Precedent(row.question_id, row.written_at, row.grounding, replies)
        return None

    def keep(self, question_id: str, grounding: str, calls: list[ModelCall]) -> None:
        """`calls` are those of an answered question, in order."""
        written_at = now()
        # A reply that was itself reused grows no younger for it.
        if any(call.reused_from for call in calls):
            if (earlier := self.find()) is None:
                return
            written_at = earlier.written_at
        row = {
            "question_id": question_id,
            "written_at": written_at,
            "grounding": grounding,
            "replies": json.dumps(_last_replies(calls)),
        }
        if not self._database.write(self._database.insert(precedents), key=self._key, **row):
            self._database.write(precedents.update().where(_HAS_KEY), wanted=self._key, **row)

    def forget(self) -> None:
        self._database.write(precedents.delete().where(_HAS_KEY), wanted=self._key)


def forget_answer(database: Database, question_ids: Collection[str]) -> None:
    """Drop whatever these questions left to be reused."""
    database.write(precedents.delete().where(precedents.c.question_id.in_(question_ids)))


def rewrite_key_of(job: Job, dataset: Dataset, settings: ModelSettings) -> str:
    """For the rewriting of a follow-up, which rests on its words and on the earlier question."""
    typed = job.follow_up.words if job.follow_up else job.question.text
    earlier = job.question.follows and job.question.follows.model_dump(exclude={"id"})
    # Without what `start` changes, so that the key is the same after it.
    question = job.question.model_copy(update={"text": typed, "pins": ()})
    return digest(
        earlier, key_of(job.model_copy(update={"question": question}), Spans(), dataset, settings)
    )


def key_of(job: Job, spans: Spans, dataset: Dataset, settings: ModelSettings) -> str:
    """A follow-up has the key of its standalone question."""
    question = job.question
    return digest(
        _wording(question.text),
        # "Target" may be a name where "target" is not, and then the two are cut differently.
        [(mention.table, mention.text.casefold()) for mention in spans.mentions],
        [(row.table, row.column, row.id) for row in spans.rows],
        [(when.start, when.end) for when in spans.dates],
        [number.value for number in spans.numbers],
        # Stated in the negative, so that a term that questions gain later is in the key.
        question.model_dump(mode="json", exclude={"id", "ref", "text", "follows"}),
        # One caller must not learn what another has asked.
        job.owner,
        dataset.pack.version,
        dataset.warehouse.fingerprint,
        settings.model_dump(mode="json", include={"model", "base_url", "model_options"}),
        (settings.baseline, settings.left_out),
        _release(),
    )


def grounding_of(linked: Linked) -> str:
    return digest(
        [(row.table, row.column, row.id) for row in linked.lookup.picked],
        [
            (link.table, link.id, [choice.id for choice in link.namesakes])
            for link in linked.entities.links
        ],
    )


def _wording(text: str) -> str:
    """Forgives spacing, closing punctuation and a word's first capital; ALL is still not all."""
    if _QUOTATION.search(text):
        return text
    plain = " ".join(text.split()).rstrip("?.! ")
    return _WORD.sub(lambda word: _uncapitalized(word[0]), plain)


def _uncapitalized(word: str) -> str:
    return word.lower() if word.isalpha() and word[1:].islower() else word


def _last_replies(calls: Iterable[ModelCall]) -> dict[str, str]:
    """A repair or a reflection takes the place of the reply that it mended."""
    return {
        call.purpose.removesuffix(REPAIR).replace("reflection", "generation"): call.reply
        for call in calls
    }


@cache
def _release() -> str:
    """Another release may have other prompts, and read replies differently."""
    return version("sqlchord")
