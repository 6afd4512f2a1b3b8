"""When a request may go to the model: within our own limits, and not while it asks us to wait."""

import math
import random
import time
from contextlib import suppress

from sqlchord.broker.limits import Limit, Limiter
from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.artifacts import ModelCall
from sqlchord.core.errors import BusyError, ModelError, UnavailableError
from sqlchord.core.models.tokens import prompt_size
from sqlchord.core.spending.digest import digest
from sqlchord.tasks.work import Work

# One question's 429 holds back the others no longer than this; then they ask for themselves.
LONGEST_PAUSE_SECONDS = 60
# A batch's questions wake a little late and not all at once, so single questions go first.
_STAGGER_SECONDS = (0.05, 0.5)

# By model and purpose: the tokens that calls have lately taken, over the size of their prompts.
_tokens_per_size: dict[tuple[str, str], float] = {}


class Pacing:
    def __init__(self, work: Work, settings: ModelSettings) -> None:
        self._backend = work.runtime.app.backend
        self._for_batch = work.job.batch_id is not None
        self._patience = work.runtime.settings.outage_seconds
        self._model = str(settings.model)
        account = digest(settings.base_url, settings.model)
        self._requests = _limit(f"{account}:requests", settings.requests_per_minute)
        self._tokens = _limit(f"{account}:tokens", settings.tokens_per_minute)
        self._fleet_pause = f"sqlchord:pause:{account}"
        self._own_pause = f"sqlchord:{work.question.id}:pause"
        self._first_refusal = f"sqlchord:{work.question.id}:refused"
        self._counted = 0

    def wait_or_go(self, purpose: str, size: int) -> None:
        """Count a request whose prompt has that size, or raise `BusyError`."""
        pauses = self._backend.fetch([self._fleet_pause, self._own_pause])
        if (left := max(float(until or 0) for until in pauses) - time.time()) > 0:
            raise self._busy(
                f"The model endpoint answered HTTP 429, and asks for {math.ceil(left):,} s more. "
                "Try again later.",
                left,
            )
        self._counted = math.ceil(size * _tokens_per_size.get((self._model, purpose), 1))
        amounts = [(self._requests, 1), (self._tokens, self._counted)]
        wanted = {limit: amount for limit, amount in amounts if limit}
        if wanted and (full := Limiter(self._backend).take(wanted, for_batch=self._for_batch)):
            limit, seconds = full
            unit = "tokens" if limit == self._tokens else "requests"
            raise self._busy(
                f"The limit of {limit.a_minute:,} {unit} a minute is reached. Try again later, "
                f"or raise SQLCHORD_{unit.upper()}_PER_MINUTE.",
                seconds,
                own_limit=True,
            )

    def settle(self, call: ModelCall) -> None:
        """Count what the estimate fell short by, and estimate better next time."""
        tokens = call.input_tokens + call.output_tokens
        if not (self._tokens and tokens):
            return
        kind, ratio = (self._model, call.purpose), tokens / prompt_size(call.messages)
        _tokens_per_size[kind] = (_tokens_per_size.get(kind, ratio) + ratio) / 2
        if tokens > self._counted:
            with suppress(UnavailableError):
                Limiter(self._backend).add(self._tokens, tokens - self._counted)

    def refused(self, error: BusyError) -> BusyError | ModelError:
        """Spread the endpoint's 429 over the fleet, and give what this question should raise."""
        moment = time.time()
        paused, first = self._backend.fetch([self._fleet_pause, self._first_refusal])
        pause = min(error.seconds, LONGEST_PAUSE_SECONDS)
        if moment + pause > float(paused or 0):
            self._backend.keep(self._fleet_pause, str(moment + pause), pause)
        self._backend.keep(self._own_pause, str(moment + error.seconds), error.seconds)
        if first is None:
            self._backend.keep(self._first_refusal, str(moment))
        # Someone is waiting for a single question, and should hear before its deadline.
        elif not self._for_batch and moment - float(first) > self._patience:
            return ModelError(f"{error} It has kept doing so. Try again later.")
        return self._busy(str(error), error.seconds)

    def _busy(self, message: str, seconds: float, *, own_limit: bool = False) -> BusyError:
        stagger = random.uniform(*_STAGGER_SECONDS) if self._for_batch else 0
        return BusyError(message, seconds + stagger, own_limit=own_limit)


def _limit(key: str, a_minute: int | None) -> Limit | None:
    return Limit(key, a_minute) if a_minute else None
