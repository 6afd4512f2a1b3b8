"""Holding a batch to its budget, without dropping a question that has been partly paid for.

Before its first call, a question reserves what it is likely to cost in all. So a batch runs at
full width while much is left, narrows to one question at a time near the end, and then stops.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

import sqlalchemy as sa

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.answers import Budget, Usage
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import Job
from sqlchord.core.audit.tables import questions
from sqlchord.core.errors import BusyError, SettingsError, SqlchordError
from sqlchord.core.models.tokens import Tokens, cost_of
from sqlchord.core.spending.tables import calls, reservations

# What questions cost is learnt from those that made the batch's latest calls.
_LATEST_CALLS = 300
_ENOUGH_QUESTIONS = 3
# Beside others, a question reserves this many times the dearest of those.
_MARGIN = 2
# Until enough have ended, it reserves this many times its first prompt, or the dearest if more.
_BLIND_MARGIN = 30
_WAIT_SECONDS = (0.5, 4.0)


class BudgetError(SqlchordError):
    """What is left of a batch's budget would not pay for another question."""


class _Account(NamedTuple):
    """A budget in one unit."""

    flag: str
    limit: float
    spent: float
    # What each of the latest questions cost, and the first prompt of this one.
    latest: list[float]
    first_prompt: float

    @property
    def dearest(self) -> float:
        return max(self.latest, default=0)

    def has_room_for_one(self) -> bool:
        return self.spent < self.limit and self.spent + self.dearest <= self.limit

    def has_room_for(self, questions: int) -> bool:
        if len(self.latest) < _ENOUGH_QUESTIONS:
            share = _BLIND_MARGIN * max(self.first_prompt, self.dearest)
        else:
            share = _MARGIN * self.dearest
        return self.spent + questions * share <= self.limit


def reserve(
    database: Database,
    job: Job,
    budget: Budget,
    spent: Callable[[], Usage],
    first_prompt: int,
    prices: ModelSettings,
) -> None:
    """Let a question start to spend, or raise: `BusyError` to wait, `BudgetError` to end it."""

    def check(others: int) -> None:
        # Read after the count, so a question that has just ended is in one or the other.
        accounts = _accounts(budget, spent(), _latest(database, job), first_prompt, prices)
        for account in accounts:
            if not account.has_room_for_one():
                raise BudgetError(_used_up(account, job))
        if others and not all(account.has_room_for(others + 1) for account in accounts):
            raise BusyError(
                "What is left of the batch's budget is reserved for the questions under way.",
                random.uniform(*_WAIT_SECONDS),
                own_limit=True,
            )

    try:
        check(_other_holders(database, job))
        database.write(
            database.insert(reservations), question_id=job.question.id, batch_id=job.batch_id
        )
        # Of two that reserve at once, at least one sees the other here.
        check(_other_holders(database, job))
    except (BusyError, BudgetError):
        database.write(reservations.delete().where(reservations.c.question_id == job.question.id))
        raise


def _other_holders(database: Database, job: Job) -> int:
    ended = sa.exists().where(
        questions.c.id == reservations.c.question_id, questions.c.status.is_not(None)
    )
    of_batch = reservations.c.batch_id == job.batch_id
    database.write(reservations.delete().where(of_batch, ended))
    count = sa.select(sa.func.count()).where(
        of_batch, reservations.c.question_id != job.question.id
    )
    return int(database.read(count)[0][0])


def _latest(database: Database, job: Job) -> list[tuple[int, float]]:
    """The tokens and the cost of each of the batch's latest questions that paid and have ended."""
    latest = (
        sa.select(calls.c.question_id)
        .where(calls.c.batch_id == job.batch_id)
        .order_by(calls.c.finished_at.desc())
        .limit(_LATEST_CALLS)
    )
    tokens = sa.func.sum(calls.c.tokens)
    totals = (
        sa.select(tokens, sa.func.sum(calls.c.cost))
        .join(questions)
        .where(calls.c.question_id.in_(latest), questions.c.status.is_not(None))
        .group_by(calls.c.question_id)
        .having(tokens > 0)
    )
    return [(tokens, cost or 0.0) for tokens, cost in database.read(totals)]


def _accounts(
    budget: Budget,
    spent: Usage,
    latest: list[tuple[int, float]],
    first_prompt: int,
    prices: ModelSettings,
) -> list[_Account]:
    accounts = []
    if budget.tokens is not None:
        tokens = spent.input_tokens + spent.output_tokens
        each: list[float] = [tokens for tokens, _ in latest]
        accounts.append(_Account("--budget-tokens", budget.tokens, tokens, each, first_prompt))
    if budget.cost is not None:
        first_cost = cost_of(Tokens(first_prompt), prices)
        if first_cost is None or spent.cost is None:
            raise SettingsError(
                "A budget in money needs a price for every call of the batch. Set "
                "SQLCHORD_PRICE_INPUT and SQLCHORD_PRICE_OUTPUT on every worker, or give the "
                "budget in tokens."
            )
        each = [cost for _, cost in latest]
        accounts.append(_Account("--budget-cost", budget.cost, spent.cost, each, first_cost))
    return accounts


def _used_up(account: _Account, job: Job) -> str:
    unit = " tokens" if account.flag == "--budget-tokens" else ""
    spent, limit = (f"{round(amount, 6):,.12g}" for amount in (account.spent, account.limit))
    remedy = "Ask it again in a batch with a larger one."
    if job.window_size:
        remedy = f"Go on with a larger one: sqlchord retry {job.batch_id} {account.flag} N"
    return (
        f"The batch has spent {spent} of its budget of {limit}{unit}, so this question was not "
        f"sent to the model. {remedy}"
    )
