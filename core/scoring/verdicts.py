"""The verdict on one prediction. Files hold these: add fields, with defaults, and no more."""

import json
from typing import Literal

from sqlchord.core.answers import Cell, Key, Record, Usage

Outcome = Literal[
    "right", "wrong", "invalid", "declined", "failed", "missing", "unproven", "unscored"
]
Cause = Literal["entity", "lookup", "tables", "columns", "other"]
Difficulty = Literal["simple", "moderate", "complex"]


class Sample(Record):
    """Some rows of a result, and how many it has."""

    columns: list[str]
    rows: list[list[Cell]]
    size: int


class Verdict(Record):
    id: Key
    system: str | None = None
    correct: bool
    tier: Literal[1, 2, 3] = 2
    outcome: Outcome = "unscored"
    # False for what the figures leave out: an unscored line, or one that a later line replaces.
    counted: bool = True
    detail: str | None = None
    cause: Cause | None = None
    distance: float | None = None

    answerable: bool = True
    predicted: bool = True
    answered: bool = False
    # Each of these is None where it does not apply, or cannot be told.
    valid: bool | None = None
    keys_right: bool | None = None
    tables_right: bool | None = None
    columns_right: bool | None = None
    right_on_all_copies: bool | None = None
    # Gold gave no rows, so any query that gives none would have passed.
    empty_gold: bool = False
    # It gave up for want of a model, which says nothing about the question.
    needs_model: bool = False
    # In a file of verdicts: the answerable questions of this system that have no line there.
    unpredicted: int = 0

    db: str | None = None
    route: str | None = None
    category: str | None = None
    difficulty: Difficulty | None = None
    labelled_difficulty: str | None = None
    seconds: float | None = None
    usage: Usage | None = None
    judge_usage: Usage | None = None

    question: str | None = None
    gold_sql: str | None = None
    sql: str | None = None
    # Kept where the rows differ.
    gold_sample: Sample | None = None
    sample: Sample | None = None

    @property
    def is_right(self) -> bool:
        """Without the judge's word."""
        return self.correct and self.tier < 3

    @property
    def is_void(self) -> bool:
        """Whether its question could not be scored, for want of gold rows or of a database."""
        return self.outcome == "unscored" and self.question is not None

    def to_line(self) -> str:
        """One line of JSON, which holds no rows of the warehouse."""
        left_out = {"gold_sample", "sample"} | ({"system"} if self.system is None else set())
        return json.dumps(self.model_dump(mode="json", exclude=left_out))
