"""Bank examples that are near duplicates of test questions, and would flatter a pack's figures."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from rapidfuzz import fuzz
from sqlglot import exp

from sqlchord.core.answers import Key, Record
from sqlchord.core.dataset import Dataset
from sqlchord.core.models.visible import visible_query
from sqlchord.core.packs.bank import normalized_question
from sqlchord.core.scoring.cases import Case
from sqlchord.core.scoring.database import Database, Query
from sqlchord.core.scoring.gold import FAULTS
from sqlchord.core.scoring.trees import Tree, distance, least_distance
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.stages.retrieval import canonical_label

NEAR_WORDING = 0.9
NEAR_SQL = 0.95


class NearDuplicate(Record):
    id: Key
    question: str
    example: str
    # Each from 0 to 1. That of the SQL is one less the edit distance, and None if it is not near.
    wording: float
    sql: float | None


@dataclass(frozen=True)
class _Example:
    question: str
    outline: Tree | None


class BankOverlap:
    def __init__(self, dataset: Dataset, database: Database) -> None:
        label = canonical_label(dataset) or ""
        filled = (example.filled(label) for example in dataset.pack.bank.examples)
        self._examples = [
            _Example(example.question, _outline(example.sql, dataset, database))
            for example in filled
        ]

    def near_duplicate(self, case: Case, gold: Query | None) -> NearDuplicate | None:
        found = []
        for example in self._examples:
            texts = map(normalized_question, (case.question, example.question))
            wording = round(fuzz.token_sort_ratio(*texts) / 100, 3)
            sql = _overlap(example.outline, gold.form.outline if gold else None)
            if sql or wording >= NEAR_WORDING:
                pair = {"question": case.question, "example": example.question}
                found.append(NearDuplicate(id=case.id, wording=wording, sql=sql, **pair))
        return max(found, key=lambda near: max(near.wording, near.sql or 0), default=None)


def _outline(pack_sql: str, dataset: Dataset, database: Database) -> Tree | None:
    if isinstance(query := visible_query(pack_sql, dataset), exp.Query):
        with suppress(*FAULTS):
            sql = dataset.warehouse.render(expand_ctes(query, dataset, date.today()))
            return database.check(sql, dataset.warehouse.dialect).form.outline
    return None


def _overlap(one: Tree | None, other: Tree | None) -> float | None:
    if one is None or other is None or 1 - least_distance(one, other) < NEAR_SQL:
        return None
    apart = distance(one, other)
    return round(1 - apart, 3) if apart is not None and 1 - apart >= NEAR_SQL else None
