"""What the planner answers with no model, on packs that `sqlchord init` drafted and nobody edited.

    SQLCHORD_SHARED_DIR=DIR python -m benchmarks.drafts [--tuning-half] [--wrong] [--declined]

The SQLite databases of spider, defog and bird are sorted by name and dealt into two halves in turn.
The planner is tuned on the first, and only its questions are ever printed.
"""

import argparse
import json
import os
import runpy
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sqlchord.core.answers import Answer, Question, Status
from sqlchord.core.dataset import Dataset
from sqlchord.core.drafting.draft import draft_pack
from sqlchord.core.planner.route import plan_question
from sqlchord.core.stages.execution import execute
from sqlchord.core.stages.outcome import make_answer
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.planner.asking import link

QUESTIONS = {
    "spider": "questions.dev.jsonl",
    "defog": "questions.sqlite.jsonl",
    "bird": "questions.dev.jsonl",
}
# The day on which defog's SQLite files were frozen.
AS_OF = date(2026, 12, 25)


class Outcome(NamedTuple):
    benchmark: str
    question: dict[str, Any]
    answer: Answer
    is_right: bool


def halves(shared: Path) -> dict[str, list[Path]]:
    files = (f for name in QUESTIONS for f in shared.glob(f"benchmarks/{name}/databases/*.sqlite"))
    ordered = sorted(files, key=lambda file: file.stem.lower())
    return {"tuning": ordered[::2], "held out": ordered[1::2]}


def outcomes(database: Path, shared: Path) -> Iterator[Outcome]:
    benchmark, url = database.parents[1], f"sqlite:///{database}"
    lines = (benchmark / QUESTIONS[benchmark.name]).read_text("utf-8").splitlines()
    questions = [each for each in map(json.loads, lines) if each["db"] == database.stem]
    is_right = runpy.run_path(str(shared / "tools" / "score.py"))["is_right"]
    with (
        TemporaryDirectory() as home,
        closing(Warehouse(url)) as warehouse,
        closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as gold,
    ):
        gold.text_factory = lambda text: text.decode(errors="replace")
        dataset = Dataset(draft_pack(url, Path(home, "pack")).pack, warehouse, Path(home))
        for question in (each for each in questions if not each.get("uses_clock")):
            answer = ask(question["question"], dataset)
            verdict = is_right(question, answer.model_dump(mode="json"), gold)
            yield Outcome(benchmark.name, question, answer, verdict)


def ask(text: str, dataset: Dataset) -> Answer:
    linked = link(dataset, text, as_of=AS_OF)
    question: Question = linked.question
    generation = plan_question(linked, dataset)
    return make_answer(question, linked, generation, execute(linked, generation, dataset), [])


def tally(found: list[Outcome]) -> dict[str, Counter[str]]:
    """By benchmark, and over them all."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in found:
        is_answered = each.answer.status is Status.ANSWERED
        for name in (each.benchmark, "all"):
            counts[name].update(
                answerable=each.question["sql"] is not None,
                answered=is_answered,
                right=is_answered and each.is_right,
            )
    return dict(sorted(counts.items()))


def _print_misses(found: list[Outcome], wrong: bool, declined: bool) -> None:
    for _, question, answer, is_right in found:
        if answer.status is not Status.ANSWERED:
            print(f"- {question['question']}\n    {answer.message}") if declined else None
        elif wrong and not is_right:
            print(f"! {question['question']}\n    gold: {question['sql']}\n    ours: {answer.sql}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning-half", action="store_true", help="leave out the held-out half")
    parser.add_argument("--wrong", action="store_true", help="list the tuning half's wrong answers")
    parser.add_argument("--declined", action="store_true", help="list what it did not answer")
    options, shared = parser.parse_args(), Path(os.environ["SQLCHORD_SHARED_DIR"])
    for half, databases in list(halves(shared).items())[: 1 if options.tuning_half else None]:
        found = [each for database in databases for each in outcomes(database, shared)]
        if half == "tuning":
            _print_misses(found, options.wrong, options.declined)
        for name, count in tally(found).items():
            print(
                f"{half:9}{name:7} questions {count['answerable']:4}"
                f"  answered {count['answered']:4}  right {count['right']:4}"
                f"  accuracy {count['right'] / count['answerable']:6.1%}"
                f"  precision {count['right'] / max(count['answered'], 1):6.1%}"
            )


if __name__ == "__main__":
    main()
