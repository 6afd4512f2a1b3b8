"""Cutting a question into spans."""

from sqlchord.core.answers import Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.spans import Spans


def cut_question(question: Question, dataset: Dataset) -> Spans:
    return Spans(masked=question.text)
