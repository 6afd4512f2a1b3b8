"""What follows an execution: the answer, a reflection, or a second pass with the model."""

from collections.abc import Sequence
from enum import StrEnum

from sqlchord.core.answers import Answer, Question, Reading, Status
from sqlchord.core.artifacts import Execution, Generation, Linked, ModelCall
from sqlchord.core.models.settings import model_settings
from sqlchord.core.stages.results import holds_nothing
from sqlchord.core.usage import usage_of


class Step(StrEnum):
    ANSWER = "answer"
    REFLECT = "reflect"
    SECOND_PASS = "second_pass"


def next_step(
    question: Question,
    generation: Generation,
    execution: Execution,
    *,
    with_model: bool,
    attempt: int,
    has_model: bool,
) -> Step:
    """`attempt` counts the earlier attempts of this pass, so it starts at 0."""
    if with_model:
        mendable = generation.route == "model" and execution.fault is not None
        allowed = 0 if "reflection" in generation.left_out else model_settings().reflections
        return Step.REFLECT if mendable and attempt < allowed else Step.ANSWER
    # Any other "no" may be wrong: the model can know a name that the index does not.
    settled = execution.verdict is None or execution.verdict.status == Status.REFUSED
    may_use_model = has_model and question.route != "planner"
    return Step.SECOND_PASS if may_use_model and not settled else Step.ANSWER


def make_answer(
    question: Question,
    linked: Linked,
    generation: Generation,
    execution: Execution,
    calls: Sequence[ModelCall],
) -> Answer:
    stages = (linked.lookup, linked.retrieval, linked.entities, linked.schema_links)
    warnings = dict.fromkeys(stage.warning for stage in stages if stage.warning)
    answer = Answer(
        id=question.id,
        ref=question.ref,
        question=question.text,
        route=generation.route,
        status=Status.ANSWERED,
        sql=execution.sql,
        readings=[
            *generation.readings,
            *execution.readings,
            *(Reading(kind="warning", meaning=warning) for warning in warnings),
        ],
        usage=usage_of(calls),
    )
    if execution.verdict:
        return answer.model_copy(update=dict(execution.verdict))
    empty = holds_nothing(execution.rows)
    return answer.model_copy(
        update={
            "columns": execution.columns,
            "rows": execution.rows,
            "truncated": execution.truncated,
            "summary": execution.summary,
            "chart": execution.chart,
            "message": "Nothing matched. Check the readings, or widen the question."
            if empty
            else None,
        }
    )
