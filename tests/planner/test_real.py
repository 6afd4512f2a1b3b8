"""The planner's accuracy on the real warehouses, by the scorer that comes with them."""

import json
import subprocess
import sys

import pytest

from sqlchord.core.dataset import Dataset
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.stages.execution import execute
from sqlchord.core.stages.generation import generate
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.planner.asking import link


@pytest.fixture(scope="module", params=["financials", "transactions"])
def real(request, real_database, demo_home):
    database = real_database(request.param)
    warehouse = Warehouse(f"sqlite:///{database}")
    return Dataset(load_pack(request.param), warehouse, demo_home), database


def answer(dataset, record):
    linked = link(dataset, record["question"], as_of=record["as_of"])
    execution = execute(linked, generate(linked, dataset, None), dataset)
    assert all(claim.result == "proved" for claim in execution.claims), record["question"]
    return {
        "ref": record["id"],
        "status": execution.verdict.status if execution.verdict else "answered",
        "rows": execution.rows,
        "trace": {"entities": linked.entities.model_dump(mode="json")},
    }


@pytest.mark.parametrize(("kind", "accuracy"), [("dev", 0.95), ("grounding", 0.4)])
def test_no_answer_is_wrong(real, kind, accuracy, shared_dir, tmp_path, no_suggestions):
    dataset, database = real
    questions = shared_dir / "warehouses" / dataset.pack.name / f"questions.{kind}.jsonl"
    records = map(json.loads, questions.read_text().splitlines())
    answers = tmp_path / "answers.jsonl"
    answers.write_text("".join(json.dumps(answer(dataset, each)) + "\n" for each in records))
    scorer = [sys.executable, shared_dir / "tools" / "score.py", questions, answers, database]
    score = json.loads(subprocess.check_output([*scorer, "--wrong"]))
    assert score["wrong"] == []
    assert score["accuracy"] >= accuracy
    assert score["entity_recall"] >= 0.9
