"""Tier 3: a model's word on results that still differ."""

import json
import time
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

from sqlchord.core.answers import Usage
from sqlchord.core.artifacts import ModelCall
from sqlchord.core.errors import BusyError, ModelError, UnavailableError
from sqlchord.core.models.chat import ChatModel, Messages
from sqlchord.core.models.replies import Reply
from sqlchord.core.scoring.verdicts import Sample
from sqlchord.core.usage import usage_of

TRIES = 3
LONGEST_WAIT_SECONDS = 30
# After this many failures in a row, the rest of the run goes without the judge.
MAX_FAILURES = 3


class Opinion(Reply):
    reason: str = ""
    same: bool


class Ruling(NamedTuple):
    opinion: Opinion | None
    usage: Usage


class Judge:
    def __init__(self, model: ChatModel, on_warning: Callable[[str], None]) -> None:
        self.name = model.name
        self._model = model
        self._warn = on_warning
        self._rules = files(__package__).joinpath("judge.md").read_text(encoding="utf-8")
        self._opinions: dict[str, Opinion] = {}
        self._failures = 0

    def rule(
        self,
        question: str,
        gold: tuple[str, Sample],
        predicted: tuple[str, Sample],
        difference: str,
    ) -> Ruling:
        """Each side is SQL with its rows. There is no opinion if the model gives none."""
        sides = {
            name: {"sql": sql, **sample.model_dump()}
            for name, (sql, sample) in (("gold", gold), ("predicted", predicted))
        }
        text = json.dumps(
            {"question": question, **sides, "difference": difference}, ensure_ascii=False
        )
        calls: list[ModelCall] = []
        if text not in self._opinions and self._failures < MAX_FAILURES:
            messages = [
                {"role": "system", "content": self._rules},
                {"role": "user", "content": text},
            ]
            try:
                self._opinions[text] = self._ask(messages, calls)
                self._failures = 0
            except (ModelError, UnavailableError) as error:
                self._failures += 1
                scope = "all further pairs" if self._failures == MAX_FAILURES else "a pair"
                self._warn(f"The judge gave no verdict, so tier 2's stands for {scope}. {error}")
        return Ruling(self._opinions.get(text), usage_of(calls))

    def _ask(self, messages: Messages, calls: list[ModelCall]) -> Opinion:
        for _ in range(TRIES - 1):
            try:
                return self._model.ask("judge", messages, Opinion, calls)
            except BusyError as busy:
                time.sleep(min(busy.seconds, LONGEST_WAIT_SECONDS))
        return self._model.ask("judge", messages, Opinion, calls)
