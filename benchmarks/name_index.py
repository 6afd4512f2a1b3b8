"""How the time to link a mention grows with the number of names.

    python -m benchmarks.name_index [SMALL LARGE]

The names are made up from syllables. A third of the mentions are whole names, a third have one
slip, and a third name nothing.
"""

import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.linking import link_mention
from sqlchord.core.grounding.name_index import refresh_names
from sqlchord.core.language.spans import Mention
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.warehouse.warehouse import Warehouse

MENTIONS = 600
ROUNDS = 3
SYLLABLES = [
    first + vowel + last for first in "bdfgklmnprstvz" for vowel in "aeiou" for last in "lnr"
]
TRADES = ["Systems", "Energy", "Bank", "Foods", "Logistics", "Holdings", "Labs", "Capital"]


def made_up_name(chance: random.Random) -> str:
    return f"{''.join(chance.choices(SYLLABLES, k=3)).title()} {chance.choice(TRADES)}"


def open_names(folder: Path, names: list[str]) -> Dataset:
    (folder / "schema.csv").write_text(
        "table,column,type,key,references,condition,description\n"
        "firm,firm_id,INTEGER,primary,,,\nfirm,name,TEXT,,,,\n"
    )
    (folder / "references.yaml").write_text("entities: {firm: {key: firm_id, label: name}}")
    with closing(sqlite3.connect(folder / "firms.sqlite")) as database, database:
        database.execute("CREATE TABLE firm (firm_id INTEGER PRIMARY KEY, name TEXT)")
        database.executemany("INSERT INTO firm VALUES (?, ?)", enumerate(names))
    return Dataset(load_pack(folder), Warehouse(f"sqlite:///{folder / 'firms.sqlite'}"), folder)


def milliseconds_a_mention(size: int) -> float:
    chance = random.Random(size)
    names = [made_up_name(chance) for _ in range(size)]
    held = chance.sample(names, MENTIONS // 3)
    texts = [*held, *(name[:4] + name[5:] for name in held), *(f"X{name}" for name in held)]
    mentions = [Mention(text=text, table="firm") for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        dataset = open_names(Path(folder), names)
        started = time.process_time()
        refresh_names(dataset)
        built = time.process_time() - started
        rounds = []
        for _ in range(ROUNDS):
            started = time.process_time()
            found = sum(link_mention(mention, dataset) is not None for mention in mentions)
            rounds.append(1000 * (time.process_time() - started) / len(mentions))
    print(
        f"{size:>9,} names: built in {built:.1f} s, {min(rounds):.2f} ms a mention, {found} found"
    )
    return min(rounds)


if __name__ == "__main__":
    small, large = map(milliseconds_a_mention, map(int, sys.argv[1:] or [10_000, 1_000_000]))
    print(f"Ratio: {large / small:.2f}")
