"""Asking through the stages, with no queue and no model."""

import itertools
from datetime import date

import pytest

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Linked, Lookup, Retrieval, SchemaLinks
from sqlchord.core.language.cut import cut_question
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.stages.entities import link_entities
from sqlchord.core.stages.execution import execute
from sqlchord.core.stages.generation import generate
from sqlchord.core.stages.outcome import make_answer

TODAY = date(2026, 7, 1)


def question(text, as_of=TODAY, pins=()):
    return Question(id="q", text=text, as_of=as_of, dataset="any", pins=pins)


def link(dataset, text, **fields):
    asked = question(text, **fields)
    spans = cut_question(asked, dataset)
    lookup = Lookup(spans=spans, mentions=spans.mentions)
    return Linked(
        question=asked,
        lookup=lookup,
        retrieval=Retrieval(),
        entities=link_entities(asked, lookup, dataset),
        schema_links=SchemaLinks(),
    )


def ask(dataset, text, **fields):
    linked = link(dataset, text, **fields)
    generation = generate(linked, dataset, None)
    execution = execute(linked, generation, dataset)
    return make_answer(linked.question, linked, generation, execution, [])


def rows_of(dataset, pack_sql):
    return list(dataset.select(expand_ctes(dataset.parse(pack_sql), dataset, TODAY)))


def assert_holds(answer, expected, ordered=False):
    """Some choice of the answer's columns gives exactly the expected rows."""

    def normal(rows):
        cells = [
            tuple(f"{c:.7g}" if isinstance(c, int | float) else str(c) for c in r) for r in rows
        ]
        return cells if ordered else sorted(cells)

    assert answer.status == "answered", answer.message
    assert expected and any(any(row) for row in expected), "the check itself finds nothing"
    fitting = [
        [at for at in range(len(answer.columns)) if normal((r[at],) for r in answer.rows) == want]
        for want in (normal((row[at],) for row in expected) for at in range(len(expected[0])))
    ]
    for picked in itertools.product(*fitting):
        if normal([row[at] for at in picked] for row in answer.rows) == normal(expected):
            return
    pytest.fail(f"{answer.sql}\ngave {answer.rows[:5]}\nnot {expected[:5]}")
