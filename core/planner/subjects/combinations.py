"""Phrases that make new measures from the pack's: shares, ratios, sums, differences, multiples."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Period
from sqlchord.core.language.terms import Aside, Measured, Signed, Term, When, Word
from sqlchord.core.packs.semantics import Measure, MeasureUnit, Subject
from sqlchord.core.planner.folding import Folded, Rule
from sqlchord.core.planner.phrases import Bound
from sqlchord.core.planner.plan import Operator
from sqlchord.core.planner.unread import UnreadError, says

# Each one's formula, the word in its name, and its unit if that is not its parts' own.
_FORMS: dict[Sense, tuple[str, str, MeasureUnit | None]] = {
    Sense.AS_SHARE_OF: ("100.0 * {} / {}", "share_of", "percent"),
    Sense.SLASH: ("{} / {}", "to", "ratio"),
    Sense.TO: ("{} / {}", "to", "ratio"),
    Sense.PLUS: ("{} + {}", "plus", None),
    Sense.MINUS: ("{} - {}", "less", None),
}
_PERCENT_RISES = {Sense.DOUBLED: 100, Sense.TRIPLED: 200}


class Combinations:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @property
    def rules(self) -> list[Rule]:
        return [self._share, self._arithmetic, self._comparison, _multiple, _than_before, _latest]

    def _share(self, terms: Sequence[Term]) -> Folded:
        match terms:
            # "R&D to sales ratio in %".
            case [
                Measured() as part,
                Word(Sense.SLASH | Sense.TO),
                Measured() as whole,
                Word(Sense.RATIO),
                Word(Sense.PERCENT),
                *_,
            ]:
                return [self._combined(part, Sense.AS_SHARE_OF, whole)], 5
            case [
                Measured() as part,
                Word(Sense.SLASH | Sense.TO),
                Measured() as whole,
                Word(Sense.PERCENT),
                *_,
            ]:
                return [self._combined(part, Sense.AS_SHARE_OF, whole)], 4
            # "What % of sales did Acme spend on R&D".
            case [
                Word(Sense.SHARE_OF),
                Measured() as whole,
                Word(Sense.DO),
                who,
                Aside(),
                Word(Sense.IN),
                Measured() as part,
                *_,
            ]:
                return [who, self._combined(part, Sense.AS_SHARE_OF, whole)], 7
            # "Spent over 25% of sales on R&D".
            case [
                Aside(),
                Bound() as bound,
                Word(Sense.OF),
                Measured() as whole,
                Word(Sense.IN),
                Measured() as part,
                *_,
            ]:
                return [self._combined(part, Sense.AS_SHARE_OF, whole), bound], 6
        return None

    def _arithmetic(self, terms: Sequence[Term]) -> Folded:
        match terms:
            case [Measured() as left, Word(sign), Measured() as right, *_] if sign in _FORMS:
                return [self._combined(left, sign, right)], 3
        return None

    def _comparison(self, terms: Sequence[Term]) -> Folded:
        """Such as "buybacks exceeded dividends"."""
        skipped = len(terms) > 1 and says(terms[1], Sense.BE)
        match [terms[0], *terms[1 + skipped : 3 + skipped]]:
            case [
                Measured() as left,
                Word(Sense.MORE_THAN | Sense.UNDER as sense),
                Measured() as right,
            ]:
                difference = self._combined(left, Sense.MINUS, right).measure
                return [Signed(difference, positive=sense is Sense.MORE_THAN)], 3 + skipped
        return None

    def _combined(self, first: Measured, sign: Sense, second: Measured) -> Measured:
        left, right = first.measure, second.measure
        are_alike = (left.unit, left.scale) == (right.unit, right.scale) and left != right
        are_declared = left.name in self._subject.measures and right.name in self._subject.measures
        if not (are_alike and are_declared and left.unit in ("money", "price")):
            raise UnreadError(first, second, reason="It cannot combine them.")
        formula, link, unit = _FORMS[sign]
        measure = Measure(
            name=f"{left.name}_{link}_{right.name}",
            table=left.table,
            formula=formula.format(left.name, right.name),
            unit=unit or left.unit,
            scale=1 if unit else left.scale,
            flow=not unit and left.flow and right.flow,
            verbs=[verb for verb in left.verbs if unit or verb in right.verbs],
        )
        return Measured(measure, words=first.words)


def _multiple(terms: Sequence[Term]) -> Folded:
    """ "More than doubled" is a rise of over 100%."""
    operator: Operator = ">" if says(terms[0], Sense.MORE_THAN) else ">="
    skipped = says(terms[0], Sense.MORE_THAN, Sense.AT_LEAST)
    match terms[skipped:]:
        case [Word(sense) as word, *_] if sense in _PERCENT_RISES:
            limit = (operator, Amount(Decimal(_PERCENT_RISES[sense]), "percent"))
            return [replace(word, sense=Sense.ROSE), Bound((limit,), words=word.words)], 1 + skipped
    return None


def _than_before(terms: Sequence[Term]) -> Folded:
    """ "2024 profit was higher than 2023" is a rise from one to the other."""
    match [term for term in terms[:5] if not says(term, Sense.BE)]:
        case [
            When((later,)) as when,
            Measured() as measure,
            Word(Sense.MORE_THAN | Sense.UNDER) as than,
            When((earlier,)),
            *_,
        ] if later.start and earlier.start and earlier.start < later.start:
            move = replace(than, sense=Sense.ROSE if than.sense is Sense.MORE_THAN else Sense.FELL)
            both = replace(when, periods=(earlier, later), link=Sense.VERSUS)
            return [measure, move, both], terms.index(than) + 2
    return None


def _latest(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.NEWEST), Word(Sense.QUARTER | Sense.QUARTERLY, plural=False), *_]:
            return [When((Period(None, None, "quarter", fiscal=True, newest_quarters=1),))], 2
        case [Word(Sense.NEWEST) as newest, Word(Sense.YEAR | Sense.YEARLY, plural=False), *_]:
            return [newest], 2
    return None
