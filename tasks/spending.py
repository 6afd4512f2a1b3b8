"""The model as a task gets it: asked only what is new, and only when that can be afforded."""

import math
from collections.abc import Callable
from functools import partial

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.answers import Answer, Status
from sqlchord.core.artifacts import Linked, ModelCall
from sqlchord.core.errors import BusyError, UnavailableError
from sqlchord.core.follow_ups.outcome import REWRITE
from sqlchord.core.language.spans import Spans
from sqlchord.core.models.chat import ChatModel, Messages
from sqlchord.core.models.settings import model_settings
from sqlchord.core.models.tokens import prompt_size
from sqlchord.core.spending.budget import reserve
from sqlchord.core.spending.digest import digest
from sqlchord.core.spending.ledger import Ledger, without_prompt
from sqlchord.core.spending.precedents import Precedents, grounding_of, key_of, rewrite_key_of
from sqlchord.core.stages.results import holds_nothing
from sqlchord.tasks.pacing import Pacing
from sqlchord.tasks.work import Work


def model_for(
    work: Work, stage: str, linked: Linked | None = None, timeout_seconds: float = math.inf
) -> ChatModel | None:
    """`linked` is given for generation, whose SQL is good only for the same rows and entities."""
    if (model := work.model) is None:
        return None
    timeout = min(timeout_seconds, model.settings.model_timeout_seconds)
    settings = model.settings.model_copy(update={"model_timeout_seconds": timeout})
    return ChatModel(model.name, settings, _StageMeter(work, stage, linked, settings))


def remember(work: Work, linked: Linked, calls: list[ModelCall], answer: Answer) -> None:
    """Keep the replies that led to rows. Any other outcome deserves a new try next time."""
    found_rows = answer.status is Status.ANSWERED and not holds_nothing(answer.rows)
    went_without = any(reading.kind == "warning" for reading in answer.readings)
    for is_rewrite in (False, True):
        own = [call for call in calls if call.purpose.startswith(REWRITE) == is_rewrite]
        if not own or (precedents := _precedents(work, is_rewrite)) is None:
            continue
        if found_rows and not own[-1].reused_from and not went_without:
            precedents.keep(work.question.id, grounding_of(linked), own)
        elif not found_rows and any(call.reused_from for call in own):
            precedents.forget()


def _precedents(work: Work, is_rewrite: bool) -> Precedents | None:
    """A follow-up's rewriting is kept apart, so its standalone question shares others' work."""
    allowed = (work.runtime.settings.cache_seconds, work.job.cache_seconds)
    if not (seconds := min(seconds for seconds in allowed if seconds is not None)):
        return None
    if is_rewrite:
        key = rewrite_key_of(work.job, work.dataset, model_settings())
    else:
        key = key_of(work.job, work.read("spans", Spans), work.dataset, model_settings())
    return Precedents(work.runtime.store.database, key, seconds)


class _StageMeter:
    def __init__(
        self, work: Work, stage: str, linked: Linked | None, settings: ModelSettings
    ) -> None:
        self._work = work
        self._slot = work.job.slot(stage)
        self._linked = linked
        self._settings = settings
        self._backend = work.runtime.app.backend
        self._ledger = Ledger(work.runtime.store.database, work.job)
        self._pacing = Pacing(work, settings)

    def reuse(self, purpose: str) -> ModelCall | None:
        precedents = _precedents(self._work, purpose == REWRITE)
        earlier = precedents.find() if precedents else None
        if earlier is None or purpose not in earlier.replies:
            return None
        if self._linked and grounding_of(self._linked) != earlier.grounding:
            return None
        # A stage that is run again goes on as it began, so what it has paid for stays on record.
        if any(call.purpose == purpose for call in self._ledger.paid().values()):
            return None
        return ModelCall(
            purpose=purpose,
            model=str(self._settings.model),
            messages=[],
            reply=earlier.replies[purpose],
            seconds=0,
            cost=0,
            reused_from=earlier.question_id,
        )

    def pay(self, purpose: str, messages: Messages, send: Callable[[], ModelCall]) -> ModelCall:
        slot, request = self._slot, digest(self._settings.model, messages)
        paid = self._ledger.paid()
        call = paid.get((slot.stage, slot.attempt, request))
        if call is None:
            held_as = f"sqlchord:{slot.question_id}:call:{slot.stage}:{slot.attempt}:{request}"
            (held,) = self._backend.fetch([held_as])
            if held:
                call = ModelCall.model_validate_json(held)
            else:
                call = self._send(purpose, prompt_size(messages), send, is_first=not paid)
            try:
                self._ledger.record(slot, request, call)
            except UnavailableError:
                # The reply waits in the result backend until the audit store is back.
                self._backend.keep(held_as, without_prompt(call))
                raise
        return call.model_copy(update={"messages": messages})

    def _send(
        self, purpose: str, size: int, send: Callable[[], ModelCall], *, is_first: bool
    ) -> ModelCall:
        job, runtime = self._work.job, self._work.runtime
        if is_first and job.budget and job.batch_id:
            spent = partial(runtime.batches.spent, job.batch_id)
            reserve(runtime.store.database, job, job.budget, spent, size, self._settings)
        self._pacing.wait_or_go(purpose, size)
        try:
            call = send()
        except BusyError as error:
            raise self._pacing.refused(error) from None
        self._pacing.settle(call)
        return call
