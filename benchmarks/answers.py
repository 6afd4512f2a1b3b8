"""What insight costs a question, and what an export costs, in processor time on the demo.

python -m benchmarks.answers
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from sqlchord import Client
from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer
from sqlchord.core.artifacts import Generation
from sqlchord.core.dataset import Dataset
from sqlchord.core.datasets import open_dataset
from sqlchord.core.guard.run import GuardedRows
from sqlchord.core.insight.describe import describe
from sqlchord.core.proof.prove import read_sql
from sqlchord.pages.answer_page import answer_page
from sqlchord.pages.csv_export import write_csv
from sqlchord.pages.xlsx_export import write_xlsx

QUESTIONS = (
    "Quillfeather revenue 2024",
    "Quillfeather revenue 2019 to 2025",
    "net income of all companies in 2024",
    "Tessaly daily closes in 2025",
)
COPIES = 250


def seconds(work: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        started = time.process_time()
        work()
        taken.append(time.process_time() - started)
    return statistics.median(taken)


def insight_of(answer: Answer, dataset: Dataset) -> Callable[[], object]:
    assert answer.trace and answer.sql, answer.message
    generation = Generation.model_validate(answer.trace["generation"])
    query, rows = dataset.parse(answer.sql), GuardedRows(answer.sql, answer.columns, answer.rows)
    # The proof reads the query anyway.
    reading = read_sql(query, dataset)
    terms = dataset, generation.grounding, generation.outline
    return partial(describe, rows, query, reading, *terms)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        with Client("financials", home=home) as client:
            answers = [client.ask(q, as_of=date(2026, 7, 1), trace=True) for q in QUESTIONS]
        dataset = open_dataset(Settings(home=Path(home)), "financials")
        for answer in answers:
            insight = 1000 * seconds(insight_of(answer, dataset), 51)
            page = 1000 * seconds(partial(answer_page, answer), 5)
            print(f"{len(answer.rows):4} rows: insight {insight:.1f} ms, page {page:.0f} ms")
    rows = COPIES * sum(len(answer.rows) for answer in answers)
    for write in (write_csv, write_xlsx):
        with tempfile.TemporaryFile() as file:
            taken = seconds(partial(write, answers * COPIES, file), 1)
        print(f"{write.__name__}: {len(answers) * COPIES:,} answers, {rows:,} rows, {taken:.1f} s")


if __name__ == "__main__":
    main()
