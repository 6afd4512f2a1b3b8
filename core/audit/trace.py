"""A question's record, as the `trace` of its answer."""

import json
from typing import Any

from sqlchord.core.answers import Usage
from sqlchord.core.audit.records import Entry, Step
from sqlchord.core.usage import total_usage

STAGES = ("lookup", "retrieval", "entities", "schema", "generation", "execution")


def trace_of(entry: Entry) -> dict[str, Any]:
    """Each stage's last artifact under its name, and every step in order under `steps`.

    A step holds its artifact only where no stage's key does, so nothing is given twice.
    """
    last = {step.stage: step for step in entry.steps if step.stage in STAGES}
    steps = [
        step.model_dump(mode="json", exclude={"question_id", "artifact"})
        | ({} if last.get(step.stage) is step else {"artifact": json.loads(step.artifact)})
        for step in entry.steps
    ]
    return {
        **{stage: json.loads(last[stage].artifact) if stage in last else None for stage in STAGES},
        **entry.job.question.model_dump(mode="json", include={"dataset", "role", "as_of", "pins"}),
        **entry.job.model_dump(include={"pack_version", "batch_id"}),
        **entry.model_dump(mode="json", exclude={"job", "answer", "steps"}),
        "steps": steps,
    }


def unread_words(steps: list[Step]) -> list[str]:
    """What the planner could not place, before the model took the question."""
    verdicts = (
        json.loads(step.artifact)["verdict"]
        for step in steps
        if step.pass_number == 1 and step.stage in ("follow_up", "generation")
    )
    return [words for verdict in verdicts if verdict for words in verdict.get("unread", [])]


def usage_of(steps: list[Step]) -> Usage:
    return total_usage([Usage.model_validate(step, from_attributes=True) for step in steps])
