"""From an answer, or its correction, to an example for the bank."""

from collections import Counter
from dataclasses import dataclass

from pydantic import ValidationError
from sqlglot import exp

from sqlchord.core.answers import Question, Status
from sqlchord.core.artifacts import Generation
from sqlchord.core.audit.records import Entry
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import InputError, QueryError, RefusalError
from sqlchord.core.feedback.labelling import with_labels
from sqlchord.core.feedback.portability import engine_functions
from sqlchord.core.feedback.rating import answer_of
from sqlchord.core.feedback.store import Feedback
from sqlchord.core.feedback.validity import valid_days, with_as_of
from sqlchord.core.guard.limit import fixed_limit
from sqlchord.core.guard.parse import parse_query
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.language.cut import cut_question
from sqlchord.core.packs.bank import BankExample
from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.question_files import check_question
from sqlchord.core.sql.ctes import bind_as_of
from sqlchord.core.stages.execution import complete_query
from sqlchord.core.warehouse.rows import Rows

# Readings that a verified answer would otherwise lose, and that hold whatever the rows are.
_CONVENTIONS = ("measure", "computed", "period", "unit", "ranking", "default", "assumption")


@dataclass(frozen=True)
class Promotion:
    example: BankExample
    # What the example returns now.
    result: Rows
    # Those of its functions that another engine may lack.
    engine_functions: list[str]


def prepare(
    entry: Entry,
    feedback: Feedback | None,
    dataset: Dataset,
    *,
    sql: str | None = None,
    wording: str | None = None,
    reasoning: str = "",
) -> Promotion:
    """The example, once it has given the same rows as the query that it was made from."""
    if entry.warehouse not in (None, dataset.warehouse.fingerprint):
        raise InputError(
            f"The question {entry.job.question.id} was asked of another database, whose keys may "
            "mean other rows. Give the same --database."
        )
    question = _question(entry, wording)
    if not (sql := sql or (feedback.sql if feedback else None)):
        sql, conventions = _as_generated(entry, feedback)
        reasoning = reasoning or conventions
    try:
        expected = _run(sql, question, dataset)
        example = _example(sql, question, reasoning, dataset)
        result = _run(_as_retrieved(example, question, dataset), question, dataset)
    except (RefusalError, QueryError) as error:
        raise InputError(f"The SQL cannot be promoted. {error}") from None
    if Counter(map(tuple, result.rows)) != Counter(map(tuple, expected.rows)):
        raise InputError(
            "The SQL gives other rows once it is written as packs are, for PostgreSQL. Give "
            "plainer SQL with --sql, or add the example to bank.yaml yourself."
        )
    return Promotion(example, result, engine_functions(example.sql))


def _question(entry: Entry, wording: str | None) -> Question:
    answer, asked = answer_of(entry), entry.job.question
    if wording is None and (asked.pins or (asked.follows and _rests_on_a_choice(entry))):
        raise InputError(
            "This question needed a choice among namesakes, which its words do not carry. Give "
            "words that name the one meant, with --question."
        )
    if wording is None and asked.follows and not answer.standalone:
        raise InputError("This follow-up was not understood. Give it whole, with --question.")
    text = (answer.standalone or answer.question) if wording is None else wording
    check_question(text)
    return asked.model_copy(update={"text": " ".join(text.split()), "pins": (), "follows": None})


def _rests_on_a_choice(entry: Entry) -> bool:
    earlier = entry.job.question.follows
    return bool(earlier and (earlier.pins or earlier.choices))


def _as_generated(entry: Entry, feedback: Feedback | None) -> tuple[str, str]:
    """The SQL before a role's filters and the pack's CTEs went in, and what it takes as read."""
    answer = answer_of(entry)
    if feedback and feedback.rating == "bad":
        raise InputError("This answer is rated bad. Give the right query with --sql.")
    if answer.route == "verified":
        raise InputError("This answer came from the bank. To change it, give a query with --sql.")
    steps = [step for step in entry.steps if step.stage == "generation"]
    last = max(steps, key=lambda step: (step.pass_number, step.attempt), default=None)
    made = Generation.model_validate_json(last.artifact) if last else None
    if answer.status is not Status.ANSWERED or not (made and made.sql):
        raise InputError(f"This question ended as {answer.status}. Give its query with --sql.")
    kept = [reading for reading in made.readings if reading.kind in _CONVENTIONS]
    return made.sql, " ".join(f"{r.kind.capitalize()}: {r.meaning.rstrip('.')}." for r in kept)


def _example(sql: str, question: Question, reasoning: str, dataset: Dataset) -> BankExample:
    query = parse_query(sql, dataset.warehouse.dialect)
    # The guard's own limit, in a correction that was copied from an answer.
    if fixed_limit(query) == dataset.pack.policy.max_rows + 1:
        query.set("limit", None)
    spans = cut_question(question, dataset)
    query = with_as_of(with_labels(query, question.text, dataset), question, spans)
    if valid := valid_days(query, question, spans, dataset):
        reasoning = f"{reasoning} Its dates were written for {question.as_of}.".strip()
    try:
        return BankExample(
            question=question.text, reasoning=reasoning, sql=_pack_sql(query), valid=valid
        )
    except ValidationError as error:
        problem = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InputError(f"This cannot be an example: {problem}.") from None


def _pack_sql(query: exp.Query) -> str:
    # sqlglot would spell a placeholder as the driver does.
    named = query.transform(
        lambda node: exp.var(f":{node.name}") if isinstance(node, exp.Placeholder) else node
    )
    return named.sql(PACK_DIALECT, pretty=True, comments=False) + "\n"


def _as_retrieved(example: BankExample, question: Question, dataset: Dataset) -> str:
    query = dataset.parse(example.sql)
    bind_as_of(query, question.as_of)
    return dataset.warehouse.render(query)


def _run(sql: str, question: Question, dataset: Dataset) -> Rows:
    return run_guarded(complete_query(sql, question, dataset), dataset, tag=question.id)
