"""Asking a chat model for a structure, and recording each call."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from sqlchord.configs.model_settings import ModelSettings, ReplyFormat
from sqlchord.core.artifacts import ModelCall
from sqlchord.core.errors import ModelError, SettingsError
from sqlchord.core.models.replies import AnyReply, Reply, ReplyError, without_thinking
from sqlchord.core.models.settings import model_settings
from sqlchord.core.models.tokens import cost_of, tokens_of

if TYPE_CHECKING:
    from openai import APIStatusError
    from openai.types.chat import ChatCompletion

Messages = list[dict[str, str]]

# Added to the purpose of the call that asks again after an unusable reply.
REPAIR = " repair"

_PLAINER: dict[ReplyFormat, ReplyFormat] = {"json_schema": "json_object", "json_object": "text"}
_ABOUT_FORMAT = re.compile(
    r"response.?format|json.?(schema|object|mode|output)|structured.output", re.IGNORECASE
)
# By endpoint, model and format asked for: the format that worked after that one was refused.
_accepted_formats: dict[tuple[str, str, ReplyFormat], ReplyFormat] = {}


def chat_model() -> "ChatModel | None":
    settings = model_settings()
    return ChatModel(settings.model, settings) if settings.model else None


class Meter(Protocol):
    """Stands between one question's stage and the endpoint."""

    def reuse(self, purpose: str) -> ModelCall | None:
        """The reply that the same question got before, if it may serve again."""

    def pay(self, purpose: str, messages: Messages, send: Callable[[], ModelCall]) -> ModelCall:
        """`send()`, if the limits allow it and it has not been paid for already."""


class ChatModel:
    def __init__(self, name: str, settings: ModelSettings, meter: Meter | None = None) -> None:
        # The SDK takes a second to import, which a run with no model never pays.
        from sqlchord.core.models.endpoint import endpoint

        if settings.api_key is None and settings.base_url.host == "api.openai.com":
            raise SettingsError(
                "SQLCHORD_MODEL is set but OPENAI_API_KEY is not. Set it, or point "
                "OPENAI_BASE_URL at a server that needs no key."
            )
        self.name = name
        self.settings = settings
        self._meter = meter
        # The SDK would sleep between its retries, and hold a worker's slot. The task retries.
        self._endpoint = endpoint(
            settings.base_url, settings.api_key, settings.model_timeout_seconds, retries=0
        )

    def ask(
        self,
        purpose: str,
        messages: Messages,
        shape: type[AnyReply],
        calls: list[ModelCall],
        read: Callable[[str], AnyReply] | None = None,
    ) -> AnyReply:
        """A valid reply, with one chance to repair it. Each call is appended to `calls`.

        `ModelError` is final. After `UnavailableError`, the same may be asked again later.
        """
        read = read or shape.read
        if self._meter and (earlier := self._meter.reuse(purpose)):
            calls.append(earlier)
            return read(without_thinking(earlier.reply))
        text = self._complete(purpose, messages, shape, calls)
        try:
            return read(text)
        except ReplyError as error:
            complaint = f"That reply cannot be used: {error}. Reply with one JSON object, as asked."
        messages = [
            *messages,
            {"role": "assistant", "content": text or "(nothing)"},
            {"role": "user", "content": complaint},
        ]
        text = self._complete(purpose + REPAIR, messages, shape, calls)
        try:
            return read(text)
        except ReplyError as error:
            raise ModelError(
                f"The model's {purpose} reply was unusable twice: {error}. Ask again, or set "
                "SQLCHORD_MODEL to a more capable model."
            ) from None

    def _complete(
        self, purpose: str, messages: Messages, shape: type[Reply], calls: list[ModelCall]
    ) -> str:
        send = partial(self._call, purpose, messages, shape)
        call = self._meter.pay(purpose, messages, send) if self._meter else send()
        calls.append(call)
        if call.error:
            raise ModelError(call.error)
        return without_thinking(call.reply)

    def _call(self, purpose: str, messages: Messages, shape: type[Reply]) -> ModelCall:
        started = time.monotonic()
        record: dict[str, Any] = {"reply": "", "cost": 0.0}
        try:
            completion = self._request(messages, shape)
            choice = completion.choices[0]
            reply = choice.message.content or ""
            tokens = tokens_of(completion.usage, messages, reply)
            record = {"reply": reply, "cost": cost_of(tokens, self.settings), **tokens._asdict()}
            _check_finished(choice.finish_reason, choice.message.refusal)
        except ModelError as error:
            record["error"] = str(error)
        seconds = round(time.monotonic() - started, 3)
        return ModelCall(
            purpose=purpose, model=self.name, messages=messages, seconds=seconds, **record
        )

    def _request(self, messages: Any, shape: type[Reply]) -> "ChatCompletion":
        import openai

        server = (str(self.settings.base_url), self.name, self.settings.model_reply_format)
        reply_format = _accepted_formats.get(server, self.settings.model_reply_format)
        while True:
            try:
                completion = self._endpoint.client.chat.completions.create(
                    model=self.name,
                    messages=messages,
                    extra_body=_format_option(reply_format, shape) | self.settings.model_options,
                )
            except openai.APIStatusError as error:
                if reply_format not in _PLAINER or not _refuses_format(error):
                    raise self._endpoint.explain(error) from None
                reply_format = _PLAINER[reply_format]
            except openai.OpenAIError as error:
                raise self._endpoint.explain(error) from None
            except ValueError:
                raise self._endpoint.not_compatible() from None
            else:
                # The SDK passes on whatever came with HTTP 200, a proxy's login page included.
                choices = getattr(completion, "choices", None)
                if not choices or getattr(choices[0], "message", None) is None:
                    raise self._endpoint.not_compatible()
                _accepted_formats[server] = reply_format
                return completion


def _format_option(reply_format: ReplyFormat, shape: type[Reply]) -> dict[str, Any]:
    if reply_format == "json_schema":
        schema = {"name": shape.__name__, "strict": True, "schema": shape.strict_schema()}
        return {"response_format": {"type": "json_schema", "json_schema": schema}}
    return {"response_format": {"type": "json_object"}} if reply_format == "json_object" else {}


def _refuses_format(error: "APIStatusError") -> bool:
    """Any other rejection would only be repeated, so it gets no second request."""
    return error.status_code in (400, 422) and bool(_ABOUT_FORMAT.search(str(error.body)))


def _check_finished(finish_reason: str, refusal: str | None) -> None:
    if refusal:
        raise ModelError(f"The model declined to reply ({refusal}). Reword the question.")
    if finish_reason == "content_filter":
        raise ModelError("The endpoint's content filter stopped the reply. Reword the question.")
    if finish_reason == "length":
        # Half a query can still parse, and would then answer another question.
        raise ModelError(
            "The model's reply was cut off at its token limit, which counts reasoning too. Raise "
            "the limit in SQLCHORD_MODEL_OPTIONS, or the server's context size."
        )
