"""`bank.yaml`: worked examples around one canonical entity."""

from datetime import date
from typing import Self

import sqlglot
from pydantic import Field, field_validator, model_validator
from sqlglot import exp

from sqlchord.core.packs.files import PACK_DIALECT, EntryError, PackModel, Sql

ENTITY_SLOT = "{entity}"


class CanonicalEntity(PackModel):
    table: str
    # The first label that the warehouse holds fills `{entity}` in every example.
    labels: list[str] = Field(min_length=1)


class Days(PackModel):
    first: date
    last: date


class BankExample(PackModel):
    question: str = Field(min_length=1)
    reasoning: str = ""
    sql: Sql
    # For SQL with fixed dates: the `as_of` days on which it is the verified answer.
    valid: Days | None = None

    def filled(self, entity: str) -> Self:
        """With a label in place of `{entity}`."""
        labels = {"question": entity, "reasoning": entity, "sql": entity.replace("'", "''")}
        texts = {name: getattr(self, name).replace(ENTITY_SLOT, labels[name]) for name in labels}
        return self.model_copy(update=texts)

    def holds_on(self, day: date) -> bool:
        return self.valid is None or self.valid.first <= day <= self.valid.last

    @field_validator("sql")
    @classmethod
    def _is_one_query(cls, sql: str) -> str:
        if not isinstance(sqlglot.parse_one(sql, read=PACK_DIALECT), exp.Query):
            raise ValueError("this is not one query. Write a single SELECT")
        return sql

    @model_validator(mode="after")
    def _names_the_entity_in_both(self) -> Self:
        if (ENTITY_SLOT in self.question) != (ENTITY_SLOT in self.sql):
            raise ValueError(
                f"only one of the question and the SQL has {ENTITY_SLOT}. Put it in both"
            )
        return self


class Bank(PackModel):
    entity: CanonicalEntity | None = None
    examples: list[BankExample] = []

    @model_validator(mode="after")
    def _can_fill_the_slot(self) -> Self:
        if self.entity is None and any(ENTITY_SLOT in each.question for each in self.examples):
            raise ValueError(f"an example has {ENTITY_SLOT}. Add an entity, with table and labels")
        return self

    @model_validator(mode="after")
    def _asks_nothing_twice(self) -> Self:
        # Only one of the two could be the verified answer.
        asked: set[str] = set()
        for at, example in enumerate(self.examples):
            if (question := normalized_question(example.question)) in asked:
                problem = f"two examples ask '{example.question}'. Remove one"
                raise EntryError(problem, "examples", at)
            asked.add(question)
        return self


def normalized_question(question: str) -> str:
    """Only case, spacing, curly quotes and closing punctuation are forgiven; `>` is not `<`."""
    return " ".join(question.casefold().replace("\u2019", "'").split()).rstrip("?.! ")
