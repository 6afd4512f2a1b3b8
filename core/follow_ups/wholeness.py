"""Telling a whole question from one that leans on another."""

import re

from sqlchord.core.answers import Question, Status
from sqlchord.core.artifacts import Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.follow_ups.parts import Cut, Kind
from sqlchord.core.follow_ups.phrasing import PRONOUN, Mode, read_phrasing
from sqlchord.core.follow_ups.relational.wording import Sort, Wording
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Cue, SizeWord, Unknown
from sqlchord.core.packs.bank import ENTITY_SLOT, Bank, BankExample, normalized_question
from sqlchord.core.planner.unread import says

_LONGEST_FRAGMENT = 7
_ASKING = (Kind.MEASURE, Kind.ATTRIBUTE, Kind.COUNT, Kind.ORDER, Kind.AGGREGATE, Kind.BOUND)
_MODIFYING = (Kind.TIME, Kind.CURRENCY, Kind.INTERVAL, Kind.GROUPING, Kind.NUMBER, Kind.ORDER)
_WH_WORDS = (Sense.WHO, Sense.WHAT, Sense.WHEN, Sense.WHERE, Sense.HOW_MUCH, Sense.HOW_BIG)
_OPENS_A_MODIFIER = re.compile(
    r"(?:in|for|by|per|since|excluding|without)(?: \S+){1,3}|(?:top|bottom) \w+", re.IGNORECASE
)
_OF_THEM = re.compile(r"\bof (?:them|those|these)\b", re.IGNORECASE)

FRAGMENT = Verdict(
    status=Status.NEEDS_CLARIFICATION,
    message="This reads as a follow-up, and names no earlier question. Give that answer's id "
    "(--follow-up ID, or follow_up), or ask the whole question.",
)


def is_whole(cut: Cut) -> bool:
    """Whether it says both what it is about and what it wants to know."""
    if not (cut.of(Kind.NAME) or cut.nouns) or refers_back(cut):
        return False
    # "Backed by Acme" does not say what is.
    if isinstance(cut.pieces[0].term, Action) and not cut.nouns:
        return False
    is_a_listing = re.match(r"(?:list|name|find)\b", cut.text, re.IGNORECASE)
    has_verb = any(
        isinstance(term, Action | Cue | SizeWord) or says(term, *_WH_WORDS) for term in cut.loose
    )
    is_named_event = cut.of(Kind.NAME) and cut.of(Kind.NOUN)
    return bool(cut.of(*_ASKING) or is_a_listing or has_verb or is_named_event)


def leans_on(cut: Cut, earlier: Cut) -> bool:
    """Whether words that could stand alone leave out what the earlier question gives.

    After a ranking by revenue, "top 5 banks" does. So does "how many rounds?" after anything.
    """
    if cut.of(Kind.NAME, Kind.MEASURE, Kind.ATTRIBUTE) or not earlier.plans:
        return False
    if cut.of(Kind.ORDER) and earlier.of(Kind.ORDER) and earlier.of(Kind.MEASURE):
        return cut.plans[0].table == earlier.plans[0].table
    return len(cut.of(Kind.NOUN, Kind.FILTER, Kind.CONDITION, Kind.TIME, Kind.BOUND)) < 2


def refers_back(cut: Cut) -> bool:
    """Whether it has a pronoun with nothing before it to stand for."""
    subjects = cut.of(Kind.NAME, Kind.NOUN, Kind.FILTER)
    pronoun = PRONOUN.search(cut.text)
    return bool(pronoun) and not any(pronoun and part.end <= pronoun.start() for part in subjects)


def is_in_bank(text: str, dataset: Dataset) -> bool:
    return normalized_question(text) in dataset.derived(_bank_questions)


def _bank_questions(dataset: Dataset) -> set[str]:
    return {
        asked
        for example in dataset.pack.bank.examples
        for asked in wordings_of(example, dataset.pack.bank)
    }


def wordings_of(example: BankExample, bank: Bank) -> set[str]:
    labels = bank.entity.labels if bank.entity else [""]
    return {normalized_question(example.question.replace(ENTITY_SLOT, label)) for label in labels}


def is_fragment(question: Question, dataset: Dataset) -> bool:
    """Whether a question with no earlier one is only a change to one, such as "and for 2023?"."""
    # Nearly every question leaves by one of these two, without being cut.
    if len(question.text.split()) > _LONGEST_FRAGMENT:
        return False
    phrasing = read_phrasing(question.text)
    is_marked = phrasing.mode not in (Mode.PLAIN, Mode.DROP)
    if not (
        is_marked or _OPENS_A_MODIFIER.fullmatch(phrasing.rest) or PRONOUN.search(phrasing.rest)
    ):
        return False
    if is_in_bank(question.text, dataset):
        return False
    plain = Wording(question, dataset)
    if dataset.pack.semantics.relational and plain.spans(*Sort.NOUN.value):
        return False
    cut = Cut(question.model_copy(update={"text": phrasing.rest}), dataset)
    # A word that the planner lacks may be the subject, for a model to read.
    if is_whole(cut) or any(isinstance(term, Unknown) for term in cut.loose):
        return False
    if refers_back(cut):
        return bool(_OF_THEM.search(cut.text)) or not cut.of(Kind.NAME, Kind.NOUN, Kind.FILTER)
    return is_marked or all(part.kind in _MODIFYING or part.lead for part in cut.parts)
