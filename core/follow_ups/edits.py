"""A changed text, with what it is allowed to change in the plan."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlchord.core.follow_ups.facts import Facet, facets_of, facts_of
from sqlchord.core.follow_ups.parts import Cut, Kind, Part, Piece
from sqlchord.core.follow_ups.phrasing import Mode

# All that comes with one more figure in a plan.
FIGURE = {Facet.MEASURE, Facet.TIME, Facet.INTERVAL, Facet.CURRENCY}
# What replacing or removing a part of each kind may change.
CHANGES: dict[Kind, set[Facet]] = {
    Kind.NAME: {Facet.NAME, Facet.IDENTITY},
    # Another measure may be kept by other periods, or not be money.
    Kind.MEASURE: {Facet.MEASURE, Facet.RANKED, Facet.TIME, Facet.INTERVAL},
    Kind.ATTRIBUTE: {Facet.ATTRIBUTE},
    Kind.TIME: {Facet.TIME, Facet.INTERVAL},
    Kind.CURRENCY: {Facet.CURRENCY},
    Kind.FILTER: {Facet.FILTER, Facet.DIMENSION},
    Kind.CONDITION: {Facet.FILTER, Facet.BOUND},
    Kind.BOUND: {Facet.BOUND},
    Kind.NUMBER: {Facet.LIMIT},
    Kind.ORDER: {Facet.ORDER},
    Kind.INTERVAL: {Facet.INTERVAL, Facet.TIME},
    Kind.GROUPING: {Facet.ATTRIBUTE, Facet.IDENTITY},
    Kind.NOUN: {Facet.SUBJECT, Facet.KIND, Facet.IDENTITY},
    Kind.AGGREGATE: {Facet.AGGREGATE, Facet.RANKED},
    Kind.COUNT: {Facet.AGGREGATE, Facet.IDENTITY},
    Kind.CHANGE: {Facet.CHANGE, Facet.RANKED, *FIGURE},
}


@dataclass(frozen=True)
class Edit:
    text: str
    # The plan may lose and gain facts of these.
    changes: Collection[Facet] = ()
    # It may gain facts of these, and lose none.
    gains: Collection[Facet] = ()
    # It must gain a fact of this one.
    needs: Facet | None = None

    def applied_to(self, earlier: Cut) -> Cut | None:
        """The new question, if the planner reads it and its plan differs only as allowed."""
        edited = earlier.reworded(self.text)
        if not edited.plans:
            return None
        before, after = facts_of(earlier), facts_of(edited)
        lost, gained = ({facet for facet, _ in facts} for facts in (before - after, after - before))
        is_allowed = lost <= {*self.changes} and gained <= {*self.changes, *self.gains}
        return edited if is_allowed and self.needs in (None, *gained) else None


# One meaning of a follow-up, as the wordings to try for it in turn.
Meaning = list[Edit]


@dataclass(frozen=True)
class Wish:
    """One part of a follow-up, and the question that it is to change."""

    earlier: Cut
    said: Cut
    part: Part
    mode: Mode

    @property
    def words(self) -> str:
        return self.said.words(self.part)

    @property
    def phrase(self) -> str:
        return self.said.phrase(self.part)

    @property
    def adds(self) -> bool:
        return self.mode in (Mode.ADD, Mode.COMPARE)

    @property
    def changes(self) -> set[Facet]:
        return CHANGES[self.part.kind]

    def earlier_has(self, facet: Facet) -> bool:
        return facet in facets_of(self.earlier)

    def in_place_of(self, old: Part | Piece, words: str | None = None) -> str:
        """The earlier question with this part's words, or with others, where `old` was."""
        return self.earlier.spliced(old.start, old.end, self.words if words is None else words)

    def before(self, old: Part) -> str:
        return self.earlier.spliced(old.start, old.start, f"{self.words} ")

    def after(self, old: Part, link: str = " ") -> str:
        return self.earlier.spliced(old.end, old.end, f"{link}{self.words}")

    def replacing(self, old: Part | Piece, changes: Collection[Facet] | None = None) -> Meaning:
        """The meaning that this part takes the place of `old`."""
        return [Edit(self.in_place_of(old), self.changes if changes is None else changes)]

    def appended(self, words: str, text: str | None = None) -> str:
        text = self.earlier.text if text is None else text
        body = text.rstrip("?!. ")
        return f"{body}{'' if words.startswith(',') else ' '}{words}{text[len(body) :]}"
