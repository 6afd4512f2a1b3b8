"""The last choice among namesakes, once the model has written its query."""

from sqlglot import exp

from sqlchord.core.artifacts import Link, Linked
from sqlchord.core.dataset import Dataset
from sqlchord.core.stages.key_use import finds_data, key_literals, with_key

# Each trial is a run of the whole query.
MAX_TRIALS = 8


def choose_namesake(
    query: exp.Query, link: Link, singled_out: bool, linked: Linked, dataset: Dataset
) -> tuple[exp.Query, Link] | None:
    """The query and link for the one namesake that is meant, or None if the asker must say."""
    used = [each for each in link.namesakes if key_literals(query, link.table, each.id, dataset)]
    if len(used) != 1:
        return None
    described = any(m.description for m in linked.lookup.mentions if m.text == link.mention)
    doubtful = len(link.namesakes) == 1
    # A model may choose only where there is something to choose by.
    if singled_out and (described or doubtful or _names_differ(link, linked)):
        return query, link.settled_on(used[0], "the model's choice among the matches")
    # Having data does not make an entity the one that was described, or a weak match a sure one.
    if described or doubtful or len(link.namesakes) > MAX_TRIALS:
        return None
    trials = {c: with_key(query, link.table, used[0].id, c.id, dataset) for c in link.namesakes}
    with_data = [c for c, trial in trials.items() if finds_data(trial, linked.question, dataset)]
    if len(with_data) != 1:
        return None
    return trials[with_data[0]], link.settled_on(with_data[0])


def _names_differ(link: Link, linked: Linked) -> bool:
    """Whether the full form that the model gave the mention can tell the namesakes apart."""
    labels = {choice.label.casefold() for choice in link.namesakes}
    return link.mention in linked.lookup.full_names and len(labels) == len(link.namesakes)
