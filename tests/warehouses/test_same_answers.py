"""One pack gives the same answers on every engine, and on a copy with other keys."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from functools import cache

import pytest

from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Linked
from sqlchord.core.datasets import open_dataset
from sqlchord.core.demo.questions import DEMO_AS_OF, demo_questions
from sqlchord.core.demo.warehouse import demo_url
from sqlchord.core.language.cut import cut_question
from sqlchord.core.packs.bank import ENTITY_SLOT
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.stages.entities import link_entities
from sqlchord.core.stages.execution import execute
from sqlchord.core.stages.generation import generate
from sqlchord.core.stages.lookup import look_up
from sqlchord.core.stages.outcome import make_answer
from sqlchord.core.stages.retrieval import retrieve
from sqlchord.core.stages.schema import link_schema
from tests.servers import ENGINES, copy_warehouse

pytestmark = pytest.mark.slow

COPIES = (*ENGINES[1:], "renumbered")
PRIME = 2**31 - 1
SLOW_TESTS = bool(os.environ.get("SQLCHORD_SLOW_TESTS"))

both_packs = pytest.mark.parametrize("pack", ["financials", "transactions"])


def link(question, dataset):
    spans = cut_question(question, dataset)
    lookup, retrieval = look_up(question, spans, dataset, None), retrieve(question, spans, dataset)
    return Linked(
        question=question,
        lookup=lookup,
        retrieval=retrieval,
        entities=link_entities(question, lookup, dataset),
        schema_links=link_schema(question, lookup, retrieval, dataset, None),
    )


def answers(questions, dataset):
    found = {}
    for question in questions:
        linked = link(question, dataset)
        generation = generate(linked, dataset, None)
        execution = execute(linked, generation, dataset)
        answer = make_answer(question, linked, generation, execution, [])
        failure = answer.message if answer.status == "failed" else None
        rows = comparable(answer.rows, answer.route)
        found[question.text] = answer.status, answer.route, failure, answer.columns, rows
    return found


def comparable(rows, route):
    # Engines add doubles in different orders, so the last digits may differ.
    rounded = [
        [float(f"{cell:.10g}") if type(cell) in (int, float) else cell for cell in row]
        for row in rows
    ]
    # The planner orders every result fully, and a bank's example need not.
    return rounded if route == "planner" else sorted(rounded, key=str)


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


def assert_alike(expected, found):
    differing = [question for question in expected if found[question] != expected[question]]
    assert not differing, "\n".join(
        f"{question}\n  {expected[question]!s:.400}\n  {found[question]!s:.400}"
        for question in differing
    )


def questions_of(pack, days_by_text):
    return [Question(id="q", text=text, as_of=day, dataset=pack) for text, day in days_by_text]


@pytest.fixture(scope="module")
def copies_of(new_database, tmp_path_factory):
    """`copies_of(pack, file)(copy)` is the dataset on an engine, or with renumbered keys."""

    @cache
    def prepare(pack, file):
        folder = tmp_path_factory.mktemp("copies")

        @cache
        def on_other_engines():
            urls = {engine: new_database(engine) for engine in ENGINES[1:]}
            copy_warehouse(file, *urls.values())
            return urls

        def open_copy(copy):
            source = file
            if copy == "renumbered":
                source = shutil.copyfile(file, folder / "renumbered.sqlite")
                renumber(source, load_pack(pack).schema)
            url = on_other_engines()[copy] if copy in ENGINES[1:] else f"sqlite:///{source}"
            return open_dataset(Settings(home=folder, dataset=pack, database_url=url))

        return cache(open_copy)

    return prepare


@pytest.fixture(scope="module")
def real_questions(shared_dir):
    """`real_questions(pack)` gives the development questions, and then the bank's."""

    def read(pack):
        lines = (shared_dir / "warehouses" / pack / "questions.dev.jsonl").read_text().splitlines()
        asked = {record["question"]: record["as_of"] for record in map(json.loads, lines)}
        bank, newest = load_pack(pack).bank, max(asked.values())
        entity = bank.entity.labels[0]
        asked |= {each.question.replace(ENTITY_SLOT, entity): newest for each in bank.examples}
        return questions_of(pack, asked.items())

    return read


@pytest.mark.parametrize(
    ("pack", "copies"), [("financials", ["renumbered"]), ("transactions", COPIES)]
)
def test_copies_of_the_demo_answer_alike(copies_of, demo_home, pack, copies):
    dataset_on = copies_of(pack, demo_url(pack, demo_home).removeprefix("sqlite:///"))
    questions = questions_of(pack, ((text, DEMO_AS_OF) for text in demo_questions(pack)))
    expected = answers(questions, dataset_on("sqlite"))
    statuses = [status for status, *_ in expected.values()]
    assert statuses == ["answered"] * 8 + ["needs_clarification", "unanswerable"]
    for copy in copies:
        assert_alike(expected, answers(questions, dataset_on(copy)))


@both_packs
def test_what_is_planned_on_real_data_gives_the_same_rows_on_every_engine(
    copies_of, real_database, real_questions, monkeypatch, pack
):
    """Every fourth question is read once. The tree behind its SQL then runs on all four engines."""
    dataset_on = copies_of(pack, real_database(pack))
    dataset, trees = dataset_on("sqlite"), {}
    render = dataset.warehouse.render

    def render_and_keep(tree):
        sql = render(tree)
        trees.setdefault(sql, tree)
        return sql

    monkeypatch.setattr(dataset.warehouse, "render", render_and_keep)
    questions, planned = real_questions(pack)[::4], {}
    for question in questions:
        generation = generate(link(question, dataset), dataset, None)
        if generation.sql and not generation.verdict:
            tree = expand_ctes(trees[generation.sql], dataset, question.as_of)
            planned[question.text] = tree, generation.route
    assert len(planned) > len(questions) / 2

    def rows_on(engine):
        warehouse = dataset_on(engine).warehouse
        return {
            text: comparable(warehouse.stream(tree), route)
            for text, (tree, route) in planned.items()
        }

    expected = rows_on("sqlite")
    for engine in ENGINES[1:]:
        assert_alike(expected, rows_on(engine))


@pytest.mark.skipif(not SLOW_TESTS, reason="takes minutes; set SQLCHORD_SLOW_TESTS=1")
@both_packs
def test_real_data_answers_alike_everywhere(copies_of, real_database, real_questions, pack):
    dataset_on, questions = copies_of(pack, real_database(pack)), real_questions(pack)
    expected = answers(questions, dataset_on("sqlite"))
    assert sum(status == "answered" for status, *_ in expected.values()) > len(expected) / 2
    for copy in COPIES:
        assert_alike(expected, answers(questions, dataset_on(copy)))
