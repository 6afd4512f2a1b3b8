import json

import pytest

from tests.evaluation.library import build, write_lines


@pytest.fixture(scope="session")
def databases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("databases")
    build(folder / "library.sqlite")
    return folder


@pytest.fixture
def evaluate(cli, databases, tmp_path):
    """`evaluate(questions, predictions, *flags)` runs `eval` on the library."""

    def run(questions, predictions, *flags):
        asked = [{"question": "Which?", "db": "library"} | each for each in questions]
        files = [write_lines(tmp_path / "q.jsonl", asked), "--databases", databases]
        return cli(
            "eval", *files, "--predictions", write_lines(tmp_path / "p.jsonl", predictions), *flags
        )

    return run


@pytest.fixture
def scored(evaluate):
    """`scored(pairs, *flags)` is the report on pairs of gold and predicted SQL, or records."""

    def record(ref, side):
        return {"id": ref} | (side if isinstance(side, dict) else {"sql": side})

    def run(pairs, *flags):
        sides = ([record(at, pair[side]) for at, pair in enumerate(pairs)] for side in (0, 1))
        result = evaluate(*sides, "--json", *flags)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run
