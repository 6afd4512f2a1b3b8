"""A plain question's text, with its telling words and the facts of its plan."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.mentions import find_mentions
from sqlchord.core.language.periods import Period
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.language.segments import Sentence
from sqlchord.core.language.spans import Mention
from sqlchord.core.planner import plan as plans
from sqlchord.core.planner.relational import meanings
from sqlchord.core.planner.relational.lattice import Lattice
from sqlchord.core.planner.relational.reading import read_plain
from sqlchord.core.planner.unread import UnreadError


class Sort(Enum):
    """Words of one sort can stand in for each other."""

    VALUE = (meanings.Stored, meanings.Name, meanings.Flag, meanings.Text)
    PERIOD = (Period,)
    NUMBER = (Amount,)
    COLUMN = (meanings.Column, Plain.YEAR, Plain.MONTH)
    NOUN = (meanings.Noun,)
    AGGREGATE = (Plain.SUM, Plain.AVERAGE, Plain.MAX, Plain.MIN, Plain.HIGHEST, Plain.LOWEST)
    RANK = (
        *(meanings.Superlative, Plain.HIGHEST, Plain.LOWEST, Plain.LARGEST, Plain.SMALLEST),
        *(Plain.MOST, Plain.LEAST, Plain.COMMONEST, Plain.RAREST, Plain.LATEST, Plain.EARLIEST),
        *(Plain.OLDEST, Plain.YOUNGEST, Plain.TOP, Plain.BOTTOM),
    )
    DIRECTION = (
        *(Plain.ASCENDING, Plain.DESCENDING, Plain.LEAST_FIRST, Plain.MOST_FIRST),
        *(Plain.EARLIEST_FIRST, Plain.LATEST_FIRST),
    )


class Facet(Enum):
    SUBJECT = auto()
    OUTPUT = auto()
    GROUP = auto()
    FILTER = auto()
    # The way to a related table that a filter is on.
    JOIN = auto()
    RANKED = auto()
    ORDER = auto()
    LIMIT = auto()


class Fact(NamedTuple):
    facet: Facet
    value: object
    # What a filter tests.
    tested: object = None
    negated: bool = False


class Span(NamedTuple):
    """Of tokens."""

    start: int
    end: int


class Wording:
    def __init__(self, question: Question, dataset: Dataset) -> None:
        self.question, self.dataset, self.text = question, dataset, question.text

    def reworded(self, text: str) -> "Wording":
        tidy = re.sub(r" (?=[,?!.](?: |$))", "", " ".join(text.split()))
        question = self.question.model_copy(update={"text": tidy})
        return Wording(question, self.dataset)

    @cached_property
    def facts(self) -> frozenset[Fact]:
        """There are none if the planner declines it."""
        try:
            read = read_plain(self.question, self.dataset, self._mentions)
        except UnreadError:
            return frozenset()
        return frozenset(_facts(read.plan, read.links))

    def of(self, *facets: Facet) -> frozenset[Fact]:
        return frozenset(fact for fact in self.facts if fact.facet in facets)

    @cached_property
    def lattice(self) -> Lattice:
        return Lattice(self.question, self._mentions, self.dataset)

    @cached_property
    def _mentions(self) -> list[Mention]:
        return find_mentions(Sentence(self.question, self.dataset), self.dataset)

    def __len__(self) -> int:
        return len(self.lattice.tokens)

    def spans(self, *sorts: object) -> list[Span]:
        """Of the words that may have these meanings, but for those inside a longer one."""
        found = {
            Span(word.start, word.end)
            for at in range(len(self))
            for sort in sorts
            for word in self.lattice.ahead(at, sort)
        }
        return sorted(
            span
            for span in found
            if not any(s != span and s.start <= span.start and span.end <= s.end for s in found)
        )

    def words(self, start: int, end: int) -> str:
        return self.lattice.words(start, end) if start < end else ""

    def before(self, at: int) -> str:
        return self.text[: self.lattice.tokens[at].start] if at < len(self) else f"{self.text} "

    def after(self, end: int) -> str:
        return self.text[self.lattice.tokens[end - 1].end :] if end else f" {self.text}"

    def spliced(self, start: int, end: int, words: str) -> str:
        gap = " " if start == end else ""
        return f"{self.before(start)}{gap}{words}{gap}{self.after(end)}"

    def appended(self, words: str) -> str:
        body = self.text.rstrip("?!. ")
        return f"{body}{'' if words.startswith(',') else ' '}{words}{self.text[len(body) :]}"


def _facts(plan: plans.Plan, links: Sequence[Link]) -> Iterator[Fact]:
    yield Fact(Facet.SUBJECT, plan.table)
    for value in set(plan.outputs) - set(plan.context):
        is_group = plan.is_grouped and not plans.is_aggregate(value)
        yield Fact(Facet.GROUP if is_group else Facet.OUTPUT, value)
    if ranking := plan.ranking:
        yield from (Fact(Facet.RANKED, ranking.value), Fact(Facet.ORDER, ranking.descending))
        yield from [Fact(Facet.LIMIT, ranking.limit)] if ranking.limit else []
    # That a group has a value is the planner's doing, and nothing that was said.
    unsaid = [plans.Known(v) for v in plan.outputs if isinstance(v, plans.Attribute)]
    said = [each for each in plan.filters if not (plan.is_grouped and each in unsaid)]
    yield from _conditions(said, links)


def _conditions(filters: Sequence[plans.Filter], links: Sequence[Link]) -> Iterator[Fact]:
    for each in filters:
        negated = getattr(each, "negated", False)
        match each:
            case plans.Related(attribute, inner) | plans.Versus(attribute, _, inner):
                how = getattr(each, "operator", None)
                yield Fact(Facet.JOIN, (attribute, how, inner.outputs), negated=negated)
                yield from _conditions(inner.filters, links)
            case plans.Named(places, role):
                keys = frozenset(links[at].id for at in places)
                yield Fact(Facet.FILTER, keys, (links[places[0]].table, role), negated)
            case _:
                tested = getattr(each, "attribute", None) or getattr(each, "value", None)
                yield Fact(Facet.FILTER, each, tested or type(each), negated)
