"""Follow-ups in the queue: accepted on the earlier question's terms, and made whole by `start`."""

from typing import NoReturn

from sqlchord.core.answers import Earlier, Reading, Request, RouteChoice, Status
from sqlchord.core.artifacts import Verdict
from sqlchord.core.audit.records import Entry, Job
from sqlchord.core.audit.trace import unread_words, usage_of
from sqlchord.core.datasets import demo_reading
from sqlchord.core.errors import InputError
from sqlchord.core.follow_ups.by_model import rewrite
from sqlchord.core.follow_ups.by_planner import answer_to_choice, read_follow_up
from sqlchord.core.follow_ups.earlier import earlier_of
from sqlchord.core.follow_ups.outcome import STAGE, Standalone
from sqlchord.core.follow_ups.wholeness import FRAGMENT, is_fragment
from sqlchord.core.models.settings import model_settings
from sqlchord.core.verdicts import ask_which
from sqlchord.tasks.intake import Intake
from sqlchord.tasks.runtime import Runtime
from sqlchord.tasks.spending import model_for
from sqlchord.tasks.work import QuestionEnded, Work


def follow_up_job(
    runtime: Runtime,
    entry: Entry,
    request: Request,
    question_id: str | None = None,
    *,
    route: RouteChoice,
    dataset: str | None,
    owner: str | None,
) -> Job:
    """`entry` is the earlier question, which the caller may see. Its role always carries over."""
    asked, earlier = entry.job.question, earlier_of(entry)
    name = dataset or asked.dataset
    if not (dataset or runtime.serves(name)):
        raise InputError(
            f"The question {asked.id} was about the dataset '{name}', which is not set here. "
            "Give the same --dataset and --database."
        )
    as_of = request.as_of or asked.as_of
    if name != asked.dataset:
        # A key means another row there.
        earlier = earlier.model_copy(update={"pins": (), "choices": ()})
    intake = Intake(runtime, asked.role, route, as_of, dataset=name, owner=owner)
    job = intake.single(request, question_id)
    if name == asked.dataset and job.warehouse not in (None, entry.warehouse or job.warehouse):
        raise InputError(
            f"The question {asked.id} was asked of another database. Give the same --database, "
            "or ask a whole question."
        )
    return job.model_copy(update={"question": job.question.model_copy(update={"follows": earlier})})


def made_whole(work: Work) -> Work:
    """The work on a question that stands alone. Raises `QuestionEnded` if there is none."""
    question, earlier = work.question, work.question.follows
    if earlier is None:
        if is_fragment(question, work.dataset):
            _end(work, FRAGMENT)
        return work
    may_use_model = question.route != "planner" and model_settings().model is not None
    skips_planner = may_use_model and question.route == "model"
    work.once(STAGE, lambda: _by_planner(work, earlier, skips_planner))
    outcome = work.read(STAGE, Standalone)
    is_settled = outcome.text or (outcome.verdict and outcome.verdict.status != Status.NEEDS_MODEL)
    if may_use_model and not is_settled:
        work = Work(work.runtime, work.job.model_copy(update={"pass_number": 2}))
        model = model_for(work, STAGE)
        assert model, "the second pass has a model, or raises"
        work.once(STAGE, lambda: rewrite(question, earlier, work.dataset, model))
        outcome = work.read(STAGE, Standalone)
    elif not is_settled and earlier.choices:
        _end(work, ask_which(earlier.choices, f'"{question.text}" is none of the choices.'))
    if outcome.verdict or outcome.text is None:
        _end(work, outcome.verdict or FRAGMENT)
    whole = question.model_copy(update={"text": outcome.text, "pins": outcome.pins})
    reading = Reading(
        kind="follow-up", words=question.text, meaning=f"{whole.text} ({outcome.how})"
    )
    changes = {"question": whole, "follow_up": reading, "pass_number": 1}
    return Work(work.runtime, work.job.model_copy(update=changes))


def _by_planner(work: Work, earlier: Earlier, skips_planner: bool) -> Standalone:
    terms = work.question, earlier, work.dataset
    return answer_to_choice(*terms) or (Standalone() if skips_planner else read_follow_up(*terms))


def _end(work: Work, verdict: Verdict) -> NoReturn:
    runtime, job = work.runtime, work.job
    steps = runtime.store.steps(job.question.id)
    answer = job.failure("", usage_of(steps))
    route = "model" if job.pass_number == 2 else "planner"
    notes = demo_reading(runtime.settings, job.question.dataset)
    changes = {"route": route, "readings": notes, "unread": unread_words(steps)}
    runtime.finish(answer.model_copy(update=dict(verdict) | changes))
    raise QuestionEnded
