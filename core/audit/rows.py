"""Between a question's row and its records."""

from typing import Any

from sqlchord.core.answers import Answer
from sqlchord.core.audit.records import Job, now
from sqlchord.core.audit.tables import questions

IS_OPEN = questions.c.status.is_(None)
JOB_COLUMNS = (questions.c.job, questions.c.fleet, questions.c.deadline)


def job_of(row: Any) -> Job:
    """A batch's question gets its fleet and deadline when its turn comes, in their own columns."""
    job = Job.model_validate_json(row.job)
    return job.model_copy(update={"fleet": row.fleet, "deadline": row.deadline or job.deadline})


def accepted(job: Job, *, held: bool = False) -> dict[str, object]:
    moment = now()
    return {
        "id": job.question.id,
        "fleet": job.fleet,
        "owner": job.owner,
        "dataset": job.question.dataset,
        "role": job.question.role,
        "batch_id": job.batch_id,
        "position": job.position,
        "job": job.model_dump_json(),
        "accepted_at": moment,
        "deadline": None if held else job.deadline,
        "submitted_at": None if held else moment,
        "submissions": 0 if held else 1,
    }


def ended(answer: Answer | None) -> dict[str, object]:
    return {
        "status": answer and answer.status.value,
        "route": answer and answer.route,
        "finished_at": answer and now(),
        "answer": answer and answer.to_json(),
    }
