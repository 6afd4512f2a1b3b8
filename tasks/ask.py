"""`sqlchord.ask`: the task that another system's Celery sends, with no sqlchord installed.

It must not hold a slot while the canvas needs one. So it submits the question, puts its own id
and links on record, and steps aside. Once there is an answer it is sent again under that id,
and returns it: Celery then stores the result and follows the links as for any task.
"""

import hashlib
from datetime import timedelta
from typing import Any

from celery import Task
from celery.exceptions import Ignore
from kombu.utils import json
from pydantic import ValidationError

from sqlchord.broker.queues import ASK, GLUE, INTERACTIVE_PRIORITY, task_name
from sqlchord.broker.redis_backend import reaching_redis
from sqlchord.core.audit.records import Job
from sqlchord.core.audit.replies import Replies
from sqlchord.core.errors import ConflictError, SqlchordError, UnavailableError
from sqlchord.core.submissions import Submission, explain
from sqlchord.tasks.follow_ups import follow_up_job
from sqlchord.tasks.intake import Intake, find_entry
from sqlchord.tasks.runtime import Runtime

OWNER = "celery"
RETRY_SECONDS = 5
# Marks the second delivery, and holds its question's id.
ANSWERED_HEADER = "sqlchord_answered"


class Ask(Task):  # type: ignore[misc]
    name = task_name("ask")
    ignore_result = False
    max_retries = None
    # The caller has none of our classes, so its mistakes come back as a built-in one.
    throws = (ValueError,)
    # Logs and Flower show the answer's id, and none of its rows.
    resultrepr_maxsize = 40

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._replies = Replies(runtime.store.database, runtime.fleet)

    def run(self, /, *arguments: object, **fields: object) -> dict[str, Any]:
        try:
            if question_id := self.request.get(ANSWERED_HEADER):
                return self._answer(question_id)
            self._submit(_submission(arguments, fields))
        except UnavailableError as error:
            raise self.retry(countdown=RETRY_SECONDS, exc=ConnectionError(str(error))) from None
        except ConflictError:
            raise ValueError("This task id was used for another question. Use a new one.") from None
        except SqlchordError as error:
            raise ValueError(str(error)) from None
        raise Ignore

    def on_success(self, answer: dict[str, Any], *_: object) -> None:
        self._replies.forget(answer["id"])

    def on_answer(self, job: Job) -> None:
        if job.owner == OWNER:
            self.send_answers(job.question.id)

    def send_answers(self, question_id: str | None = None) -> None:
        """With no id, it makes up for every send that a crash or Redis lost."""
        patience = timedelta(seconds=self._runtime.settings.stall_seconds)
        for answered, stored in self._replies.claim(patience, question_id):
            options = json.loads(stored)
            options["headers"] = {**(options["headers"] or {}), ANSWERED_HEADER: answered}
            # It neither waits behind new questions nor expires now that the work is done.
            options |= {"queue": GLUE, "priority": INTERACTIVE_PRIORITY, "expires": None}
            with reaching_redis():
                self.apply_async(**options, argsrepr=f"({answered})")

    def _submit(self, sent: Submission) -> None:
        # From the task's id, so that a message delivered twice asks once.
        question_id = hashlib.sha256(f"{OWNER}\0{self.request.id}".encode()).hexdigest()[:32]
        self._runtime.submit(self._job(sent, question_id))
        self._replies.expect(question_id, json.dumps(self.request.as_execution_options()))
        # The answer may have come first.
        self.send_answers(question_id)

    def _job(self, sent: Submission, question_id: str) -> Job:
        runtime, request = self._runtime, sent.request()
        if sent.follow_up is None:
            intake = Intake(runtime, sent.role, sent.route, None, dataset=sent.dataset, owner=OWNER)
            return intake.single(request, question_id)
        entry = find_entry(runtime, sent.follow_up, sent.role)
        return follow_up_job(
            runtime,
            entry,
            request,
            question_id,
            route=sent.route,
            dataset=sent.dataset,
            owner=OWNER,
        )

    def _answer(self, question_id: str) -> dict[str, Any]:
        if not self._replies.is_expected(question_id):
            raise Ignore
        (answer,) = self._runtime.store.answers([question_id])
        return answer.model_dump(mode="json", exclude={"trace"})


def register_ask(runtime: Runtime) -> Ask:
    ask = Ask(runtime)
    runtime.app.register_task(ask)
    runtime.app.conf.task_routes = [_route]
    runtime.on_finish.append(ask.on_answer)
    return ask


def _route(name: str, *_: object, **__: object) -> dict[str, str] | None:
    """A caller's link that names no queue goes to Celery's default one, not to ours."""
    if name == Ask.name:
        return {"queue": ASK}
    return None if name.startswith(task_name("")) else {"queue": "celery"}


def _submission(arguments: tuple[object, ...], fields: dict[str, object]) -> Submission:
    match arguments:
        case [dict() as given]:
            fields = given | fields
        case [question] if "question" not in fields:
            fields = {"question": question} | fields
        case [_, *_]:
            raise ValueError("Pass the question as the one argument, and the rest by keyword.")
    try:
        return Submission.model_validate(fields)
    except ValidationError as error:
        raise ValueError(explain(error.errors()[0])) from None
