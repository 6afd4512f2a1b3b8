"""Disjoint, seeded samples of three sets of questions."""

import hashlib
import json
import runpy
import sqlite3
from collections.abc import Container, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlchord import Client, Request

Record = dict[str, Any]

SEED = 1
SETS = ("warehouses", "bird", "sm3")
# One in forty of SM3's questions is unanswerable, which a plain sample would hardly try.
SM3_UNANSWERABLE = 0.15
PACKS = Path(__file__).with_name("packs")


@dataclass(frozen=True)
class Source:
    name: str
    set: str
    pack: str
    database: Path
    question_files: list[Path]

    @property
    def url(self) -> str:
        return f"sqlite:///{self.database}"

    def connect(self) -> sqlite3.Connection:
        return sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)

    def questions(self) -> list[Record]:
        records = (record for file in self.question_files for record in read_records(file))
        return [_with_hint(record) | {"source": self.name} for record in records]


def read_records(file: Path) -> list[Record]:
    return list(map(json.loads, file.read_bytes().splitlines())) if file.exists() else []


def sources(shared: Path, work: Path) -> list[Source]:
    work.mkdir(parents=True, exist_ok=True)
    found = []
    for name in ("financials", "transactions"):
        if not (database := work / f"{name}.sqlite").exists():
            runpy.run_path(str(shared / "tools" / "load_warehouse.py"))["load"](name, database)
        files = sorted((shared / "warehouses" / name).glob("questions.*.jsonl"))
        found.append(Source(name, "warehouses", name, database, files))
    for name, pack, file in (("bird", "bird_financial", "financial"), ("sm3", "sm3", "sm3")):
        folder = shared.absolute() / "benchmarks" / name
        database = folder / "databases" / f"{file}.sqlite"
        found.append(
            Source(name, name, str(PACKS / pack), database, [folder / "questions.dev.jsonl"])
        )
    return found


def draw(every: list[Source], size: int, taken: Container[str]) -> dict[str, list[Record]]:
    """By source, up to `size` questions of each set, from those whose ids are not `taken`."""
    *warehouses, bird, sm3 = every
    left = {s.name: [q for q in s.questions() if q["id"] not in taken] for s in every}
    declined = _shuffled(q for source in warehouses for q in _declined(source, left[source.name]))
    # Few are declined, so a sample is filled with questions that the planner answers.
    others = _shuffled(q for source in warehouses for q in left[source.name] if q not in declined)
    of_sm3 = _shuffled(_runnable(sm3, left[sm3.name]))
    unanswerable = [q for q in of_sm3 if not q["sql"]][: round(size * SM3_UNANSWERABLE)]
    sample = [
        *[*declined, *others][:size],
        *_shuffled(left[bird.name])[:size],
        *[*unanswerable, *(q for q in of_sm3 if q["sql"])][:size],
    ]
    return {name: _shuffled(q for q in sample if q["source"] == name) for name in left}


def _shuffled(records: Iterable[Record]) -> list[Record]:
    """By a digest, so that a question keeps its place when others come or go."""
    return sorted(records, key=lambda q: hashlib.sha256(f"{SEED} {q['id']}".encode()).digest())


def _with_hint(record: Record) -> Record:
    hint = record.get("evidence")
    return record | {"question": f"{record['question']} Hint: {hint}"} if hint else record


def _declined(source: Source, questions: list[Record]) -> list[Record]:
    requests = (Request(question=q["question"], ref=q["id"], as_of=q["as_of"]) for q in questions)
    with Client(source.pack, database_url=source.url) as client:
        answers = client.batch(requests, route="planner")
        passed_on = {a.ref for a in answers if a.status not in ("answered", "refused")}
    return [question for question in questions if question["id"] in passed_on]


def _runnable(source: Source, questions: list[Record]) -> Iterable[Record]:
    """Without the few whose gold query only PostgreSQL accepts."""
    with closing(source.connect()) as database:
        for question in questions:
            try:
                database.execute(f"EXPLAIN {question['sql'] or 'SELECT 1'}")
            except sqlite3.OperationalError:
                continue
            yield question
