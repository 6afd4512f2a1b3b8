"""A sample of the real warehouses' questions gives the same answers embedded and on a fleet."""

import json
import random

import pytest

from tests.queue.fleet import Fleet

DATASETS = ("financials", "transactions")
# The planner's own tests ask them all. Here each costs two runs of the canvas.
SAMPLE = 10


@pytest.fixture(scope="module")
def fleet(real_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real-fleet")
    (folder / "fleet.toml").write_text(
        "".join(
            f'[datasets.{name}]\npack = "{name}"\n'
            f'database_url = "sqlite:///{real_database(name)}"\n'
            for name in DATASETS
        )
    )
    settings = {"SQLCHORD_HOME": str(folder), "SQLCHORD_SETTINGS_FILE": str(folder / "fleet.toml")}
    with Fleet(folder, **settings) as fleet:
        yield fleet


@pytest.mark.parametrize("name", DATASETS)
def test_embedded_and_fleet_agree(name, fleet, shared_dir, cli, monkeypatch, tmp_path):
    lines = (shared_dir / "warehouses" / name / "questions.dev.jsonl").read_text().splitlines()
    questions = tmp_path / "sample.jsonl"
    questions.write_text("\n".join(random.Random(1).sample(lines, SAMPLE)))

    def answers():
        ran = cli("batch", questions, "--dataset", name)
        assert ran.exit_code == 0, ran.stderr
        return {a["ref"]: a | {"id": None} for a in map(json.loads, ran.stdout.splitlines())}

    for variable, value in fleet.environment.items():
        monkeypatch.setenv(variable, value)
    on_redis = answers()
    monkeypatch.delenv("SQLCHORD_BROKER_URL")
    assert answers() == on_redis
    assert len(on_redis) == SAMPLE
    assert sum(answer["status"] == "answered" for answer in on_redis.values()) >= len(on_redis) / 4
