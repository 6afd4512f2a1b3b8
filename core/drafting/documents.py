"""YAML for people to edit: an entry a line where it fits, under a comment where it is a guess."""

from dataclasses import dataclass
from typing import Any

import yaml

REVIEW = "REVIEW"
_WIDTH = 100


@dataclass(frozen=True)
class Guess:
    """An entry, and the evidence for it."""

    entry: Any
    evidence: str


def format_yaml(heading: str, document: dict[str, Any]) -> str:
    comments = [line if line.startswith("#") else f"# {line}" for line in heading.splitlines()]
    return "\n".join([*comments, *_lines(document, "")]) + "\n"


def _lines(entries: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for name, entry in entries.items():
        if isinstance(entry, Guess):
            lines.append(f"{indent}# {REVIEW}: {' '.join(entry.evidence.split())}")
            entry = entry.entry
        lead = f"{indent}{_flow(name)}:"
        if isinstance(entry, dict) and entry and not _fits(entry, lead):
            lines += [lead, *_lines(entry, indent + "  ")]
        else:
            lines.append(f"{lead} {_flow(entry)}")
    return lines


def _fits(entry: dict[str, Any], lead: str) -> bool:
    is_flat = not any(isinstance(part, dict | Guess) for part in entry.values())
    return is_flat and len(f"{lead} {_flow(entry)}") <= _WIDTH


def _flow(value: Any) -> str:
    # Inside a list, a plain scalar gets no end-of-document mark, and is quoted if it needs to be.
    text = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=float("inf")
    )
    return text.strip()[1:-1]


def filled(**fields: Any) -> dict[str, Any]:
    """The fields that say something."""
    return {name: value for name, value in fields.items() if value}
