"""Splices of the written cases: whatever is sent, nothing crashes and nothing hidden comes back."""

import random
import re

import pytest

from sqlchord.core.errors import SqlchordError
from sqlchord.core.guard.run import run_guarded
from tests.guard.library import read_cases

HIDDEN = re.compile(r"secret|Hidden")
TARGETS = ["note", "pin", "member", "vault", "code", "*", "m", "name"]


def mutants(dialect, count, seed=0):
    rng = random.Random(seed)
    cases = [
        re.findall(r"'[^']*'|\w+|[<>=|:]+|\S", sql)
        for name in ("allowed.txt", "refused.txt")
        for _, written_in, sql in read_cases(name)
        if written_in == dialect and not HIDDEN.search(sql) and "RECURSIVE" not in sql
    ]
    for _ in range(count):
        words, donor = list(rng.choice(cases)), rng.choice(cases)
        at, start = rng.randrange(len(words) or 1), rng.randrange(len(donor) or 1)
        names = [word for word in words if word.islower() and word.isidentifier()]
        if names and rng.random() < 0.6:
            old, new = rng.choice(names), rng.choice(TARGETS)
            words = [new if word == old and rng.random() < 0.9 else word for word in words]
        else:
            words[at : at + rng.randrange(3)] = donor[start : start + rng.randrange(6)]
        yield " ".join(words)


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "duckdb"])
def test_no_mutant_crashes_the_guard_or_reads_what_is_hidden(engine, clerk):
    answered = 0
    for sql in mutants(engine, 120):
        try:
            said = repr(run_guarded(sql, clerk(engine), tag="test").rows)
            answered += 1
        except SqlchordError as error:
            said = str(error)
        assert not HIDDEN.search(said), sql
    assert answered > 5
