"""Which of the earlier question's pins still hold."""

from sqlchord.core.answers import Earlier, Key, Question
from sqlchord.core.dataset import Dataset
from sqlchord.core.follow_ups.outcome import UnclearError
from sqlchord.core.grounding.linking import link_mention
from sqlchord.core.language.mentions import find_mentions
from sqlchord.core.language.segments import Sentence
from sqlchord.core.language.spans import Mention


def pins_for(text: str, question: Question, earlier: Earlier, dataset: Dataset) -> tuple[Key, ...]:
    """The follow-up's own pins, or else the earlier ones whose names are still in `text`.

    A pin wins for every name that fits it, so it must not outlive its own or capture a new one.
    """
    if question.pins or not earlier.pins:
        return question.pins
    before, after = (_mentions(words, question, dataset) for words in (earlier.text, text))
    kept = []
    for pin in earlier.pins:
        had, has = (
            {
                mention.text.casefold(): mention
                for mention in mentions
                if _fits(mention, pin, dataset)
            }
            for mentions in (before, after)
        )
        if had and had.keys().isdisjoint(has):
            continue
        if had and (new := [has[words].text for words in has.keys() - had.keys()]):
            raise UnclearError(f'"{new[0]}" would be taken for the entity that is already pinned.')
        kept.append(pin)
    return tuple(kept)


def _mentions(text: str, question: Question, dataset: Dataset) -> list[Mention]:
    return find_mentions(Sentence(question.model_copy(update={"text": text}), dataset), dataset)


def _fits(mention: Mention, pin: Key, dataset: Dataset) -> bool:
    link = link_mention(mention, dataset, [pin])
    return link is not None and str(link.id) == str(pin)
