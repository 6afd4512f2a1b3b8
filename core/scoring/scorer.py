"""The three tiers, for the predictions of one question."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlchord.core.answers import Cell, Status
from sqlchord.core.errors import RefusalError
from sqlchord.core.packs.policy import Policy
from sqlchord.core.scoring.cases import Case
from sqlchord.core.scoring.database import Database, Query
from sqlchord.core.scoring.diagnosis import cause_in_trace, diagnose, difficulty_of
from sqlchord.core.scoring.gold import FAULTS, Gold, lacks_data, run_golds
from sqlchord.core.scoring.judge import Judge
from sqlchord.core.scoring.matching import Result
from sqlchord.core.scoring.predictions import Prediction
from sqlchord.core.scoring.trees import distance, least_distance
from sqlchord.core.scoring.verdicts import Cause, Sample, Verdict

SAMPLE_ROWS = 20
SAMPLE_CHARACTERS = 200

_CAUSE_BY_RULE: dict[str, Cause] = {"unknown_table": "tables", "unknown_column": "columns"}

# Fields of a `Verdict`.
Findings = dict[str, Any]


@dataclass(frozen=True)
class Rules:
    strict: bool = False
    # The rows that the questions need are missing, so only tier 1 can pass a prediction.
    schema_only: bool = False
    judge: Judge | None = None


class Scorer:
    """`databases` are copies with the same tables. The first decides; the rest are a test suite.

    `max_rows` is the limit under which our own answers were given.
    """

    def __init__(
        self,
        case: Case,
        databases: Sequence[Database],
        rules: Rules,
        max_rows: int = Policy().max_rows,
    ) -> None:
        self._case = case
        self._database, *self._copies = databases
        self._rules = rules
        self._max_rows = max_rows
        self._findings: dict[tuple[str, str], Findings] = {}
        self._gold_fault = None
        try:
            self.golds = run_golds(case, self._database) if case.sql else []
        except FAULTS as fault:
            self.golds, self._gold_fault = [], f"The gold SQL fails. {fault}"

    @property
    def fails_on_a_copy(self) -> bool:
        """Whether gold does, so that the copy tests nothing."""
        return bool(self.golds) and len(self._golds_on_copies) < len(self._copies)

    def score(self, prediction: Prediction | None, system: str | None = None) -> Verdict:
        """With no `prediction`, the verdict on `system` for having none."""
        if self._gold_fault:
            return unscored(self._case, prediction, self._gold_fault, system)
        findings: Findings = {"outcome": "missing", "detail": "There is no prediction."}
        if prediction:
            findings = self._examine(prediction)
        if self.golds:
            gold = self.golds[0]
            findings = {"difficulty": difficulty_of(gold.query)} | findings
            findings.setdefault("right_on_all_copies", False if self._golds_on_copies else None)
        if findings["outcome"] not in ("right", "unproven"):
            findings.setdefault("cause", "other")
        facts = _facts(self._case, prediction, system) | findings
        return Verdict(**facts, correct=findings["outcome"] == "right")

    def _examine(self, prediction: Prediction) -> Findings:
        if prediction.fault:
            return {"outcome": "invalid", "valid": False, "detail": prediction.fault}
        native = self._database.warehouse.dialect
        dialect = prediction.dialect or (not prediction.status and self._case.dialect) or native
        sql = prediction.statement(dialect, self._max_rows)
        if sql is None or prediction.status not in (None, Status.ANSWERED):
            return self._unanswered(prediction)
        if (sql, dialect) not in self._findings:
            self._findings[sql, dialect] = {"sql": sql, "answered": True} | self._try(sql, dialect)
            return self._findings[sql, dialect]
        return self._findings[sql, dialect] | {"judge_usage": None}

    def _unanswered(self, prediction: Prediction) -> Findings:
        status = prediction.status
        findings: Findings = {"detail": prediction.message or "It gave no SQL."}
        findings["needs_model"] = status is Status.NEEDS_MODEL
        if prediction.sql and status in (Status.FAILED, Status.REFUSED):
            findings |= {"sql": prediction.sql, "valid": False}
        # A crash is no way to detect an unanswerable question.
        if status is not Status.FAILED and not self.golds:
            return findings | {"outcome": "right"}
        outcome = "failed" if status is Status.FAILED else "declined"
        return findings | {
            "outcome": outcome,
            "cause": cause_in_trace(self._case, prediction.trace),
        }

    def _try(self, sql: str, dialect: str) -> Findings:
        query = None
        try:
            query = self._database.check(sql, dialect)
            result = self._database.run(query)
        except FAULTS as fault:
            rule = fault.rule if isinstance(fault, RefusalError) else ""
            findings = self._likeness(query, self._nearest(query)) if query and self.golds else {}
            cause = _CAUSE_BY_RULE.get(rule, "other") if self.golds else "other"
            return findings | {
                "outcome": "invalid",
                "valid": False,
                "detail": str(fault),
                "cause": cause,
            }
        if not self.golds:
            detail = "The question has no answer, and it gave one."
            return {"outcome": "wrong", "valid": True, "detail": detail, "sample": _sample(result)}
        return {"valid": True} | self._compare(query, result)

    def _compare(self, query: Query, result: Result) -> Findings:
        strict = self._rules.strict
        matches = [gold for gold in self.golds if not gold.difference(result, strict=strict)]
        proved = [gold for gold in matches if gold.query.form.is_equivalent(query.form)]
        gold = next(iter(proved or matches), None) or self._nearest(query)
        findings = self._likeness(query, gold)
        if not proved and (self._rules.schema_only or lacks_data(gold, self._database)):
            detail = "The trees differ, and there are no rows to compare them on."
            return findings | {"outcome": "unproven", "tier": 1, "detail": detail}
        if not matches:
            return findings | self._differing(query, result, gold)
        return findings | {
            "outcome": "right",
            "tier": 1 if proved else 2,
            "cause": None,
            # Right rows need the right keys, however the query came by them.
            "keys_right": None if findings["keys_right"] is None else True,
            "empty_gold": not proved and not gold.result.rows,
            "right_on_all_copies": self._holds_on_copies(query) if self._golds_on_copies else None,
        }

    def _likeness(self, query: Query, gold: Gold) -> Findings:
        case, ours, theirs = self._case, gold.query.form.outline, query.form.outline
        found = diagnose(case, gold.query, query, self._database)
        needs_keys = bool(case.lookup_keys or case.entity_keys)
        return {
            "gold_sql": gold.query.sql,
            "distance": distance(ours, theirs) if ours and theirs else None,
            "keys_right": (found.entities and found.lookups) if needs_keys else None,
            "tables_right": found.tables,
            "columns_right": found.columns,
            "cause": found.cause,
        }

    def _nearest(self, query: Query) -> Gold:
        def remoteness(gold: Gold) -> float:
            ours, theirs = gold.query.form.outline, query.form.outline
            return least_distance(ours, theirs) if ours and theirs else 1

        return min(self.golds, key=remoteness)

    def _differing(self, query: Query, result: Result, gold: Gold) -> Findings:
        ours, theirs = _sample(gold.result, result), _sample(result, gold.result)
        detail = gold.difference(result, strict=self._rules.strict)
        findings = {"outcome": "wrong", "detail": detail, "gold_sample": ours, "sample": theirs}
        # The judge would forgive what only `strict` forbids.
        if not self._rules.judge or not gold.difference(result, strict=False):
            return findings
        sides = (gold.query.sql, ours), (query.sql, theirs)
        opinion, usage = self._rules.judge.rule(self._case.question, *sides, str(detail))
        if opinion is None:
            return findings | {"judge_usage": usage}
        ruled = {"tier": 3, "judge_usage": usage, "detail": f"{detail} Judge: {opinion.reason}"}
        return findings | ruled | ({"outcome": "right", "cause": None} if opinion.same else {})

    def _holds_on_copies(self, query: Query) -> bool:
        for copy, golds in self._golds_on_copies:
            try:
                result = copy.run(copy.check(query.sql, query.dialect))
            except FAULTS:
                return False
            if all(gold.difference(result, strict=self._rules.strict) for gold in golds):
                return False
        return True

    @cached_property
    def _golds_on_copies(self) -> list[tuple[Database, list[Gold]]]:
        found = []
        for copy in self._copies:
            with suppress(*FAULTS):
                found.append((copy, run_golds(self._case, copy)))
        return found


def unscored(
    case: Case | None, prediction: Prediction | None, why: str, system: str | None = None
) -> Verdict:
    return Verdict(**_facts(case, prediction, system), correct=False, counted=False, detail=why)


def _facts(case: Case | None, prediction: Prediction | None, system: str | None) -> Findings:
    facts: Findings = {"system": system, "predicted": prediction is not None}
    if case:
        facts |= case.model_dump(include={"id", "question", "db", "category"})
        facts |= {"gold_sql": case.sql, "labelled_difficulty": case.difficulty}
        facts["answerable"] = bool(case.sql)
    if prediction:
        facts |= prediction.model_dump(include={"id", "system", "route", "usage"})
        facts["seconds"] = prediction.latency
    return facts


def _sample(result: Result, other: Result | None = None) -> Sample:
    """Where not all rows fit, those that `other` lacks come first."""

    def shortened(cell: Cell) -> Cell:
        is_long = isinstance(cell, str) and len(cell) > SAMPLE_CHARACTERS
        return f"{str(cell)[:SAMPLE_CHARACTERS]}…" if is_long else cell

    rows = result.rows
    if other and len(rows) > SAMPLE_ROWS:
        shared = set(map(tuple, other.rows))
        rows = sorted(rows, key=lambda row: tuple(row) in shared)
    shown = [list(map(shortened, row)) for row in rows[:SAMPLE_ROWS]]
    return Sample(columns=result.columns, rows=shown, size=len(rows))
