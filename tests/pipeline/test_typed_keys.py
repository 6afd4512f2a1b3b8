"""A question may name a row by its key, where keys are text."""

import sqlite3
from contextlib import closing

import pytest

from sqlchord import Client
from tests.pipeline.test_model_route import choice, meanings, query
from tests.pipeline.world import BRAMBLE

HERON, OTTER = "7c1e55aa-90bd-4f02", "e3d0b6f1-22ac-4b77"
PACK = {
    "schema.csv": """table,column,type,key,references,condition,description
barge,id,TEXT,primary,,,
barge,name,TEXT,,,,
trip,barge,TEXT,,barge.id,,
trip,miles,INTEGER,,,,
""",
    "references.yaml": "entities: {barge: {key: id, label: name}}",
    "policy.yaml": """roles: {keeper: {row_filters: {barge: "name = 'Otter'"}}}""",
}


@pytest.fixture(scope="module")
def canal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("canal")
    for name, text in PACK.items():
        (folder / name).write_text(text)
    with closing(sqlite3.connect(folder / "canal.sqlite")) as database:
        database.executescript(f"""
            CREATE TABLE barge (id TEXT, name TEXT);
            CREATE TABLE trip (barge TEXT, miles INTEGER);
            INSERT INTO barge VALUES ('{HERON}', 'Heron'), ('{OTTER}', 'Otter');
            INSERT INTO trip VALUES ('{HERON}', 12), ('{HERON}', 5), ('{OTTER}', 40);
        """)
    url = f"sqlite:///{folder / 'canal.sqlite'}"
    with Client(folder, database_url=url, home=tmp_path_factory.mktemp("canal_home")) as client:
        yield lambda key, **options: client.ask(f"How far did {key} go?", route="model", **options)


def miles(key):
    return query(f"SELECT SUM(miles) AS miles FROM trip WHERE barge = '{key}'")


@pytest.mark.parametrize("mentions", [[], [{"words": HERON, "table": "barge"}]])
def test_a_typed_key_is_grounded_whether_or_not_it_is_taken_for_a_name(canal, model, mentions):
    model.says(rows={"rows": [], "mentions": mentions}, sql=miles(HERON))
    answer = canal(HERON)
    assert (answer.rows, answer.usage.model_calls) == ([[17]], 3)
    assert meanings(answer).count("Heron") == 1


@pytest.mark.parametrize(
    ("typed", "used", "role"),
    [
        (HERON, OTTER, None),
        (f"{HERON}-01", HERON, None),
        ("0000-ffff", "0000-ffff", None),
        (HERON, HERON, "keeper"),
    ],
)
def test_a_key_that_is_not_typed_or_not_held_or_hidden_is_not(canal, model, typed, used, role):
    model.says(sql=miles(used))
    answer = canal(typed, role=role)
    assert answer.status == "failed"
    assert "Heron" not in answer.model_dump_json()


def test_a_name_of_digits_is_never_taken_for_a_numeric_key(ask, model):
    model.says(rows=choice(words=str(BRAMBLE)))
    assert ask(f"quince gathered by {BRAMBLE}", route="model").status == "unanswerable"
