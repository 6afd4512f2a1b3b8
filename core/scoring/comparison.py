"""Two runs, question by question, and the thresholds that a run must meet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlchord.core.answers import Key, Record
from sqlchord.core.scoring.measures import Measures, Share, measure
from sqlchord.core.scoring.verdicts import Verdict


class Change(Record):
    id: Key
    question: str | None
    before: Verdict
    after: Verdict


class Comparison(Record):
    """`before` and `after` are over the first run's questions, so that they can be compared."""

    before: Measures
    after: Measures
    regressions: list[Change]
    fixes: list[Change]
    # Wrong answers to questions that the first run had declined or failed.
    newly_wrong: list[Change]
    added: list[Key]
    # McNemar's exact test: how often chance alone would split the changes so unevenly.
    p_value: float
    missed_thresholds: list[str] = []


@dataclass(frozen=True)
class Thresholds:
    """Rates are from 0 to 1. None sets no threshold."""

    min_accuracy: float | None = None
    min_precision: float | None = None
    max_drop: float | None = None
    max_regressions: int | None = None

    def missed_by(self, measures: Measures) -> Iterator[str]:
        for name, found, least in (
            ("Accuracy", measures.accuracy, self.min_accuracy),
            ("Precision", measures.precision, self.min_precision),
        ):
            if least and found is None:
                yield f"{name} cannot be measured, and must be {least:.1%}."
            elif least and found and found.rate < least:
                counts = f"{found.count} of {found.total}"
                yield f"{name} is {found.rate:.1%} ({counts}), below {least:.1%}."

    def missed_in(self, comparison: Comparison) -> Iterator[str]:
        drop = round(_rate(comparison.before.accuracy) - _rate(comparison.after.accuracy), 9)
        if self.max_drop is not None and drop > self.max_drop:
            yield f"Accuracy fell by {100 * drop:.1f} points, more than {100 * self.max_drop:g}."
        count = len(comparison.regressions)
        if self.max_regressions is not None and count > self.max_regressions:
            yield f"Regressions: {count}, more than {self.max_regressions}."


def compare_runs(
    before: Sequence[Verdict], after: Sequence[Verdict], thresholds: Thresholds
) -> Comparison:
    """A question that the second run lacks is one that it got wrong. The judge has no say."""
    before = [verdict for verdict in before if verdict.counted]
    later = {str(verdict.id): verdict for verdict in after if verdict.counted}
    changes = [
        Change(
            id=old.id,
            question=old.question,
            before=old,
            after=later.pop(str(old.id), None) or _absent(old),
        )
        for old in before
    ]
    regressions = [each for each in changes if each.before.is_right and not each.after.is_right]
    fixes = [each for each in changes if each.after.is_right and not each.before.is_right]
    silent = [each for each in changes if not each.before.is_right and not each.before.answered]
    kept = [each.after for each in changes]
    comparison = Comparison(
        before=measure(before),
        after=measure(kept),
        regressions=regressions,
        fixes=fixes,
        newly_wrong=[each for each in silent if each.after.answered and not each.after.is_right],
        added=[verdict.id for verdict in later.values()],
        p_value=_sign_test(len(regressions), len(fixes)),
    )
    # The thresholds hold over all the second run's questions, as they do for a run by itself.
    unlisted = [Verdict(id="", correct=False, outcome="missing")] * after[0].unpredicted
    whole = measure(max([*kept, *later.values()], [*after, *unlisted], key=len))
    missed = [*thresholds.missed_by(whole), *thresholds.missed_in(comparison)]
    return comparison.model_copy(update={"missed_thresholds": missed})


def _absent(old: Verdict) -> Verdict:
    detail = "The second run has no verdict on it."
    return Verdict(
        id=old.id, answerable=old.answerable, correct=False, outcome="missing", detail=detail
    )


def _rate(share: Share | None) -> float:
    return share.rate if share else 0


def _sign_test(worse: int, better: int) -> float:
    changed = worse + better
    tail = sum(math.comb(changed, count) for count in range(min(worse, better) + 1))
    return min(1.0, 2 * tail / (1 << changed))
