"""The text that stands for a question in every search, so that it is embedded once."""

import re

from sqlchord.core.answers import Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.linking import link_mention
from sqlchord.core.language.spans import Mention, Spans

_PARTICULAR_DATE = re.compile(r"\d\d")


def topic_of(question: Question, spans: Spans, dataset: Dataset) -> str:
    """The question with its entities masked and without particular dates.

    Both pull a search off course: "at the end of fiscal 2024" is near every row about a period.
    """
    text = question.text
    for mention in spans.mentions:
        if _is_surely_a_name(mention, dataset):
            text = _replaced(text, mention.text, mention.table)
    for when in spans.dates:
        if _PARTICULAR_DATE.search(when.words):
            text = _replaced(text, when.words, "")
    return " ".join(text.split())


def _is_surely_a_name(mention: Mention, dataset: Dataset) -> bool:
    """A rare word can pass for a name, and may be just the word that a search needs."""
    if dataset.pack.references.entities[mention.table].resolver:
        return True
    link = link_mention(mention, dataset)
    return link is not None and not link.namesakes


def _replaced(text: str, words: str, replacement: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(words)}(?!\w)", lambda _: replacement, text, count=1)
