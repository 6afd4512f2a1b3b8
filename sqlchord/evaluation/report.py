"""All that one evaluation found. A saved report holds this: add fields, with defaults, no more."""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from sqlchord.core.answers import Record
from sqlchord.core.errors import InputError
from sqlchord.core.scoring.comparison import Thresholds
from sqlchord.core.scoring.measures import Scores, measure
from sqlchord.core.scoring.overlap import NearDuplicate
from sqlchord.core.scoring.verdicts import Outcome, Verdict


class Asking(Record):
    """The terms on which questions went through the queue, by this process's settings."""

    route: str
    evidence: bool
    model: str | None
    baseline: str | None
    without: list[str]
    reflections: int


class Terms(Record):
    questions: str
    predictions: str | None
    asking: Asking | None
    # The version of each pack, by its name.
    packs: dict[str, str]
    strict: bool
    schema_only: bool
    judge: str | None
    timeout_seconds: float
    finished_at: datetime


class Report(Record):
    terms: Terms
    systems: list[Scores]
    warnings: list[str]
    near_duplicates: list[NearDuplicate]
    missed_thresholds: list[str] = []
    # One for each prediction in its file's order, then one for each that is missing.
    verdicts: list[Verdict]

    def of_predictions(self) -> list[Verdict]:
        absent = Counter(v.system for v in self.verdicts if v.answerable and not v.predicted)
        return [
            verdict.model_copy(update={"unpredicted": absent[verdict.system]})
            for verdict in self.verdicts
            if verdict.predicted
        ]

    def failures(self, system: str | None) -> list[Verdict]:
        """Wrong answers first, as they are the worst."""
        failed = [each for each in self._counted(system) if not each.correct]
        return sorted(failed, key=lambda each: get_args(Outcome).index(each.outcome))

    def passed_by_judge(self, system: str | None) -> list[Verdict]:
        return [each for each in self._counted(system) if each.correct and not each.is_right]

    def held_to(self, thresholds: Thresholds) -> "Report":
        """An unscored question counts as wrong here, so that a gate cannot pass on a part."""
        missed = []
        for system in (scores.system for scores in self.systems):
            unscored = [each for each in self.verdicts if each.system == system and each.is_void]
            name = f"{system}: " if system else ""
            note = f" It counts {len(unscored):,} unscored as wrong." if unscored else ""
            measures = measure(self._counted(system) + unscored)
            missed += [name + message + note for message in thresholds.missed_by(measures)]
        return self.model_copy(update={"missed_thresholds": missed})

    def _counted(self, system: str | None) -> list[Verdict]:
        return [each for each in self.verdicts if each.counted and each.system == system]


def read_verdicts(file: Path, system: str | None) -> list[Verdict]:
    """One system's verdicts on questions, from the file of `eval --out` or of `eval --json`."""
    try:
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Check the path.") from None
    verdicts = [verdict for verdict in _parse(content, file) if verdict.counted or verdict.is_void]
    systems = list(dict.fromkeys(verdict.system for verdict in verdicts if verdict.counted))
    if not systems:
        raise InputError(f"{file} holds no scored verdict. Run sqlchord eval again.")
    if system not in systems and (system or len(systems) > 1):
        raise InputError(
            f"{file} holds the verdicts of {', '.join(each or 'no name' for each in systems)}. "
            "Choose one with --before-system or --after-system."
        )
    return [verdict for verdict in verdicts if verdict.system == (system or systems[0])]


def _parse(content: bytes, file: Path) -> list[Verdict]:
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        if content.lstrip(b"{ \t\r\n").startswith(b'"terms"'):
            return Report.model_validate_json(content).verdicts
        return [Verdict.model_validate_json(line) for line in content.splitlines() if line.strip()]
    except ValidationError:
        raise InputError(
            f"{file} does not hold verdicts. Name a file from sqlchord eval --out, or its --json."
        ) from None
