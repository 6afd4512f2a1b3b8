"""Every example in the page on what can be asked does what the page says."""

import re
from pathlib import Path

import pytest

from tests.planner.asking import ask

PAGE = Path(__file__).parents[2] / "docs" / "asking.md"
STATUSES = {
    "Declined": "needs_model",
    "Unanswerable": "unanswerable",
    "Unclear": "needs_clarification",
}


def examples():
    for name, section in re.findall(r"(?s)\n## [^\n]*`(\w+)`\n(.*?)(?=\n## |\Z)", PAGE.read_text()):
        for kind, cell in re.findall(r"(?m)^\| (\w+)[^|]*\| (.*) \|$", section):
            for text in re.findall(r"`([^`]+)`", cell):
                yield pytest.param(name, text, STATUSES.get(kind, "answered"), id=text)


EXAMPLES = list(examples())


def test_the_page_has_examples_for_both_packs():
    assert {example.values[0] for example in EXAMPLES} == {"financials", "transactions"}


@pytest.mark.parametrize(("name", "text", "status"), EXAMPLES)
def test_the_example(name, text, status, request):
    answer = ask(request.getfixturevalue(name), text)
    assert answer.status == status, answer.message
    assert bool(answer.rows) == (status == "answered")
