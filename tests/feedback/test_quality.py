"""What `sqlchord quality` makes of the audit store."""

import json
import random
from contextlib import closing
from datetime import date, timedelta

import pytest

from sqlchord import Answer, Client
from sqlchord.core.answers import Question
from sqlchord.core.audit import rows
from sqlchord.core.audit.records import Job, now
from sqlchord.core.audit.store import AuditStore
from sqlchord.core.quality.falls import rise_in_median, rise_in_share
from sqlchord.core.settings import load_settings


def report(cli, *flags):
    (dataset,) = json.loads(cli("quality", "--json", *flags).stdout)["datasets"]
    return dataset


def record(monkeypatch, history):
    """Puts (days ago, seconds, fields of the answer) on file, as the workers would."""
    start = now().replace(hour=0, minute=0)
    with closing(AuditStore(load_settings())) as store:
        for number, (days, seconds, fields) in enumerate(history):
            asked = Question(id=f"q{number:04}", text="?", as_of=date.today(), dataset="shop")
            moment = start - timedelta(days)
            monkeypatch.setattr(
                rows, "now", iter([moment, moment + timedelta(seconds=seconds)]).__next__
            )
            store.accept(
                Job(
                    question=asked,
                    fleet="f",
                    pack_version="1",
                    priority=0,
                    deadline=start,
                    outage_seconds=0,
                )
            )
            store.end(Answer(id=asked.id, question="?", **fields))


def test_real_questions_give_the_figures_and_the_words_to_add(cli, on_demo, tmp_path, monkeypatch):
    monkeypatch.delenv("SQLCHORD_MODEL")
    with Client("financials") as client:
        answers = [
            client.ask(question, as_of=date(2026, 7, 1))
            for question in (
                "Quillfeather wonga 2024",
                "Quillfeather revenue 2024",  # a rephrasing
                "Brindlewick revenue 2024",
                "Brindlewick revenue 2023",
                "Brindlewick net income 2023",
                "what was the net income of Brindlewick in FY23",  # another
                "Tessaly Wonga 2022",
                "Kazehana wonga 2022",
                "Nimbrel frobnication 2019",
            )
        ]
        client.rate(answers[1].id, "good")
        client.rate(answers[4].id, "bad")
    cli("sql", "SELECT 1")
    (tmp_path / "bad.jsonl").write_text('{"id": 1}\n{"question": "Tessaly revenue 2024"}\n')
    cli("batch", tmp_path / "bad.jsonl")
    found = report(cli)
    overall = found["overall"]
    assert overall["statuses"] == {"answered": 6, "needs_model": 4}
    assert (overall["ratings"], overall["rephrasings"]) == ({"good": 1, "bad": 1}, 2)
    assert [(w["words"], w["questions"]) for w in found["unread"]] == [
        ("wonga", 3),
        ("frobnication", 1),
    ]
    shown = cli("quality")
    assert (shown.exit_code, "60.0%" in shown.stdout, "wonga" in shown.stdout) == (0, True, True)
    assert "No question on transactions" in cli("quality", "--dataset", "transactions").stdout


def test_a_sustained_fall_is_flagged_with_its_start(cli, monkeypatch):
    good, failed = {"status": "answered", "rows": [[1]]}, {"status": "failed"}
    empty = {"status": "answered", "rows": []}
    history = [
        (20, 1, failed),
        *[(3, 1, good)] * 250,
        *[(1, 4, each) for each in [failed, empty] * 30],
    ]
    record(monkeypatch, history)
    found = report(cli)
    assert [
        (p["questions"], p["success"], p["median_seconds"], p["anomalies"])
        for p in found["periods"]
    ] == [
        (250, 1, 1, {}),
        (60, 0.5, 4, {"empty": 30}),
    ]
    assert {f["measure"]: (f["before"], f["after"], f["questions"]) for f in found["falls"]} == {
        "success": (1, 0.5, 60),
        "anomalies": (0, 1, 30),
        "latency": (1, 4, 60),
    }
    shown = cli("quality")
    assert (shown.exit_code, "from 100% to 50%" in shown.stdout) == (7, True)
    assert cli("quality", "--days", 2).exit_code == 0


@pytest.mark.parametrize("size", [60, 300, 6_000])
def test_chance_and_a_bad_moment_are_no_fall(size):
    chance = random.Random(size)
    steady = [[chance.random() < 0.2 for _ in range(size)] for _ in range(100)]
    assert sum(rise_in_share(series) is not None for series in steady) <= 1
    waits = [[chance.lognormvariate(1, 1) for _ in range(size)] for _ in range(100)]
    assert sum(rise_in_median(series) is not None for series in waits) <= 1
    assert rise_in_share([0] * size + [1] * 10) is None
    assert rise_in_share([0] * size + [1] * size + [0] * (size // 2)) is None
    assert rise_in_share([1] * size + [0] * size) is None


def test_a_lasting_rise_is_found_among_noise():
    chance = random.Random(1)
    rises = [
        rise_in_share([chance.random() < share for share in [0.1] * 2_400 + [0.35] * 600])
        for _ in range(50)
    ]
    assert all(rise and abs(rise.length - 600) <= 150 for rise in rises)
