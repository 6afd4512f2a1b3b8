"""The shipped banks, and what any bank must satisfy."""

import json
import re
from datetime import date

import pytest
import yaml
from rapidfuzz import fuzz, process, utils
from sqlglot import parse_one

from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import open_dataset
from sqlchord.core.demo.questions import DEMO_AS_OF
from sqlchord.core.errors import PackError
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.packs.bank import ENTITY_SLOT, Bank
from sqlchord.core.packs.files import read_yaml
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.sql.ctes import expand_ctes

both_packs = pytest.mark.parametrize("pack", ["financials", "transactions"])


def rows_by_question(dataset, label, as_of):
    found = {}
    for example in dataset.pack.bank.examples:
        query = expand_ctes(dataset.parse(example.sql.replace(ENTITY_SLOT, label)), dataset, as_of)
        found[example.question] = run_guarded(query, dataset, tag="bank").rows
    return found


def assert_none_is_empty(found):
    assert 20 <= len(found) <= 28
    assert [question for question, rows in found.items() if not rows or not rows[0][-1]] == []


@both_packs
def test_every_example_has_an_answer_in_the_demo(request, pack):
    dataset = request.getfixturevalue(pack)
    assert_none_is_empty(rows_by_question(dataset, dataset.pack.bank.entity.labels[1], DEMO_AS_OF))


@pytest.mark.parametrize(
    ("pack", "as_of"), [("financials", date(2026, 7, 1)), ("transactions", date(2013, 12, 31))]
)
def test_every_example_has_an_answer_in_the_real_data(real_database, home, pack, as_of):
    url = f"sqlite:///{real_database(pack)}"
    dataset = open_dataset(Settings(home=home, dataset=pack, database_url=url))
    assert_none_is_empty(rows_by_question(dataset, dataset.pack.bank.entity.labels[0], as_of))


@both_packs
def test_no_example_is_like_a_test_question(shared_dir, pack):
    files = (shared_dir / "warehouses" / pack).glob("questions*.jsonl")
    tested = [
        json.loads(line)["question"] for file in files for line in file.read_text().splitlines()
    ]
    bank = load_pack(pack).bank
    assert bank.entity.labels[0].lower().removesuffix(" inc") not in " ".join(tested).lower()
    for example in bank.examples:
        nearest, likeness, _ = process.extractOne(
            example.question, tested, scorer=fuzz.token_sort_ratio, processor=utils.default_process
        )
        assert likeness < 75, (example.question, nearest)


@both_packs
def test_no_two_examples_have_the_same_shape_and_none_holds_a_key(pack):
    queries = [parse_one(example.sql, "postgres") for example in load_pack(pack).bank.examples]
    assert len({tuple(node.key for node in query.walk()) for query in queries}) == len(queries)
    assert not [query for query in queries if re.search(r"_id (=|<>|IN) \(?\d", query.sql())]


@pytest.mark.parametrize(
    ("examples", "problem"),
    [
        ([("Who won?", "SELECT 1"), ("who  WON", "SELECT 2")], "two examples ask 'who  WON'"),
        ([("Who won?", "SELECT (1")], r"examples\.0\.sql: this is not valid SQL"),
        ([("Who won?", "DELETE FROM race")], "Write a single SELECT"),
        ([("Who won?", "SELECT 1; SELECT 2")], "Write a single SELECT"),
        ([("Did {entity} win?", "SELECT 1")], "Put it in both"),
        ([("Did {entity} win?", "SELECT KEY('horse', '{entity}')")], "Add an entity"),
    ],
)
def test_a_faulty_bank_is_rejected_on_load(tmp_path, examples, problem):
    content = {"examples": [{"question": question, "sql": sql} for question, sql in examples]}
    (tmp_path / "bank.yaml").write_text(yaml.safe_dump(content))
    with pytest.raises(PackError, match=problem):
        read_yaml(tmp_path / "bank.yaml", Bank)
