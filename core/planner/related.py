"""Clauses about a subject's other events: "Acme-backed startups that never went public"."""

from collections.abc import Sequence
from dataclasses import replace

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Head, Names, Noun, Party, Term, When, Word
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Event, Kind
from sqlchord.core.planner.events import kinds_in, plan_events
from sqlchord.core.planner.parties import is_noun, is_qualifier
from sqlchord.core.planner.phrases import Where
from sqlchord.core.planner.plan import Attribute, Identity, OfKind, Plan, is_aggregate, parts_of
from sqlchord.core.planner.qualifiers import Related
from sqlchord.core.planner.unread import UnreadError, says

_RELATIVE = (Sense.THAT, Sense.WHO, Sense.WHAT, Sense.WITH)
_JOINING = (Sense.AND, Sense.BUT, Sense.COMMA, Sense.ALSO)
_AUXILIARY = (Sense.HAVE, Sense.BE, Sense.DO)


def fold_related(terms: Sequence[Term], event: Event, pack: Pack) -> list[Term]:
    """The terms, with each clause about other events folded into a qualifier of its noun."""
    return _Folder(event, pack).fold(list(terms))


class _Folder:
    def __init__(self, event: Event, pack: Pack) -> None:
        self.event, self.schema = event, pack.schema
        self.head = Head(pack.semantics.subjects[end_of(event.own_role, pack.schema)], plural=True)

    def fold(self, terms: list[Term]) -> list[Term]:
        terms = self._with_leading_clause(terms)
        cuts = self._cuts(terms)
        if not cuts:
            return terms
        stop = next(
            (at for at in range(cuts[-1], len(terms)) if says(terms[at], Sense.BREAK)), len(terms)
        )
        main = terms[: cuts[0]]
        nouns = [at for at in range(len(main)) if self._is_subject_noun(main, at)]
        if not nouns:
            raise UnreadError(*terms[cuts[0] : stop], reason="It is not clear whom that describes.")
        # "Funding of companies that …" goes on about the noun before it; "and …" about the first.
        opens_relative = says(terms[cuts[0]], *_RELATIVE) or not isinstance(terms[cuts[0]], Word)
        is_relative = opens_relative and self._ends_with_noun(main, nouns[-1])
        if not is_relative and len(nouns) > 1 and says(terms[cuts[0]], *_RELATIVE):
            raise UnreadError(*terms[cuts[0] : stop], reason="It is not clear whom that describes.")
        noun = nouns[-1] if is_relative else nouns[0]
        noun += isinstance(main[noun], Party) and noun + 1 in nouns
        clauses = [terms[start:end] for start, end in zip(cuts, [*cuts[1:], stop], strict=True)]
        related = [self._related(clause, main) for clause in clauses]
        return [*main[: noun + 1], *related, *main[noun + 1 :], *terms[stop:]]

    def _kinds(self, terms: Sequence[Term]) -> set[Kind] | None:
        """The kinds that fit all the terms, or None if none of them speaks of a kind."""
        signals = [set(kinds) for term in terms if (kinds := kinds_in(term, self.event))]
        return set.intersection(*signals) if signals else None

    def _is_subject_noun(self, terms: Sequence[Term], at: int) -> bool:
        term = terms[at]
        is_plural_row = (
            isinstance(term, Where) and term.words.endswith("s") and is_qualifier(term, self.event)
        )
        if is_plural_row and isinstance(term, Where):
            return not term.dimension.cues and not any(
                isinstance(t, Head | Party | Noun) for t in terms[at + 1 : at + 2]
            )
        return isinstance(term, Head | Party) or (at == 0 and says(term, Sense.WHO))

    def _ends_with_noun(self, main: Sequence[Term], noun: int) -> bool:
        return all(
            is_qualifier(t, self.event) or says(t, Sense.IN, Sense.FROM) for t in main[noun + 1 :]
        )

    def _with_leading_clause(self, terms: list[Term]) -> list[Term]:
        """Folds "Acme-backed" and "Acme portfolio", where the rest is about other events."""
        for at, (name, link) in enumerate(zip(terms, terms[1:], strict=False)):
            if not (isinstance(name, Names) and isinstance(link, Action | Party)):
                continue
            noun = at + 2
            while (
                noun < len(terms)
                and is_qualifier(terms[noun], self.event)
                and not self._is_subject_noun(terms, noun)
            ):
                noun += 1
            has_noun = noun < len(terms) and self._is_subject_noun(terms, noun)
            end = noun + 1 if has_noun else at + 2
            others = self._kinds([*terms[:at], *terms[end:]])
            is_other_event = others is not None and others.isdisjoint(self._kinds([link]) or ())
            if is_other_event and (has_noun or isinstance(link, Party)):
                clause = [name, link, self.head] if isinstance(link, Action) else [name, link]
                related = Related(self._listing(clause), words=f"{name.words} {link.words}")
                return [*terms[:at], related, *(terms[at + 2 : end] or [self.head]), *terms[end:]]
        return terms

    def _cuts(self, terms: list[Term]) -> list[int]:
        """Where each clause about other events begins."""
        openers = (*_RELATIVE, *_JOINING, *_AUXILIARY, Sense.NOT)
        starts = [
            at
            for at in range(1, len(terms))
            if (says(terms[at], *openers) and not (says(terms[at - 1], *openers) and at > 1))
            or self._opens_bare_clause(terms, at)
        ]
        cuts: list[int] = []
        for start, end in zip(starts, [*starts[1:], len(terms)], strict=True) if starts else ():
            before = terms[cuts[-1] if cuts else 0 : start]
            if self._is_new_clause(before, terms[start:end]):
                cuts.append(start)
        return cuts

    def _opens_bare_clause(self, terms: list[Term], at: int) -> bool:
        """A clause with no "that": "funding of companies bought by Acme"."""
        verb = terms[at + 1 : at + 2] if isinstance(terms[at], Names) else terms[at : at + 1]
        follows_event = any(map(is_noun, terms[:at])) and isinstance(terms[at - 1], Head)
        return follows_event and any(isinstance(term, Action) for term in verb)

    def _is_new_clause(self, before: list[Term], clause: list[Term]) -> bool:
        opening = clause[: next((at for at, t in enumerate(clause) if not isinstance(t, Word)), 0)]
        body = clause[len(opening) :]
        has_verb = any(isinstance(term, Action) for term in body)
        has_event = has_verb or any(map(is_noun, body))
        if any(says(term, Sense.NOT) for term in opening):
            is_elliptic = all(
                isinstance(t, When) or says(t, Sense.IN) for t in body
            ) and self._kinds(before)
            return bool(body) and (
                bool(is_elliptic) or (has_event and not isinstance(body[0], Party))
            )
        kinds, earlier = self._kinds(body), self._kinds(before)
        if not has_event or kinds is None or earlier is None:
            return False
        if kinds.isdisjoint(earlier) or any(says(term, Sense.ALSO) for term in opening):
            return True
        # "Companies that Acme bought had made acquisitions": a second predicate.
        if says(clause[0], *_AUXILIARY) and any(isinstance(term, Action) for term in before[-2:]):
            return True
        had_event = any(isinstance(t, Action) or is_noun(t) for t in before)
        ends_with_noun = any(isinstance(t, Head | Party) for t in before[-1:]) and any(
            map(is_noun, before)
        )
        if says(clause[0], Sense.THAT, Sense.WHO):
            had_verb = any(
                isinstance(t, Action) or (isinstance(t, Noun) and t.sums) for t in before
            )
            return ends_with_noun or had_verb
        is_second_verb = (
            has_verb
            and had_event
            and not any(says(t, Sense.WHO, Sense.WHEN, Sense.HOW_MUCH) for t in clause)
        )
        return says(clause[0], Sense.AND, Sense.BUT) and is_second_verb

    def _related(self, clause: list[Term], main: list[Term]) -> Related:
        words = " ".join(term.words for term in clause)
        first = next(at for at, term in enumerate(clause) if not isinstance(term, Word))
        opening, body = clause[:first], clause[first:]
        negations = [term for term in opening if says(term, Sense.NOT)]
        kept = [
            t
            for t in opening
            if not says(t, Sense.NOT, Sense.TO, Sense.THAT, Sense.WHO, Sense.WHAT, *_JOINING)
        ]
        if self._kinds(body) is None:
            # "… but none in 2012" repeats the events of the main clause.
            body = [*(t for t in main if isinstance(t, Action) or is_noun(t)), *body]
        # "Never acquired" is passive, where "that acquired" is not.
        relative = (
            [Word(Sense.THAT)] if says(clause[0], Sense.THAT, Sense.WHO) and not negations else []
        )
        if len(negations) > 1:
            raise UnreadError(*negations)
        plan = self._listing([self.head, *relative, *kept, *body])
        # In "never raised money in Utah", the place is not part of what never happened.
        if negations and any(
            Identity(each.role) == plan.outputs[0] for each in parts_of(plan.filters, Attribute)
        ):
            raise UnreadError(*clause, reason="Put the place before the noun.")
        return Related(plan, bool(negations), words=words)

    def _listing(self, terms: list[Term]) -> Plan:
        """The plan that lists the subjects that a clause holds for."""
        plans = plan_events(terms, self.event, self.schema)
        kind = next(parts_of(plans[0], OfKind), None)
        plan, *rivals = [plan for plan in plans if next(parts_of(plan, OfKind), None) == kind]
        listed, *others = plan.outputs
        is_listing = plan.distinct or (plan.is_grouped and all(map(is_aggregate, others)))
        if rivals or plan.ranking or not is_listing or not isinstance(listed, Identity):
            raise UnreadError(*terms, reason="It is not clear whom that describes.")
        return replace(plan, outputs=(listed,), distinct=False)
