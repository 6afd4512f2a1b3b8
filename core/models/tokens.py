"""How many tokens a call took, and what they cost."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from sqlchord.configs.model_settings import ModelSettings

if TYPE_CHECKING:
    from openai.types import CompletionUsage

# English prose takes about four. Schemas, keys and other scripts take fewer.
_BYTES_A_TOKEN = 3


class Tokens(NamedTuple):
    input_tokens: int
    output_tokens: int = 0
    # Both are among the input tokens.
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    estimated: bool = False


def tokens_of(
    usage: "CompletionUsage | None", messages: Iterable[Mapping[str, str]], reply: str
) -> Tokens:
    """What the endpoint reports. Failing that an estimate, or no limit or budget would bind."""
    if usage is None or not usage.prompt_tokens:
        return Tokens(prompt_size(messages), _size(reply), estimated=True)
    details = usage.prompt_tokens_details
    return Tokens(
        usage.prompt_tokens,
        usage.completion_tokens or 0,
        (details and details.cached_tokens) or 0,
        (details and details.cache_write_tokens) or 0,
    )


def prompt_size(messages: Iterable[Mapping[str, str]]) -> int:
    """In tokens, roughly. The endpoint's tokenizer is not known."""
    return _size("".join(message["content"] for message in messages))


def cost_of(tokens: Tokens, prices: ModelSettings) -> float | None:
    if prices.price_input is None or prices.price_output is None:
        return None
    uncached = tokens.input_tokens - tokens.cached_tokens - tokens.cache_write_tokens
    priced = [
        (max(uncached, 0), prices.price_input),
        (tokens.cached_tokens, prices.price_cached_input),
        (tokens.cache_write_tokens, prices.price_cache_write),
        (tokens.output_tokens, prices.price_output),
    ]
    return sum(n * (prices.price_input if price is None else price) for n, price in priced) / 1e6


def _size(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_A_TOKEN)
