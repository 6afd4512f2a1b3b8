"""Reading a follow-up with no model."""

from dataclasses import replace

from sqlchord.core.answers import Earlier, Question, Status
from sqlchord.core.artifacts import Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.follow_ups.choices import at_place, chosen
from sqlchord.core.follow_ups.editing import edit
from sqlchord.core.follow_ups.facts import Facet, facets_of, facts_of
from sqlchord.core.follow_ups.outcome import EDITED, HOW_MUCH_HOLDS, WHOLE, Standalone, UnclearError
from sqlchord.core.follow_ups.parts import Cut, Kind
from sqlchord.core.follow_ups.periods import anchored
from sqlchord.core.follow_ups.phrasing import PRONOUN, Mode, Phrasing, read_phrasing
from sqlchord.core.follow_ups.pins import pins_for
from sqlchord.core.follow_ups.relational.editing import follow_plain
from sqlchord.core.follow_ups.relational.wording import Wording
from sqlchord.core.follow_ups.wholeness import is_in_bank, is_whole, leans_on, refers_back
from sqlchord.core.language.english import Sense
from sqlchord.core.language.tokens import tokenize
from sqlchord.core.planner.plan import Identity
from sqlchord.core.planner.relational.reading import is_plain
from sqlchord.core.planner.route import MAX_WORDS
from sqlchord.core.planner.unread import says
from sqlchord.core.verdicts import ask_which

_SAME_NAME = "a new question about the same name"
_CARRIED = (Kind.TIME, Kind.CURRENCY, Kind.FILTER, Kind.BOUND, Kind.CONDITION)


def answer_to_choice(question: Question, earlier: Earlier, dataset: Dataset) -> Standalone | None:
    """None unless the follow-up picks from what the earlier answer offered."""
    for text in at_place(question.text, earlier.offered):
        pins = pins_for(text, question, earlier, dataset)
        return Standalone(text=text, pins=pins, how="your choice")
    picked = chosen(question.text, earlier.choices) or [
        choice for choice in earlier.choices if question.text.strip() == choice.mention
    ]
    if not picked:
        return None
    if len({choice.mention for choice in picked}) < len(picked):
        return Standalone(verdict=ask_which(picked, f'"{question.text}" fits more than one.'))
    pins = (*(question.pins or earlier.pins), *(choice.id for choice in picked))
    labels = " and ".join(choice.label for choice in picked)
    return Standalone(text=earlier.text, pins=pins, how=f"your choice of {labels}")


def read_follow_up(question: Question, earlier: Earlier, dataset: Dataset) -> Standalone:
    try:
        text, how = _standalone(question, earlier, dataset)
        return Standalone(text=text, pins=pins_for(text, question, earlier, dataset), how=how)
    except UnclearError as error:
        return Standalone(verdict=verdict_of(error))


def verdict_of(error: UnclearError) -> Verdict:
    if error.offers:
        message = f'{error} Ask the one that you mean, or follow up with its place: "the first".'
        return Verdict(status=Status.NEEDS_CLARIFICATION, message=message, suggestions=error.offers)
    words = ", ".join(f'"{words}"' for words in error.unread)
    cause = f"The planner could not {f'place {words} in' if words else 'read'} the follow-up."
    remedy = "Ask the whole question, or set SQLCHORD_MODEL for a model to try."
    message = " ".join(filter(None, [cause, str(error), remedy]))
    return Verdict(status=Status.NEEDS_MODEL, message=message, unread=error.unread)


def _standalone(question: Question, earlier: Earlier, dataset: Dataset) -> tuple[str, str]:
    if is_in_bank(question.text, dataset):
        return question.text, WHOLE
    if max(len(tokenize(text)) for text in (question.text, earlier.text)) > MAX_WORDS:
        raise UnclearError(f"It, or the earlier question, has over {MAX_WORDS} words and signs.")
    phrasing = read_phrasing(question.text, earlier.text)
    before = Cut(question.model_copy(update={"text": earlier.text}), dataset)
    said = before.reworded(phrasing.rest)
    # The pipeline refuses it in its own words.
    if said.pieces and says(said.pieces[0].term, Sense.WRITE):
        return said.text, WHOLE
    if is_plain(before.segments, dataset.pack):
        phrasing = replace(phrasing, rest=anchored(phrasing.rest, before))
        return follow_plain(Wording(before.question, dataset), phrasing)
    if phrasing.mode is Mode.PLAIN and said.plans and is_whole(said) and not leans_on(said, before):
        return (question.text if before.reworded(question.text).plans else said.text), WHOLE
    named = _with_name(said, before) if refers_back(said) and not phrasing.replaced else None
    # No period or currency bears on where it is based.
    is_a_fact = named and named.plans and facets_of(named).isdisjoint({Facet.MEASURE, Facet.KIND})
    if named and is_a_fact and said.of(Kind.ATTRIBUTE) and phrasing.mode is not Mode.ADD:
        return named.text, _SAME_NAME
    try:
        edited = edit(before, phrasing)
        # After a growth rate, "just the revenue" does not ask for the same again.
        wants_a_change = phrasing.mode is Mode.ONLY or said.of(Kind.MEASURE)
        if wants_a_change and facts_of(edited) == facts_of(before):
            raise UnclearError("The planner finds nothing in the earlier question to change.")
        return edited.text, EDITED
    except UnclearError as error:
        whole = None if error.offers else _as_a_whole(said, before, phrasing)
        if whole is None:
            raise
    _require_nothing_carried(whole, before)
    if whole is said and leans_on(said, before):
        raise UnclearError(HOW_MUCH_HOLDS, offers=[said.text])
    return whole.text, WHOLE if whole is said else _SAME_NAME


def _as_a_whole(said: Cut, before: Cut, phrasing: Phrasing) -> Cut | None:
    if phrasing.replaced or phrasing.mode in (Mode.DROP, Mode.ONLY, Mode.COMPARE):
        return None
    whole = _with_name(said, before) if refers_back(said) else said
    if not (whole and whole.plans):
        return None
    is_elsewhere = before.plans and whole.plans[0].table != before.plans[0].table
    return whole if is_whole(whole) or (is_elsewhere and whole.of(Kind.NOUN)) else None


def _with_name(said: Cut, before: Cut) -> Cut | None:
    """A pronoun is the earlier question's one name, unless the answer brought in others."""
    names = before.of(Kind.NAME)
    asked = [value for plan in before.plans for value in plan.outputs if value not in plan.context]
    asks_who = any(isinstance(value, Identity) and value.role for value in asked)
    if not before.plans or len(names) != 1 or asks_who or names[0].is_led_by(Sense.NOT):
        return None
    if before.of(Kind.NOUN) and not before.of(Kind.COUNT, Kind.AGGREGATE):
        return None
    name = before.words(names[0])
    return said.reworded(
        PRONOUN.sub(
            lambda word: f"{name}'s" if word[0].lower() in ("its", "their") else name, said.text, 1
        )
    )


def _require_nothing_carried(whole: Cut, before: Cut) -> None:
    """After a question about 2023, "and who bought most?" may be about 2023 too."""
    left = [
        before.phrase(part) if part.lead else f"in {before.words(part)}"
        for part in before.of(*_CARRIED)
        if not whole.of(part.kind)
    ]
    carried = [whole.reworded(f"{whole.text} {words}") for words in (" ".join(left), *left)]
    for other in carried if left else []:
        if other.plans and facts_of(other) != facts_of(whole):
            raise UnclearError(HOW_MUCH_HOLDS, offers=[other.text, whole.text])
