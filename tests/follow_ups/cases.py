"""Conversations from a file, played through the stages with no queue and no model."""

from typing import NamedTuple

from sqlchord.core.answers import Earlier
from sqlchord.core.follow_ups.by_planner import answer_to_choice, read_follow_up
from tests.planner.asking import ask, question


class Case(NamedTuple):
    pack: str
    first: str
    follow_ups: list[str]
    whole: str | None


def read_cases(file):
    pack = first = ""
    for line in file.read_text().splitlines():
        if line.startswith("["):
            pack = line.strip("[]")
        elif line.startswith(" "):
            chain, whole = map(str.strip, line.split("=>"))
            yield Case(pack, first, chain.split(" | "), None if whole == "no" else whole)
        elif not line.startswith("#"):
            first = line


def play(dataset, case, answer_of):
    """The last follow-up's outcome, and its answer if it came to a question."""
    choices = tuple(answer_of(dataset, case.first, ()).choices)
    earlier = Earlier(id="q", text=case.first, choices=choices)
    for text in case.follow_ups:
        terms = question(text), earlier, dataset
        outcome = answer_to_choice(*terms) or read_follow_up(*terms)
        if outcome.text:
            answer = answer_of(dataset, outcome.text, outcome.pins)
            earlier = Earlier(id="q", text=outcome.text, pins=outcome.pins, choices=answer.choices)
        else:
            answer = None
            earlier = earlier.model_copy(update={"offered": outcome.verdict.suggestions})
    return outcome, answer


def answer_of(dataset, text, pins):
    return ask(dataset, text, pins=pins)
