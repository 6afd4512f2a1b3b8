"""The model route beside the zero-shot baseline, on the endpoint that the environment names.

python -m benchmarks.model_route WORK_DIR SAMPLE [--size N] [--systems A B] [--sets A B] [--show]

SQLCHORD_SHARED_DIR holds the questions and data. WORK_DIR keeps the samples and the answers, so a
second run only scores. A new SAMPLE is drawn from the questions that no other there holds: once
its failures have been read and mended, take the next figure on a new one.
"""

import argparse
import json
import math
import os
import runpy
import sqlite3
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import NormalDist

from benchmarks.model_samples import SETS, Record, Source, draw, read_records, sources

SYSTEMS = {
    "pipeline": {},
    "zero_shot": {"SQLCHORD_BASELINE": "zero_shot"},
    "few_shot": {"SQLCHORD_BASELINE": "few_shot"},
    **{
        f"without_{part}": {"SQLCHORD_WITHOUT": part}
        for part in ("lookup", "retrieval", "schema_linking", "reflection", "proof")
    },
}


@dataclass(frozen=True)
class Outcome:
    question: Record
    answer: Record
    # "right", "wrong" or "declined"; for a question with no answer, "abstained" or "wrong".
    verdict: str


def start_batch(source: Source, questions: Path, answers: Path, system: str) -> subprocess.Popen:
    settings = {"SQLCHORD_BASELINE": "", "SQLCHORD_WITHOUT": "", "SQLCHORD_CACHE_SECONDS": "0"}
    command = [sys.executable, "-m", "sqlchord", "batch", questions, "--out", answers, "--trace"]
    command += ["--route", "model", "--dataset", source.pack, "--database", source.url]
    environment = os.environ | settings | SYSTEMS[system]
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


@cache
def independent_check(shared: Path) -> Callable[[Record, Record, sqlite3.Connection], bool]:
    return runpy.run_path(str(shared / "tools" / "score.py"))["is_right"]


def judge(source: Source, questions: Path, answers: Path, shared: Path) -> Iterator[Outcome]:
    by_ref = {answer["ref"]: answer for answer in read_records(answers)}
    with closing(source.connect()) as database:
        for question in read_records(questions):
            answer = by_ref[question["id"]]
            is_right = independent_check(shared)(question, answer, database)
            if answer["status"] == "answered":
                verdict = "right" if is_right else "wrong"
            else:
                verdict = "abstained" if is_right else "declined"
            yield Outcome(question, answer, verdict)


def share(part: int, whole: int) -> str:
    """With Wilson's 95% interval."""
    if not whole:
        return "none"
    z = NormalDist().inv_cdf(0.975)
    middle = (part + z**2 / 2) / (whole + z**2)
    reach = z * math.sqrt(part * (whole - part) / whole + z**2 / 4) / (whole + z**2)
    return f"{part / whole:.0%} ({abs(middle - reach):.0%} to {middle + reach:.0%})"


def table_row(name: str, system: str, outcomes: list[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    answerable = sum(outcome.question["sql"] is not None for outcome in outcomes)
    usage = (
        sum(outcome.answer["usage"][field] for outcome in outcomes) / len(outcomes)
        for field in ("model_calls", "input_tokens", "output_tokens")
    )
    cells = [
        name,
        system,
        *(counts[verdict] for verdict in ("right", "wrong", "declined")),
        f"{counts['abstained']} of {len(outcomes) - answerable}",
        share(counts["right"], answerable),
        share(counts["right"], counts["right"] + counts["wrong"]),
        "{:.1f} | {:,.0f} | {:,.0f}".format(*usage),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def report(outcomes: dict[tuple[str, str], list[Outcome]], show: bool) -> None:
    titles = (
        "Set|System|Right|Wrong|Declined|Unanswerable, declined|Accuracy|Precision|Calls|In|Out"
    )
    print(f"| {titles.replace('|', ' | ')} |\n|{' --- |' * len(titles.split('|'))}")
    pooled: dict[str, list[Outcome]] = {}
    for (name, system), scored in outcomes.items():
        print(table_row(name, system, scored))
        pooled.setdefault(system, []).extend(scored)
    for system, scored in pooled.items():
        print(table_row("pooled", system, scored))
    for system, scored in pooled.items() if show else ():
        for each in (each for each in scored if each.verdict in ("wrong", "declined")):
            question, answer = each.question, each.answer
            print(f"\n{system}, {question['id']}, {each.verdict}: {question['question']}")
            print(f"  gold: {question['sql']}\n  ours: {answer['sql']}")
            print(f"  {answer['message'] or answer['summary']}")


def write_sample(folder: Path, every: list[Source], size: int) -> None:
    earlier = (file for source in every for file in folder.parent.glob(f"*/{source.name}.jsonl"))
    sample = draw(every, size, {q["id"] for file in earlier for q in read_records(file)})
    folder.mkdir()
    for name, records in sample.items():
        lines = "".join(f"{json.dumps(record)}\n" for record in records)
        (folder / f"{name}.jsonl").write_text(lines, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("sample", help="any name")
    parser.add_argument("--size", type=int, default=40, help="questions a set, in a new sample")
    parser.add_argument("--systems", nargs="*", choices=SYSTEMS, default=["pipeline", "zero_shot"])
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--show", action="store_true", help="list the failures")
    options = parser.parse_args()
    if not os.environ.get("SQLCHORD_SHARED_DIR"):
        parser.error("set SQLCHORD_SHARED_DIR to the folder of the questions and data")
    shared, work = Path(os.environ["SQLCHORD_SHARED_DIR"]), options.work.absolute()
    every = sources(shared, work)
    if not (folder := work / options.sample).exists():
        write_sample(folder, every, options.size)

    runs = [
        (source, folder / f"{source.name}.jsonl", folder / f"{source.name}.{system}.jsonl", system)
        for source in every
        if source.set in options.sets
        for system in options.systems
    ]
    unfinished = [run for run in runs if len(read_records(run[2])) < len(read_records(run[1]))]
    if unfinished and not os.environ.get("SQLCHORD_MODEL"):
        parser.error("set SQLCHORD_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY")
    for batch in [start_batch(*run) for run in unfinished]:
        batch.wait()
    outcomes: dict[tuple[str, str], list[Outcome]] = {}
    for source, questions, answers, system in runs:
        if len(read_records(answers)) < len(read_records(questions)):
            sys.exit(f"{answers} is not complete. Mend what its batch reported, and run again.")
        scored = judge(source, questions, answers, shared)
        outcomes.setdefault((source.set, system), []).extend(scored)
    report(outcomes, options.show)


if __name__ == "__main__":
    main()
