"""Asking a chat model for a structure, and recording each call."""

import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sqlchord.configs.model_settings import ModelSettings, ReplyFormat
from sqlchord.core.artifacts import ModelCall
from sqlchord.core.errors import ModelError, SettingsError, UnavailableError
from sqlchord.core.models.replies import AnyReply, Reply, ReplyError, without_thinking
from sqlchord.core.models.settings import model_settings

if TYPE_CHECKING:
    from openai import APIStatusError
    from openai.types import CompletionUsage
    from openai.types.chat import ChatCompletion

Messages = list[dict[str, str]]

# What a stage catches, so that its artifact keeps the calls made so far.
MODEL_FAILURES = (ModelError, UnavailableError)

_PLAINER: dict[ReplyFormat, ReplyFormat] = {"json_schema": "json_object", "json_object": "text"}
_ABOUT_FORMAT = re.compile(
    r"response.?format|json.?(schema|object|mode|output)|structured.output", re.IGNORECASE
)
# By endpoint, model and format asked for: the format that worked after that one was refused.
_accepted_formats: dict[tuple[str, str, ReplyFormat], ReplyFormat] = {}


def chat_model() -> "ChatModel | None":
    settings = model_settings()
    return ChatModel(settings.model, settings) if settings.model else None


class ChatModel:
    def __init__(self, name: str, settings: ModelSettings) -> None:
        # The SDK takes a second to import, which a run with no model never pays.
        from sqlchord.core.models.endpoint import endpoint

        if settings.api_key is None and settings.base_url.host == "api.openai.com":
            raise SettingsError(
                "SQLCHORD_MODEL is set but OPENAI_API_KEY is not. Set it, or point "
                "OPENAI_BASE_URL at a server that needs no key."
            )
        self.name = name
        self.settings = settings
        self._endpoint = endpoint(
            settings.base_url,
            settings.api_key,
            settings.model_timeout_seconds,
            settings.model_retries,
        )

    def ask(
        self,
        purpose: str,
        messages: Messages,
        shape: type[AnyReply],
        calls: list[ModelCall],
        read: Callable[[str], AnyReply] | None = None,
    ) -> AnyReply:
        """A valid reply, with one chance to repair it. Each request is appended to `calls`."""
        read = read or shape.read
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
        text = self._complete(f"{purpose} repair", messages, shape, calls)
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
        started = time.monotonic()
        record: dict[str, Any] = {"reply": "", "cost": 0.0}
        try:
            completion = self._request(messages, shape)
            choice = completion.choices[0]
            record = {"reply": choice.message.content or "", **self._usage(completion.usage)}
            _check_finished(choice.finish_reason, choice.message.refusal)
        except MODEL_FAILURES as error:
            record["error"] = str(error)
            raise
        finally:
            seconds = round(time.monotonic() - started, 3)
            calls.append(
                ModelCall(
                    purpose=purpose, model=self.name, messages=messages, seconds=seconds, **record
                )
            )
        return without_thinking(record["reply"])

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

    def _usage(self, usage: "CompletionUsage | None") -> dict[str, Any]:
        if usage is None:
            return {}
        details = usage.prompt_tokens_details
        tokens = {
            "input_tokens": usage.prompt_tokens or 0,
            "output_tokens": usage.completion_tokens or 0,
            "cached_tokens": (details and details.cached_tokens) or 0,
            "cache_write_tokens": (details and details.cache_write_tokens) or 0,
        }
        return {**tokens, "cost": _cost(self.settings, **tokens)}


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


def _cost(
    prices: ModelSettings,
    input_tokens: int,
    output_tokens: int,
    cached_tokens: int,
    cache_write_tokens: int,
) -> float | None:
    if prices.price_input is None or prices.price_output is None:
        return None
    priced = [
        (input_tokens - cached_tokens - cache_write_tokens, prices.price_input),
        (cached_tokens, prices.price_cached_input),
        (cache_write_tokens, prices.price_cache_write),
        (output_tokens, prices.price_output),
    ]
    return sum(n * (prices.price_input if price is None else price) for n, price in priced) / 1e6
