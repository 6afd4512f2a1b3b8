"""Rewriting a follow-up with one call to the model."""

from importlib.resources import files

from pydantic import model_validator

from sqlchord.core.answers import Earlier, Question, Status
from sqlchord.core.artifacts import ModelCall, Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import InputError, ModelError
from sqlchord.core.follow_ups.outcome import REWRITE, Standalone, UnclearError
from sqlchord.core.follow_ups.pins import pins_for
from sqlchord.core.models.briefing import one_line, prompt, section
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.models.replies import Reply
from sqlchord.core.question_files import check_question


class RewriteReply(Reply):
    standalone: str | None = None
    choice: int | None = None
    unclear: str | None = None

    @model_validator(mode="after")
    def _can_be_asked(self) -> "RewriteReply":
        if not (self.standalone or self.unclear):
            raise ValueError("give either standalone or unclear")
        try:
            check_question(self.standalone or "unclear")
        except InputError as error:
            raise ValueError(str(error)) from None
        return self


def rewrite(question: Question, earlier: Earlier, dataset: Dataset, model: ChatModel) -> Standalone:
    """The model sees the two questions and the choices offered. It sees no rows."""
    choices = (
        f'{place}. "{each.mention}" as {one_line(f"{each.label} ({each.description})")}'
        for place, each in enumerate(earlier.choices, start=1)
    )
    messages = prompt(
        [(files(__package__) / "prompt.md").read_text("utf-8").strip()],
        [
            section(f"Earlier question, asked on {question.as_of}", [one_line(earlier.text)]),
            section("Choices that its answer offered", choices),
            section("Questions that its answer offered", earlier.offered),
            section("Follow-up", [question.text]),
        ],
    )
    calls: list[ModelCall] = []
    try:
        reply = model.ask(REWRITE, messages, RewriteReply, calls)
        outcome = _from_reply(reply, question, earlier, dataset)
    except ModelError as error:
        outcome = Standalone(verdict=Verdict(status=Status.FAILED, message=str(error)))
    except UnclearError as error:
        message = f"{error} Ask the whole question."
        outcome = Standalone(verdict=Verdict(status=Status.NEEDS_CLARIFICATION, message=message))
    return outcome.model_copy(update={"calls": calls})


def _from_reply(
    reply: RewriteReply, question: Question, earlier: Earlier, dataset: Dataset
) -> Standalone:
    if reply.unclear or not reply.standalone:
        raise UnclearError(one_line(reply.unclear or ""))
    text = one_line(reply.standalone)
    picked = [each.id for at, each in enumerate(earlier.choices, start=1) if at == reply.choice]
    if reply.choice is not None and not (picked or 0 < reply.choice <= len(earlier.offered)):
        raise UnclearError("It was taken for a choice that was not offered.")
    pins = (*pins_for(text, question, earlier, dataset), *picked)
    return Standalone(text=text, pins=pins, how="rewritten by the model")
