"""Adding up what model calls used."""

from collections.abc import Iterable, Sequence

from sqlchord.core.answers import Usage
from sqlchord.core.artifacts import ModelCall


def total_usage(parts: Sequence[Usage]) -> Usage:
    """One unknown cost makes the total unknown."""
    costs = [part.cost for part in parts]
    return Usage(
        model_calls=sum(part.model_calls for part in parts),
        input_tokens=sum(part.input_tokens for part in parts),
        output_tokens=sum(part.output_tokens for part in parts),
        cost=None if None in costs else round(sum(filter(None, costs)), 8),
    )


def usage_of(calls: Iterable[ModelCall]) -> Usage:
    """A reused reply was paid for by the question that it came from."""
    return total_usage([_used_by(call) for call in calls if not call.reused_from])


def _used_by(call: ModelCall) -> Usage:
    return Usage(
        model_calls=1,
        input_tokens=call.input_tokens,
        output_tokens=call.output_tokens,
        cost=call.cost,
    )
