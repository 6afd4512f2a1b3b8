"""Retrieval: the bank examples nearest to a question."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Example, Retrieval
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import RefusalError, UnavailableError
from sqlchord.core.language.spans import Spans
from sqlchord.core.models.briefing import redacted
from sqlchord.core.models.settings import model_settings
from sqlchord.core.models.visible import holds_row, visible_query
from sqlchord.core.packs.bank import ENTITY_SLOT, normalized_question
from sqlchord.core.sql.ctes import bind_as_of
from sqlchord.core.stages.topic import topic_of
from sqlchord.core.vectors.search import Corpus, without_search

EXAMPLES = 3


@dataclass(frozen=True)
class _Worked:
    question: str
    reasoning: str
    query: exp.Expr
    holds_on: Callable[[date], bool]


class _UsableBank:
    """The examples that this warehouse and role can run, with the canonical entity filled in."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._worked: list[_Worked] = []
        self._rendered: dict[tuple[int, date], str] = {}
        bank = dataset.pack.bank
        label = canonical_label(dataset)
        masked = []
        for example in bank.examples:
            if label is None and ENTITY_SLOT in example.question + example.sql:
                continue
            filled = example.filled(label or "")
            if (query := visible_query(filled.sql, dataset)) is not None:
                reasoning = redacted(filled.reasoning, dataset)
                self._worked.append(_Worked(filled.question, reasoning, query, example.holds_on))
                table = bank.entity.table if bank.entity else ""
                masked.append(example.question.replace(ENTITY_SLOT, table))
        self.corpus = Corpus(dataset, masked)
        self._places = {
            normalized_question(each.question): at for at, each in enumerate(self._worked)
        }

    def verified(self, question: Question) -> Example | None:
        at = self._places.get(normalized_question(question.text))
        # A pin may choose a namesake of the canonical entity.
        if at is None or question.pins or not self._worked[at].holds_on(question.as_of):
            return None
        return self.example(at, 1, question.as_of)

    def example(self, at: int, similarity: float, as_of: date) -> Example:
        worked = self._worked[at]
        if (at, as_of) not in self._rendered:
            query = worked.query.copy()
            bind_as_of(query, as_of)
            self._rendered[at, as_of] = self._dataset.warehouse.render(query)
        return Example(
            question=worked.question,
            reasoning=worked.reasoning,
            sql=self._rendered[at, as_of],
            similarity=round(similarity, 3),
        )


def retrieve(question: Question, spans: Spans, dataset: Dataset) -> Retrieval:
    bank = dataset.derived(_UsableBank)
    verified = bank.verified(question)
    if "retrieval" in model_settings().left_out:
        return Retrieval(verified=verified)
    try:
        hits = bank.corpus.nearest(topic_of(question, spans, dataset), EXAMPLES)
    except UnavailableError as error:
        return Retrieval(verified=verified, warning=without_search(error))
    examples = [bank.example(*hit, question.as_of) for hit in hits]
    return Retrieval(examples=examples, verified=verified)


def canonical_label(dataset: Dataset) -> str | None:
    if (entity := dataset.pack.bank.entity) is None:
        return None
    for label in entity.labels:
        try:
            if holds_row(entity.table, dataset.key_of(entity.table, label), dataset):
                return label
        except (UnknownLabelError, RefusalError):
            continue
    return None
