"""The scorer against Spider's official evaluator, on six systems' published predictions."""

import pytest

from benchmarks.scorer import disagreements, has_same_rows, rates, scored, settled

pytestmark = pytest.mark.slow


@pytest.fixture
def spider(shared_dir):
    return shared_dir / "benchmarks" / "spider"


def agreement(pairs):
    return 1 - len(disagreements(pairs)) / len(settled(pairs))


def test_default_rules(spider):
    pairs = scored(spider, strict=False)
    assert agreement(pairs) >= 0.97
    proved = [ours for ours, _ in pairs if ours.correct and ours.tier == 1]
    assert len(proved) > len(pairs) / 3
    assert [verdict.id for verdict in proved if not has_same_rows(verdict, spider)] == []


def test_strict_rules(spider):
    pairs = scored(spider, strict=True)
    assert agreement(pairs) >= 0.995
    by_system = rates(pairs)
    assert len(by_system) == 6
    for system, (ours, with_distinct, _) in by_system.items():
        assert ours == pytest.approx(with_distinct, abs=1), system
