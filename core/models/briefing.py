"""The text that prompts share. It is the same for every question, and cut to the role's view."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from sqlglot import exp

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Example
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.spans import ResolvedDates, Spans
from sqlchord.core.models.chat import Messages
from sqlchord.core.models.visible import hidden_names, visible_query
from sqlchord.core.schema_linking.describe import describe_schema

# A sentence may wrap over lines, but ends with its paragraph, heading or list item.
_SENTENCE_END = re.compile(r"((?<=[a-z)`][.!?])\s+(?=[^a-z])|\n\s*\n|\n(?=\s*(?:[-*#|]|\d+\.)))")
# Three or more joined parts, as in an identifier or 1994/8/25.
_COMPOUND = re.compile(r"\b\w+(?:[-/.:]\w+){2,}")


@dataclass(frozen=True)
class ReadyCte:
    description: str
    columns: list[str]


@cache
def instructions(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.md").read_text("utf-8").strip()


def prompt(stable: Iterable[str], particular: Iterable[str]) -> Messages:
    """Stable text goes first, so that an endpoint can cache it across questions."""
    return [
        {"role": "system", "content": "\n\n".join(filter(None, stable))},
        {"role": "user", "content": "\n\n".join(filter(None, particular))},
    ]


def section(title: str, lines: Iterable[str]) -> str:
    """A titled part of a prompt; nothing when it has no lines."""
    body = "\n".join(lines).strip()
    return f"# {title}\n{body}" if body else ""


def one_line(text: str) -> str:
    return " ".join(text.split())


def redacted(text: str, dataset: Dataset) -> str:
    """A pack's prose, without the sentences that name a table or column that the role is denied."""
    hidden = dataset.derived(hidden_names)
    if hidden is None:
        return text
    return "".join(part for part in _SENTENCE_END.split(text) if not hidden.search(part))


def rules_section(dataset: Dataset) -> str:
    return section("House rules", [redacted(dataset.pack.rules, dataset)])


def schema_sections(dataset: Dataset, tables: Collection[str]) -> list[str]:
    ctes = (
        f"{name}({', '.join(cte.columns)}) -- {cte.description}"
        for name, cte in dataset.derived(ready_ctes).items()
    )
    return [
        section("Ready-made CTEs: select from them by name, and do not define them", ctes),
        section("Schema", [describe_schema(dataset.schema, tables)]),
    ]


def ready_ctes(dataset: Dataset) -> dict[str, ReadyCte]:
    ready = {}
    for name, cte in dataset.pack.semantics.ctes.items():
        if isinstance(body := visible_query(cte.sql, dataset), exp.Query):
            description = one_line(redacted(cte.description, dataset))
            ready[name] = ReadyCte(description, body.named_selects)
    return ready


def examples_section(examples: Iterable[Example]) -> str:
    texts = (
        "\n".join(filter(None, [f"Question: {each.question}", one_line(each.reasoning), each.sql]))
        for each in examples
    )
    return section("Worked examples of other questions", ["\n\n".join(texts)])


def question_sections(question: Question, spans: Spans) -> list[str]:
    dates = _hints(question.text, ((when.words, _with_range(when)) for when in spans.dates))
    numbers = _hints(question.text, ((each.words, f"{each.value:f}") for each in spans.numbers))
    return [
        section("Dates, as a parser read them; the house rules come first", dates),
        section("Numbers, in whole units; scale them to the column's unit", numbers),
        section(f"Question, asked on {question.as_of:%A} {question.as_of}", [question.text]),
    ]


def _hints(text: str, readings: Iterable[tuple[str, str]]) -> list[str]:
    return [
        f'- "{words}": {meaning}'
        for words, meaning in dict.fromkeys(readings)
        if not _is_fragment(words, text)
    ]


def _is_fragment(words: str, text: str) -> bool:
    """Whether the words stand only inside something longer, which their reading would belie."""
    pattern = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
    rest = _COMPOUND.sub(lambda whole: whole[0] if whole[0] in words else " ", text)
    return words in text and rest != text and not pattern.search(rest)


def _with_range(when: ResolvedDates) -> str:
    if all(str(day) in when.meaning for day in (when.start, when.end) if day):
        return when.meaning
    return f"{when.meaning} ({when.start or 'open'} to {when.end or 'open'})"
