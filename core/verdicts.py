"""The ways that both routes say no, in the same words."""

from collections.abc import Sequence

from sqlchord.core.answers import Choice, Status
from sqlchord.core.artifacts import Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.spans import Mention

NO_WRITING = Verdict(
    status=Status.REFUSED,
    message="This asks to change the warehouse, which is only ever read. Ask for rows.",
)


def not_held(absent: Sequence[Mention], dataset: Dataset) -> Verdict:
    names = " or ".join(f'{mention.table} named "{mention.text}"' for mention in absent)
    remedy = "Check the spelling, or try its full or former name."
    entities = dataset.pack.references.entities
    if not all(entities[mention.table].resolver for mention in absent):
        remedy += " If it was only just added or renamed, run `sqlchord refresh`."
    return Verdict(status=Status.UNANSWERABLE, message=f"{holder(dataset)} no {names}. {remedy}")


def holder(dataset: Dataset) -> str:
    """The words before "no such thing". A role cannot tell what is absent from what is hidden."""
    if dataset.role and dataset.pack.policy.roles[dataset.role].row_filters:
        return f"The role {dataset.role} sees"
    return "The warehouse holds"


def ask_which(choices: Sequence[Choice], reason: str | None = None) -> Verdict:
    mentions = " and ".join(dict.fromkeys(f'"{choice.mention}"' for choice in choices))
    listed = (
        "the one listed, or one that is not held" if len(choices) == 1 else "any of those listed"
    )
    return Verdict(
        status=Status.NEEDS_CLARIFICATION,
        message=f"{reason or f'{mentions} may be {listed}.'} Say which you mean, or pin its id.",
        choices=list(choices),
    )
