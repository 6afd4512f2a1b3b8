"""How often the scorer agrees with Spider's official evaluator, on six systems' predictions.

    SQLCHORD_SHARED_DIR=DIR python -m benchmarks.scorer [--show]

The official evaluator has two verdicts, with DISTINCT removed and with it kept. Agreement is
counted where they are the same. `--show` prints each disagreement.
"""

import json
import os
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlchord.configs.settings import Settings
from sqlchord.core.scoring.scorer import Rules
from sqlchord.core.scoring.verdicts import Verdict
from sqlchord.evaluation.run import Evaluation, Job
from sqlchord.evaluation.targets import Targets

# Our verdict, and the official evaluator's line.
Pair = tuple[Verdict, dict[str, Any]]


def scored(spider: Path, *, strict: bool) -> list[Pair]:
    job = Job(
        spider / "questions.dev.jsonl",
        Targets(Settings(), timeout_seconds=30, folders=[spider / "databases"]),
        Rules(strict=strict),
        spider / "predictions.jsonl",
    )
    verdicts = Evaluation(job, on_progress=lambda *_: None, on_warning=print).run().verdicts
    ours = {(verdict.id, verdict.system): verdict for verdict in verdicts}
    lines = (spider / "official_verdicts.jsonl").read_text(encoding="utf-8").splitlines()
    return [(ours[line["id"], line["system"]], line) for line in map(json.loads, lines)]


def settled(pairs: list[Pair]) -> list[Pair]:
    return [
        (ours, line) for ours, line in pairs if line["correct"] == line["correct_keep_distinct"]
    ]


def disagreements(pairs: list[Pair]) -> list[Verdict]:
    return [ours for ours, line in settled(pairs) if ours.correct != line["correct"]]


def rates(pairs: list[Pair]) -> dict[str | None, list[float]]:
    """By system, in percent: ours, the official one with DISTINCT kept, and with it removed."""
    verdicts: dict[str | None, list[tuple[bool, ...]]] = {}
    for ours, line in pairs:
        row = (ours.correct, line["correct_keep_distinct"], line["correct"])
        verdicts.setdefault(ours.system, []).append(row)
    return {
        system: [100 * sum(column) / len(rows) for column in zip(*rows, strict=True)]
        for system, rows in verdicts.items()
    }


def has_same_rows(verdict: Verdict, spider: Path) -> bool:
    """By SQLite alone, with nothing of the scorer's."""
    file = spider / "databases" / f"{verdict.db}.sqlite"
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as session:
        gold, ours = (
            session.execute(str(sql)).fetchall() for sql in (verdict.gold_sql, verdict.sql)
        )
    is_sorted = "order by" in str(verdict.gold_sql).lower()
    return gold == ours if is_sorted else Counter(gold) == Counter(ours)


def main() -> None:
    if "SQLCHORD_SHARED_DIR" not in os.environ:
        sys.exit("Set SQLCHORD_SHARED_DIR to the folder that holds benchmarks/.")
    spider = Path(os.environ["SQLCHORD_SHARED_DIR"]) / "benchmarks" / "spider"
    for strict in (False, True):
        pairs = scored(spider, strict=strict)
        total, differing = len(settled(pairs)), disagreements(pairs)
        passed = sum(verdict.correct for verdict in differing)
        print(
            f"{'Strict' if strict else 'Default'}: {total - len(differing):,} of {total:,} agree "
            f"({1 - len(differing) / total:.2%}); only we pass {passed}, "
            f"only they pass {len(differing) - passed}"
        )
        for verdict in differing if "--show" in sys.argv else ():
            print(f"  {verdict.id} {verdict.outcome} {verdict.detail or ''}")
            print(f"    {verdict.gold_sql}\n    {verdict.sql}")
    proved = [ours for ours, _ in pairs if ours.correct and ours.tier == 1]
    unsound = sum(not has_same_rows(verdict, spider) for verdict in proved)
    print(f"Tier 1 passes {len(proved):,} of {len(pairs):,}; the rows of {unsound} differ")
    for system, (ours, kept, removed) in rates(pairs).items():
        print(f"{system}: strict {ours:.1f}, DISTINCT kept {kept:.1f}, removed {removed:.1f}")


if __name__ == "__main__":
    main()
