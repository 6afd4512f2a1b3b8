"""The last choice among namesakes, once the model has written its query."""

from sqlglot import exp

from sqlchord.core.answers import Choice, Question, Status
from sqlchord.core.artifacts import Link, Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.stages.key_use import finds_data, key_literals, with_key

# Each trial is a run of the whole query.
MAX_TRIALS = 8


def choose_namesake(
    query: exp.Query, link: Link, singled_out: bool, question: Question, dataset: Dataset
) -> tuple[exp.Query, Link] | None:
    """The query and link for the one namesake that is meant, or None if the asker must say."""
    used = [each for each in link.namesakes if key_literals(query, link.table, each.id, dataset)]
    if len(used) != 1:
        return None
    if singled_out:
        return query, _settled(link, used[0], "the namesake that the question describes")
    if len(link.namesakes) > MAX_TRIALS:
        return None
    trials = {c: with_key(query, link.table, used[0].id, c.id, dataset) for c in link.namesakes}
    with_data = [each for each, trial in trials.items() if finds_data(trial, question, dataset)]
    if len(with_data) != 1:
        return None
    return trials[with_data[0]], _settled(link, with_data[0], "the only namesake with such data")


def ask_which(links: list[Link], reason: str | None = None) -> Verdict:
    names = " and ".join(f'"{link.mention}"' for link in links)
    reason = reason or f"{names} may mean several of those listed."
    return Verdict(
        status=Status.NEEDS_CLARIFICATION,
        message=f"{reason} Say more about the one that you mean, or pin its id.",
        choices=[choice for link in links for choice in link.namesakes],
    )


def _settled(link: Link, choice: Choice, how: str) -> Link:
    return Link(mention=link.mention, table=link.table, id=choice.id, label=choice.label, how=how)
