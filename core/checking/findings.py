"""What a check finds."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

# An error makes answers fail or come out wrong. A warning may be what the owner means.
Severity = Literal["error", "warning"]

# Our errors end in their remedy: a last sentence, or a last clause.
_REMEDY = re.compile(r"(.+[.?])\s+([A-Z].*)|(.+); (.+)", re.DOTALL)


@dataclass(frozen=True)
class Place:
    # A file of the pack, if the fault is in one.
    file: str | None = None
    line: int | None = None
    # A path into the YAML, a table or column of schema.csv, or the name of a setting.
    path: str = ""

    def error(self, code: str, problem: str, remedy: str, sql: str | None = None) -> "Finding":
        return Finding("error", code, self, problem, remedy, sql)

    def warning(self, code: str, problem: str, remedy: str, sql: str | None = None) -> "Finding":
        return Finding("warning", code, self, problem, remedy, sql)

    def told(self, code: str, message: object, severity: Severity = "error") -> "Finding":
        """The finding that one of our error messages makes."""
        parts = _REMEDY.fullmatch(str(message))
        problem, remedy = filter(None, parts.groups()) if parts else (str(message), "Mend it.")
        return Finding(severity, code, self, _sentence(problem), _sentence(remedy))


@dataclass(frozen=True)
class Finding:
    severity: Severity
    code: str
    place: Place
    problem: str
    remedy: str
    # Lists the rows at fault. Their values stay out of findings, which end up in CI logs.
    sql: str | None = None


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    # What was tried, and what was not, with the reason.
    checked: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in set(self.findings))

    def in_order(self) -> list[Finding]:
        """Each once: by file and line, and then those of the services."""
        return sorted(
            dict.fromkeys(self.findings),
            key=lambda each: (not each.place.file, each.place.file or "", each.place.line or 0),
        )

    def as_json(self) -> dict[str, Any]:
        findings = [asdict(finding) for finding in self.in_order()]
        return {
            "errors": self.count("error"),
            "warnings": self.count("warning"),
            "findings": [finding.pop("place") | finding for finding in findings],
            "checked": self.checked,
            "skipped": self.skipped,
        }


def _sentence(text: str) -> str:
    text = text.strip()
    start = text[:1] if re.match(r"\w+[._]\w", text) else text[:1].upper()
    return start + text[1:] + ("" if text.endswith((".", "?")) else ".")
