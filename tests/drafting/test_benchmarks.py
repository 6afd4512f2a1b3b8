"""The floor for unedited drafts, on the public databases that the planner was not tuned on."""

import pytest

from benchmarks.drafts import halves, outcomes, tally


@pytest.mark.slow
def test_the_held_out_half_keeps_its_floor(shared_dir, monkeypatch):
    monkeypatch.setattr("sqlchord.core.planner.route.near_questions", lambda *_: [])
    databases = halves(shared_dir)["held out"]
    count = tally([each for database in databases for each in outcomes(database, shared_dir)])[
        "all"
    ]
    assert count["answerable"] > 500
    assert count["right"] / count["answered"] >= 0.90
    assert count["right"] / count["answerable"] >= 0.30
