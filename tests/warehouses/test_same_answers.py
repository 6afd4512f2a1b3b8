"""One pack gives the same answers on every engine, and on a copy with other keys."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from functools import cache

import pytest

from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Linked
from sqlchord.core.datasets import open_dataset
from sqlchord.core.language.cut import cut_question
from sqlchord.core.packs.bank import ENTITY_SLOT
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.stages.entities import link_entities
from sqlchord.core.stages.execution import execute
from sqlchord.core.stages.generation import generate
from sqlchord.core.stages.lookup import look_up
from sqlchord.core.stages.outcome import make_answer
from sqlchord.core.stages.retrieval import retrieve
from sqlchord.core.stages.schema import link_schema
from tests.servers import ENGINES, copy_warehouse

PRIME = 2**31 - 1


def answer(question, dataset):
    spans = cut_question(question, dataset)
    lookup, retrieval = look_up(question, spans, dataset, None), retrieve(question, spans, dataset)
    linked = Linked(
        question=question,
        lookup=lookup,
        retrieval=retrieval,
        entities=link_entities(question, lookup, dataset),
        schema_links=link_schema(question, lookup, retrieval, dataset, None),
    )
    generation = generate(linked, dataset, None)
    return make_answer(question, linked, generation, execute(question, generation, dataset), [])


def comparable(answer):
    """Engines add doubles in different orders, so the last digits may differ."""
    rows = [
        [float(f"{cell:.10g}") if type(cell) in (int, float) else cell for cell in row]
        for row in answer.rows
    ]
    # The planner orders every result fully, and a bank's example need not.
    ordered = rows if answer.route == "planner" else sorted(rows, key=str)
    failure = answer.message if answer.status == "failed" else None
    return answer.status, answer.route, failure, answer.columns, ordered


def renumber(file, schema):
    """Give every key another value, and another place in the order of keys."""
    keys = {(key.table, key.column) for key in schema.foreign_keys}
    keys |= {(t.name, *t.primary_key) for t in schema.tables.values() if len(t.primary_key) == 1}
    with closing(sqlite3.connect(file)) as database, database:
        for table in schema.tables.values():
            values = ", ".join(
                f"({name} * 48271 + 7) % {PRIME}" if (table.name, name) in keys else name
                for name in table.columns
            )
            database.execute(f"CREATE TEMP TABLE moved AS SELECT {values} FROM {table.name}")
            database.execute(f"DELETE FROM {table.name}")
            columns = ", ".join(table.columns)
            database.execute(f"INSERT INTO {table.name} ({columns}) SELECT * FROM moved ORDER BY 1")
            database.execute("DROP TABLE moved")


@pytest.fixture(scope="module", params=["financials", "transactions"])
def answers_on(request, shared_dir, real_database, new_database, tmp_path_factory):
    """`answers_on(copy)` answers the development questions and the bank's on that copy."""
    pack, folder = load_pack(request.param), tmp_path_factory.mktemp("copies")
    original = real_database(pack.name)
    urls = {engine: new_database(engine) for engine in ENGINES[1:]}
    copy_warehouse(original, *urls.values())
    renumber(shutil.copy(original, folder / "renumbered.sqlite"), pack.schema)
    urls |= {
        "sqlite": f"sqlite:///{original}",
        "renumbered": f"sqlite:///{folder}/renumbered.sqlite",
    }

    lines = (shared_dir / "warehouses" / pack.name / "questions.dev.jsonl").read_text().splitlines()
    asked = {record["question"]: record["as_of"] for record in map(json.loads, lines)}
    entity, newest = pack.bank.entity.labels[0], max(asked.values())
    asked |= {each.question.replace(ENTITY_SLOT, entity): newest for each in pack.bank.examples}
    questions = [
        Question(id="q", text=text, as_of=date.fromisoformat(day), dataset=pack.name)
        for text, day in asked.items()
    ]

    @cache
    def answers(copy):
        dataset = open_dataset(Settings(home=folder, dataset=pack.name, database_url=urls[copy]))
        with closing(dataset.warehouse):
            return {question.text: comparable(answer(question, dataset)) for question in questions}

    return answers


@pytest.mark.parametrize("copy", [*ENGINES[1:], "renumbered"])
def test_a_copy_answers_as_the_original_does(answers_on, copy):
    expected, found = answers_on("sqlite"), answers_on(copy)
    assert sum(status == "answered" for status, *_ in expected.values()) > len(expected) / 2
    differing = [question for question in expected if found[question] != expected[question]]
    assert not differing, "\n".join(
        f"{question}\n  {expected[question]!s:.400}\n  {found[question]!s:.400}"
        for question in differing
    )
