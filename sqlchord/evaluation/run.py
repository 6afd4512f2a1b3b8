"""One evaluation: predictions from a file or from the queue, scored database by database."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path

from sqlchord.core.answers import Request, RouteChoice
from sqlchord.core.audit.records import now
from sqlchord.core.errors import InputError
from sqlchord.core.models.settings import model_settings
from sqlchord.core.packs.policy import Policy
from sqlchord.core.scoring.cases import Case, read_cases
from sqlchord.core.scoring.measures import scores_of
from sqlchord.core.scoring.overlap import BankOverlap, NearDuplicate
from sqlchord.core.scoring.predictions import Prediction, read_predictions
from sqlchord.core.scoring.scorer import Rules, Scorer, unscored
from sqlchord.core.scoring.verdicts import Verdict
from sqlchord.core.text import first_few
from sqlchord.evaluation.report import Asking, Report, Terms
from sqlchord.evaluation.targets import NoDatabaseError, Target, Targets

# How many ids a warning names.
NAMED_IDS = 3

# The verdict on a prediction for one question, or on a system for having none.
Scoring = Callable[[Prediction | None, str | None], Verdict]


@dataclass(frozen=True)
class Job:
    questions: Path
    targets: Targets
    rules: Rules
    # None: the questions go through the queue.
    predictions: Path | None = None
    only_predicted: bool = False
    route: RouteChoice = "auto"
    as_of: date | None = None
    evidence: bool = False


@dataclass
class Evaluation:
    """`on_progress` hears the steps done and in all, and `on_warning` why a wait is long."""

    job: Job
    on_progress: Callable[[int, int], None]
    on_warning: Callable[[str], None]
    _ids: set[str] = field(default_factory=set)
    _predictions: list[Prediction] = field(default_factory=list)
    # By the prediction's place in `_predictions`.
    _verdicts: dict[int, Verdict] = field(default_factory=dict)
    _missing: list[Verdict] = field(default_factory=list)
    _near: list[NearDuplicate] = field(default_factory=list)
    # The ids of the questions whose gold fails on some copy of the database.
    _untested: list[str] = field(default_factory=list)
    _packs: dict[str, str] = field(default_factory=dict)
    _done: int = 0
    _steps: int = 0

    def run(self) -> Report:
        job, cases = self.job, read_cases(self.job.questions)
        self._ids = {str(case.id) for case in cases}
        unread: list[str] = []
        if job.predictions:
            self._predictions, unread = read_predictions(job.predictions, cases)
        self._steps = len(cases) * (1 if job.predictions else 2)
        with tempfile.TemporaryDirectory() as scratch:
            for db, own in job.targets.split(cases).items():
                try:
                    with job.targets.open(db, Path(scratch), to_ask=not job.predictions) as target:
                        self._evaluate(own, target)
                except NoDatabaseError as error:
                    self._score(own, partial(_unscorable, str(error)))
        verdicts = [
            self._verdicts.get(at) or unscored(None, prediction, "No question has this id.")
            for at, prediction in enumerate(self._predictions)
        ] + self._missing
        if not any(verdict.counted for verdict in verdicts):
            reason = next(verdict.detail for verdict in verdicts if verdict.question)
            raise InputError(f"No question can be scored. {reason}")
        return Report(
            terms=self._terms(),
            systems=scores_of(verdicts),
            warnings=[*_unread(unread), *_warnings(verdicts, self._near, self._untested)],
            near_duplicates=self._near,
            verdicts=verdicts,
        )

    def _evaluate(self, cases: Sequence[Case], target: Target) -> None:
        overlap = None
        if target.dataset:
            self._packs[target.dataset.pack.name] = target.dataset.pack.version
            overlap = BankOverlap(target.dataset, target.databases[0])
            if not self.job.predictions:
                self._predictions += self._ask(cases, target)
        self._score(cases, partial(self._scoring, target, overlap))

    def _score(self, cases: Sequence[Case], scoring: Callable[[Case], Scoring]) -> None:
        places: dict[str, list[int]] = defaultdict(list)
        for at, prediction in enumerate(self._predictions):
            places[str(prediction.id)].append(at)
        named = (each.system for each in self._predictions if str(each.id) in self._ids)
        systems = list(dict.fromkeys(named)) or [None]
        for case in cases:
            own = places[str(case.id)]
            if own or not self.job.only_predicted:
                self._record(scoring(case), own, systems)
            self._step()

    def _scoring(self, target: Target, overlap: BankOverlap | None, case: Case) -> Scoring:
        policy = target.dataset.pack.policy if target.dataset else Policy()
        scorer = Scorer(case, target.databases, self.job.rules, policy.max_rows)
        if scorer.fails_on_a_copy:
            self._untested.append(str(case.id))
        gold = scorer.golds[0].query if scorer.golds else None
        if overlap and (near := overlap.near_duplicate(case, gold)):
            self._near.append(near)
        return scorer.score

    def _record(self, score: Scoring, places: list[int], systems: list[str | None]) -> None:
        last = {self._predictions[at].system: at for at in places}
        for at in places:
            verdict = score(self._predictions[at], None)
            is_replaced = last[verdict.system] != at
            self._verdicts[at] = verdict.model_copy(
                update={"counted": False} if is_replaced else {}
            )
        if not self.job.only_predicted:
            self._missing += [score(None, system) for system in systems if system not in last]

    def _ask(self, cases: Sequence[Case], target: Target) -> list[Prediction]:
        # Scoring a file needs no Celery, which is slow to import.
        from sqlchord.client import Client

        job = self.job
        requests = [
            Request(question=_as_asked(case, job.evidence), ref=case.id, as_of=case.as_of)
            for case in cases
        ]
        assert target.settings
        # A reused reply would cost no time and no tokens.
        settings = target.settings.model_copy(update={"cache_seconds": 0})
        found = {}
        with Client(settings=settings, on_warning=self.on_warning) as client:
            # The first question builds the indexes, which is no part of any question's latency.
            list(client.batch(requests[:1], route="planner"))
            for answer in client.batch(requests, as_of=job.as_of, route=job.route, trace=True):
                fields = answer.model_dump(exclude={"rows"}) | {"id": answer.ref}
                found[answer.ref] = Prediction.model_validate(fields)
                self._step()
        return [found[case.id] for case in cases]

    def _step(self) -> None:
        self._done += 1
        self.on_progress(self._done, self._steps)

    def _terms(self) -> Terms:
        job, rules = self.job, self.job.rules
        return Terms(
            questions=job.questions.name,
            predictions=job.predictions and job.predictions.name,
            asking=None if job.predictions else _asking(job),
            packs=self._packs,
            strict=rules.strict,
            schema_only=rules.schema_only,
            judge=rules.judge and rules.judge.name,
            timeout_seconds=job.targets.timeout_seconds,
            finished_at=now(),
        )


def _unscorable(why: str, case: Case) -> Scoring:
    return lambda prediction, system: unscored(case, prediction, why, system)


def _as_asked(case: Case, with_evidence: bool) -> str:
    hint = f"\nHint: {case.evidence}" if with_evidence and case.evidence else ""
    return case.question + hint


def _asking(job: Job) -> Asking:
    settings = model_settings()
    return Asking(
        route=job.route,
        evidence=job.evidence,
        model=settings.model,
        baseline=settings.baseline,
        without=list(settings.left_out),
        reflections=settings.reflections,
    )


def _unread(problems: list[str]) -> Iterator[str]:
    for problem in problems[:NAMED_IDS]:
        yield f"Passed over {problem}"
    if len(problems) > NAMED_IDS:
        yield f"Passed over {len(problems) - NAMED_IDS:,} more unreadable records or figures."


def _warnings(
    verdicts: list[Verdict], near: list[NearDuplicate], untested: list[str]
) -> Iterator[str]:
    """Each kind of thing that the figures leave out, or that weakens them."""
    ids: dict[str, Counter[str]] = defaultdict(Counter)
    first_void = next((verdict for verdict in verdicts if verdict.is_void), None)
    for verdict in verdicts:
        if first_void and verdict.is_void:
            remark = f"Left out of the figures. For {first_void.id}: {first_void.detail}"
            ids[remark][str(verdict.id)] += 1
        elif other := _remark(verdict):
            ids[other][str(verdict.id)] += 1
    for each in near:
        ids["A bank example is a near duplicate, which flatters the pack."][str(each.id)] += 1
    for ref in untested:
        ids["The gold SQL fails on a copy, which is left out of its test suite."][ref] += 1
    for remark, counts in ids.items():
        yield f"{first_few(list(counts), NAMED_IDS)}: {remark}"


def _remark(verdict: Verdict) -> str | None:
    if verdict.outcome == "unscored":
        return f"Left out of the figures. {verdict.detail}"
    if not verdict.counted:
        return "A system has several predictions, and the last one counts."
    if verdict.outcome == "missing":
        return "A prediction is missing, and counts as wrong. --only-predicted leaves these out."
    if verdict.outcome == "unproven":
        return "There are no rows to compare, so only tier 1 can pass. Accuracy is a lower bound."
    return None
