"""What the terminal, the pages and the spreadsheets all say of an answer."""

from sqlchord.core.answers import Answer, Reading, Status, Usage
from sqlchord.core.text import counted, cut_at

# Readings of these kinds are reasons for care, and stand beside the rows.
_WARNING_KINDS = frozenset({"check", "unproved", "coverage", "left out", "warning", "narrative"})


def status_words(status: Status) -> str:
    return status.replace("_", " ").capitalize()


def interpretations(answer: Answer) -> list[Reading]:
    return [reading for reading in answer.readings if reading.kind not in _WARNING_KINDS]


def warnings_in(answer: Answer) -> list[str]:
    warnings = [reading.meaning for reading in answer.readings if reading.kind in _WARNING_KINDS]
    # An answer that an earlier release stored has no reading for this.
    cut = [cut_at(len(answer.rows))] if answer.truncated else []
    return list(dict.fromkeys([*cut, *warnings]))


def spent(usage: Usage) -> str:
    if not usage.model_calls:
        return "no model call"
    tokens = usage.input_tokens + usage.output_tokens
    cost = f", cost {usage.cost:.4f}" if usage.cost else ""
    return f"{counted(usage.model_calls, 'model call')}, {tokens:,} tokens{cost}"
