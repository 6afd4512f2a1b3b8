"""Finding the question that a follow-up names, among those that its caller may see."""

from sqlchord.core.answers import Earlier
from sqlchord.core.audit.records import Entry
from sqlchord.core.errors import InputError
from sqlchord.core.follow_ups.outcome import STAGE, Standalone


def earlier_of(entry: Entry) -> Earlier:
    """A follow-up that came to no question of its own passes on the one that it followed."""
    question, answer = entry.job.question, entry.answer
    if answer is None:
        raise InputError(f"The question {question.id} has no answer yet. Wait, then follow it up.")
    if not entry.is_a_question:
        raise InputError(f"{question.id} is not a question that was asked. Ask a whole one.")
    offers = {
        "id": question.id,
        "choices": tuple(answer.choices),
        "offered": tuple(answer.suggestions),
    }
    if question.follows is None:
        return Earlier.model_validate({"text": question.text, "pins": question.pins, **offers})
    if standalone := standalone_of(entry):
        return Earlier.model_validate({"text": standalone.text, "pins": standalone.pins, **offers})
    if not (answer.choices or offers["offered"]):
        offers["choices"] = question.follows.choices
    return question.follows.model_copy(update=offers)


def standalone_of(entry: Entry) -> Standalone | None:
    steps = (step for step in reversed(entry.steps) if step.stage == STAGE)
    last = next((Standalone.model_validate_json(step.artifact) for step in steps), None)
    return last if last and last.text else None
