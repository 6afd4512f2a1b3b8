"""Lookup recall with no model: how often the rows that a question needs are among the candidates.

python -m benchmarks.lookup SHARED_DIR --financials FILE --transactions FILE [--show]

`lookup_paraphrases.tsv` holds model-written questions that avoid the words of the row's label.
"""

import argparse
import csv
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Key, Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import read_catalog
from sqlchord.core.language.cut import cut_question
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.stages.lookup import look_up
from sqlchord.core.warehouse.warehouse import Warehouse


@dataclass(frozen=True)
class Case:
    text: str
    as_of: date
    # Each is a table, and keys that must all be offered.
    needs: list[tuple[str, list[Key]]]


def shared_cases(file: Path) -> Iterator[Case]:
    for record in map(json.loads, file.read_text("utf-8").splitlines()):
        needs = [(need["table"], need["ids"]) for need in record.get("lookups", [])]
        yield Case(record["question"], date.fromisoformat(record["as_of"]), needs)


def paraphrases(dataset: Dataset) -> Iterator[Case]:
    rows = dataset.derived(read_catalog).rows
    with Path(__file__).with_name("lookup_paraphrases.tsv").open(encoding="utf-8") as file:
        for record in csv.DictReader(file, delimiter="\t"):
            key = next(row.id for row in rows[record["table"]] if row.label == record["label"])
            yield Case(record["question"], date(2026, 7, 1), [(record["table"], [key])])


def measure(title: str, cases: list[Case], dataset: Dataset, show: bool) -> None:
    ranks: list[float] = []
    seconds = []
    for case in cases:
        question = Question(id="", text=case.text, as_of=case.as_of, dataset=dataset.pack.name)
        spans = cut_question(question, dataset)
        started = time.process_time()
        candidates = look_up(question, spans, dataset, None).candidates
        seconds.append(time.process_time() - started)
        for table, keys in case.needs:
            offered = [row.id for row in candidates if row.table == table]
            ranks.append(max(offered.index(k) if k in offered else float("inf") for k in keys))
            if show and ranks[-1] >= 100:
                print(f"  missed {table} {keys}: {case.text}")
    shares = (f"top {n}: {sum(rank < n for rank in ranks) / len(ranks):.1%}" for n in (10, 30, 100))
    median = sorted(seconds)[len(seconds) // 2]
    print(f"{title}: {len(ranks)} lookups", *shares, f"median {median * 1000:.0f} ms", sep=", ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--financials", type=Path, required=True)
    parser.add_argument("--transactions", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="list the misses")
    options = parser.parse_args()
    for name in ("financials", "transactions"):
        warehouse = Warehouse(f"sqlite:///{getattr(options, name)}")
        dataset = Dataset(load_pack(name), warehouse, Settings().home)
        for kind in ("dev", "grounding"):
            file = options.shared / "warehouses" / name / f"questions.{kind}.jsonl"
            measure(f"{name} {kind}", list(shared_cases(file)), dataset, options.show)
        if name == "financials":
            measure(f"{name} paraphrases", list(paraphrases(dataset)), dataset, options.show)


if __name__ == "__main__":
    main()
