"""Adding a model's narrative to an answer. Whatever goes wrong with it, the answer stands."""

from functools import partial

from sqlchord.core.answers import Answer, Reading, Status
from sqlchord.core.artifacts import Execution, Generation, Narration
from sqlchord.core.audit.records import now
from sqlchord.core.audit.trace import usage_of
from sqlchord.core.errors import SettingsError
from sqlchord.core.insight.narrative import narrate, no_narrative
from sqlchord.core.models.settings import model_settings
from sqlchord.core.stages.results import holds_nothing
from sqlchord.tasks.spending import model_for
from sqlchord.tasks.work import Work

TIMEOUT_SECONDS = 30
# How long finished rows may wait for a rate limit or a budget. A limit's window is a minute.
PATIENCE_SECONDS, BATCH_PATIENCE_SECONDS = 5, 70


def narrated(work: Work, answer: Answer, generated: Generation, executed: Execution) -> Answer:
    settings = model_settings()
    is_wanted = settings.narrative and settings.model and work.question.route != "planner"
    if not is_wanted or answer.status is not Status.ANSWERED or holds_nothing(answer.rows):
        return answer
    # Every model call belongs to the second pass, even where the first gave the rows.
    second = Work(work.runtime, work.job.model_copy(update={"pass_number": 2}))
    second.once("narrative", partial(_narration, second, generated, executed, _waited(work)))
    narration = second.read("narrative", Narration)
    why_not = [Reading(kind="narrative", meaning=narration.warning)] if narration.warning else []
    return answer.model_copy(
        update={
            "narrative": narration.narrative,
            "readings": answer.readings + why_not,
            "usage": usage_of(work.runtime.store.steps(answer.id)),
        }
    )


def _waited(work: Work) -> float:
    step = work.runtime.store.step(work.job.slot("execution"))
    return (now() - step.finished_at).total_seconds() if step else 0


def _narration(work: Work, generated: Generation, executed: Execution, waited: float) -> Narration:
    # A call, its repair and the answer's own recording each get a third of the time that is left.
    share = int((work.job.deadline - now()).total_seconds() / 3)
    if share < 1:
        return no_narrative("The question's deadline left no time for one.")
    try:
        model = model_for(work, "narrative", timeout_seconds=min(TIMEOUT_SECONDS, share))
    except SettingsError as error:
        return no_narrative(str(error))
    assert model is not None
    patience = (BATCH_PATIENCE_SECONDS if work.job.batch_id else PATIENCE_SECONDS) - waited
    return narrate(work.question, generated, executed, work.dataset, model, min(patience, share))
