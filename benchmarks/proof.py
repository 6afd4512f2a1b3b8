"""How often the proof blocks a right query, how often it stops a wrong one, and what it costs.

python -m benchmarks.proof SHARED_DIR --financials FILE --transactions FILE [--public] [--show]
"""

import argparse
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from benchmarks.mutants import Case, Mutator
from benchmarks.public_schemas import read_lines, read_questions, read_schemas
from sqlchord.core.answers import Question
from sqlchord.core.artifacts import GroundedRow, Grounding, Linked, Retrieval, SchemaLinks
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.cut import cut_question
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.packs.policy import Policy
from sqlchord.core.packs.references import References
from sqlchord.core.packs.semantics import Semantics
from sqlchord.core.planner.route import plan_question
from sqlchord.core.proof.prove import prove
from sqlchord.core.stages.entities import link_entities
from sqlchord.core.stages.execution import complete_query
from sqlchord.core.stages.lookup import look_up
from sqlchord.core.warehouse.warehouse import Warehouse

WAREHOUSES = ("financials", "transactions")


def warehouse_records(shared: Path, name: str) -> list[dict[str, Any]]:
    return read_lines(*sorted((shared / "warehouses" / name).glob("questions.*.jsonl")))


def question_of(record: dict[str, Any], dataset: Dataset) -> Question:
    as_of = date.fromisoformat(record["as_of"])
    return Question(
        id=record["id"], text=record["question"], as_of=as_of, dataset=dataset.pack.name
    )


def gold_cases(shared: Path, name: str) -> list[Case]:
    cases = []
    for record in warehouse_records(shared, name):
        rows = [
            GroundedRow(table=lookup["table"], id=key, label=str(key))
            for lookup in record["lookups"]
            for key in lookup["ids"]
        ]
        entities = [
            GroundedRow(table=entity["table"], id=entity["id"], label=entity["mention"])
            for entity in record["entities"]
        ]
        query = sqlglot.parse_one(record["sql"], read="sqlite")
        assert isinstance(query, exp.Query)
        cases.append(Case(record["id"], query, Grounding(rows=rows, entities=entities)))
    return cases


def open_real(name: str, database: Path, home: Path) -> Dataset:
    return Dataset(load_pack(name), Warehouse(f"sqlite:///{database}"), home)


def outcome(query: exp.Query, grounding: Grounding, dataset: Dataset) -> tuple[str, str]:
    """The worst result of the five claims, and its details."""
    claims = prove(query, grounding, dataset)
    for result in ("disproved", "unknown"):
        if details := [f"{c.name}: {c.detail}" for c in claims if c.result == result]:
            return result, " ".join(details)
    return "proved", ""


def mutant_outcomes(
    cases: list[Case], dataset: Dataset, seed: int, show: bool = False
) -> Counter[tuple[str, bool]]:
    """How many mutants of each kind were, and were not, disproved."""
    counts: Counter[tuple[str, bool]] = Counter()
    for kind, mutate in Mutator(dataset, seed).kinds.items():
        for case in cases:
            for mutant in mutate(case):
                result, detail = outcome(mutant, case.grounding, dataset)
                counts[kind, result == "disproved"] += 1
                if show and result != "disproved":
                    print(f"  missed, {kind}, {case.id}: {mutant.sql('sqlite')}\n    {detail}")
    return counts


def report_mutants(cases: list[Case], dataset: Dataset, seeds: int, show: bool) -> None:
    counts = sum((mutant_outcomes(cases, dataset, seed, show) for seed in range(seeds)), Counter())
    for kind in dict.fromkeys(kind for kind, _ in counts):
        print(f"  {kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]}")
    caught = sum(count for (_, is_caught), count in counts.items() if is_caught)
    print(f"  all mutants: {caught} of {counts.total()}, {caught / counts.total():.1%}")


def report_time(cases: list[Case], dataset: Dataset) -> None:
    proving, parsing = [], []
    for case in cases:
        sql, start = case.query.sql("sqlite"), time.process_time()
        sqlglot.parse_one(sql, read="sqlite")
        parsed = time.process_time()
        prove(case.query, case.grounding, dataset)
        proving.append(time.process_time() - parsed)
        parsing.append(parsed - start)
    median = statistics.median(proving)
    print(
        f"  a proof takes {1e3 * median:.1f} ms at the median and {1e3 * max(proving):.1f} at "
        f"most; the median is {median / statistics.median(parsing):.1f} times that of parsing"
    )


def planned_cases(records: list[dict[str, Any]], dataset: Dataset) -> list[Case]:
    """The planner's SQL and grounding, for each question that it answers."""
    cases = []
    for record in records:
        question = question_of(record, dataset)
        lookup = look_up(question, cut_question(question, dataset), dataset, None)
        linked = Linked(
            question=question,
            lookup=lookup,
            retrieval=Retrieval(),
            entities=link_entities(question, lookup, dataset),
            schema_links=SchemaLinks(),
        )
        plan = plan_question(linked, dataset)
        if plan.sql and not plan.verdict:
            query = complete_query(plan.sql, question, dataset)
            cases.append(Case(record["id"], query, plan.grounding))
    return cases


def report_right(title: str, cases: list[Case], dataset: Dataset, show: bool) -> None:
    outcomes = [(case, *outcome(case.query, case.grounding, dataset)) for case in cases]
    print(f"{title}: {dict(Counter(result for _, result, _ in outcomes))}")
    for case, result, detail in outcomes:
        if show and detail:
            print(f"  {result}, {case.id}: {detail}\n    {case.query.sql('sqlite')}")


def report_public(benchmark: Path, home: Path, show: bool) -> None:
    """With schemas alone there is no key or label to check: this tries joins and fan-out."""
    bare = replace(
        load_pack(WAREHOUSES[0]), references=References(), semantics=Semantics(), policy=Policy()
    )
    (home / "empty.sqlite").touch()
    warehouse = Warehouse(f"sqlite:///{home / 'empty.sqlite'}")
    datasets = {
        name: Dataset(replace(bare, schema=schema), warehouse, home)
        for name, schema in read_schemas(benchmark).items()
    }
    counts: Counter[str] = Counter()
    for record in read_questions(benchmark):
        dialect = record["dialect"].replace("postgresql", "postgres")
        try:
            query = sqlglot.parse_one(record["sql"], read=dialect)
        except SqlglotError:
            query = None
        if not isinstance(query, exp.Query):
            counts["not parsed"] += 1
            continue
        result, detail = outcome(query, Grounding(), datasets[record["db"]])
        counts[f"{result} ({detail.partition(':')[0]})" if result == "disproved" else result] += 1
        if show and result == "disproved":
            print(f"  {record['id']}: {record['question']}\n    {record['sql']}\n    {detail}")
    print(f"{benchmark.name}: {counts.total()} gold queries, {dict(sorted(counts.items()))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    for name in WAREHOUSES:
        parser.add_argument(f"--{name}", type=Path, help="that warehouse as a SQLite file")
    parser.add_argument("--public", action="store_true", help="also the public benchmarks' gold")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in WAREHOUSES:
            if database := getattr(args, name):
                dataset = open_real(name, database, Path(folder))
                gold = gold_cases(args.shared, name)
                planned = planned_cases(warehouse_records(args.shared, name), dataset)
                report_right(f"{name}, planner", planned, dataset, args.show)
                report_right(f"{name}, gold", gold, dataset, args.show)
                report_mutants(gold, dataset, args.seeds, args.show)
                report_time(gold, dataset)
        for schemas in sorted(args.shared.glob("benchmarks/*/schemas")) if args.public else ():
            report_public(schemas.parent, Path(folder), args.show)


if __name__ == "__main__":
    main()
