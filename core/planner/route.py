"""The planner's front door."""

from sqlchord.core.answers import Status
from sqlchord.core.artifacts import Generation, Linked, Verdict
from sqlchord.core.dataset import Dataset


def plan_question(linked: Linked, dataset: Dataset) -> Generation:
    """SQL for the question, or a verdict that says why there is none."""
    verdict = Verdict(status=Status.NEEDS_MODEL, message="The planner cannot read this question.")
    return Generation(route="planner", verdict=verdict)
