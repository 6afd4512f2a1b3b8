"""Clauses about a subject's other events: "Acme-backed startups that never went public"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Head, Names, Noun, Party, Term, When, Word
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Event
from sqlchord.core.planner.events.kinds import is_noun, is_sum, shared_kinds
from sqlchord.core.planner.events.participants import describes_subject, is_plural_row
from sqlchord.core.planner.events.plans import plan_events
from sqlchord.core.planner.plan import Attribute, Identity, OfKind, Plan, is_aggregate, parts_of
from sqlchord.core.planner.qualifiers import EventClause
from sqlchord.core.planner.unread import UnreadError, says

_RELATIVE = (Sense.THAT, Sense.WHO, Sense.WHAT, Sense.WITH)
_JOINING = (Sense.AND, Sense.BUT, Sense.COMMA, Sense.ALSO)
_AUXILIARY = (Sense.HAVE, Sense.BE, Sense.DO)
_OPENING = (*_RELATIVE, *_JOINING, *_AUXILIARY, Sense.NOT)
_WHOM = "It is not clear whom that describes."


class RelatedClauses:
    def __init__(self, event: Event, pack: Pack) -> None:
        self._event, self._schema = event, pack.schema
        # Stands in a clause for the noun that it describes.
        self._head = Head(pack.semantics.subjects[end_of(event.own_role, pack.schema)], plural=True)

    def fold(self, words: Sequence[Term]) -> list[Term]:
        """The terms, with each clause about other events folded into a qualifier of its noun."""
        terms = self._with_leading_clause(list(words))
        if not (cuts := self._cuts(terms)):
            return terms
        breaks = (at for at in range(cuts[-1], len(terms)) if says(terms[at], Sense.BREAK))
        stop, main = next(breaks, len(terms)), terms[: cuts[0]]
        noun = self._described(main, terms[cuts[0] : stop])
        related = [self._related(terms[start:end], main) for start, end in pairwise([*cuts, stop])]
        return [*main[: noun + 1], *related, *main[noun + 1 :], *terms[stop:]]

    def _is_subject_noun(self, terms: Sequence[Term], at: int) -> bool:
        is_modifier = any(isinstance(term, Head | Party | Noun) for term in terms[at + 1 : at + 2])
        return (
            isinstance(terms[at], Head | Party)
            or (is_plural_row(terms[at], self._event) and not is_modifier)
            or (at == 0 and says(terms[at], Sense.WHO))
        )

    def _described(self, main: list[Term], clauses: list[Term]) -> int:
        """The place of the noun that the clauses go on about."""
        nouns = [at for at in range(len(main)) if self._is_subject_noun(main, at)]
        is_relative = says(clauses[0], *_RELATIVE) or not isinstance(clauses[0], Word)
        if _may_describe_last(clauses[0], main, has_rival=len(nouns) > 1):
            raise UnreadError(*clauses, reason=_WHOM)
        # "Funding of companies that …" goes on about the last noun; "… and …" about the first.
        if nouns and is_relative and all(map(self._is_modifier, main[nouns[-1] + 1 :])):
            return nouns[-1]
        if not nouns or (is_relative and len(nouns) > 1):
            raise UnreadError(*clauses, reason=_WHOM)
        return nouns[0] + (isinstance(main[nouns[0]], Party) and nouns[0] + 1 in nouns)

    def _is_modifier(self, term: Term) -> bool:
        return describes_subject(term, self._event) or says(term, Sense.IN, Sense.FROM)

    def _with_leading_clause(self, terms: list[Term]) -> list[Term]:
        """Folds "Acme-backed" and "Acme portfolio", where the rest is about other events."""
        for at, (name, link) in enumerate(pairwise(terms)):
            if not (isinstance(name, Names) and isinstance(link, Action | Party)):
                continue
            end = self._end_of_noun(terms, at + 2)
            others = shared_kinds([*terms[:at], *terms[end:]], self._event)
            is_other_event = others is not None and set(others).isdisjoint(
                k for k, _ in link.senses
            )
            if is_other_event and (end > at + 2 or isinstance(link, Party)):
                clause = [name, link, self._head] if isinstance(link, Action) else [name, link]
                related = EventClause(self._listing(clause), words=f"{name.words} {link.words}")
                return [*terms[:at], related, *(terms[at + 2 : end] or [self._head]), *terms[end:]]
        return terms

    def _end_of_noun(self, terms: list[Term], start: int) -> int:
        """Where the noun phrase at `start` ends, or `start` if there is none."""
        for at in range(start, len(terms)):
            if self._is_subject_noun(terms, at):
                return at + 1
            if not describes_subject(terms[at], self._event):
                break
        return start

    def _cuts(self, terms: list[Term]) -> list[int]:
        """Where each clause about other events begins."""
        starts = [at for at in range(1, len(terms)) if _may_open_clause(terms, at)]
        cuts: list[int] = []
        for start, end in pairwise([*starts, len(terms)]):
            if self._is_new_clause(terms[cuts[-1] if cuts else 0 : start], terms[start:end]):
                cuts.append(start)
        return cuts

    def _is_new_clause(self, before: list[Term], clause: list[Term]) -> bool:
        opening, body = _parts(clause)
        kinds, earlier = shared_kinds(body, self._event), shared_kinds(before, self._event)
        if any(says(term, Sense.NOT) for term in opening):
            # "… but none in 2012" goes on from the clause before.
            is_elliptic = bool(earlier and body) and all(isinstance(term, When) for term in body)
            return is_elliptic or _has_event(
                body[:1] if body and isinstance(body[0], Party) else body
            )
        if not _has_event(body) or kinds is None or earlier is None:
            return False
        if set(kinds).isdisjoint(earlier) or any(says(term, Sense.ALSO) for term in opening):
            return True
        return _is_second_predicate(before, clause)

    def _related(self, clause: list[Term], main: list[Term]) -> EventClause:
        opening, body = _parts(clause)
        negations = [term for term in opening if says(term, Sense.NOT)]
        dropped = (Sense.NOT, Sense.TO, Sense.THAT, Sense.WHO, Sense.WHAT, *_JOINING)
        kept = [term for term in opening if not says(term, *dropped)]
        if shared_kinds(body, self._event) is None:
            body = [*(term for term in main if _has_event([term])), *body]
        # "Never acquired" is passive, where "that acquired" is not.
        relative = (
            [Word(Sense.THAT)] if says(clause[0], Sense.THAT, Sense.WHO) and not negations else []
        )
        plan = self._listing([self._head, *relative, *kept, *body])
        # In "never raised money in Utah", the place is no part of what never happened.
        has_place = any(
            Identity(each.role) == plan.outputs[0] for each in parts_of(plan.filters, Attribute)
        )
        if len(negations) > 1 or (negations and has_place):
            raise UnreadError(*clause, reason="It is not clear what is denied.")
        return EventClause(plan, bool(negations), words=" ".join(term.words for term in clause))

    def _listing(self, terms: list[Term]) -> Plan:
        """The plan that lists the subjects that a clause holds for."""
        plans = plan_events(terms, self._event, self._schema)
        kind = next(parts_of(plans[0], OfKind), None)
        plan, *rivals = [plan for plan in plans if next(parts_of(plan, OfKind), None) == kind]
        listed, *others = plan.outputs
        is_listing = plan.distinct or (plan.is_grouped and all(map(is_aggregate, others)))
        if rivals or plan.ranking or not is_listing or not isinstance(listed, Identity):
            raise UnreadError(*terms, reason=_WHOM)
        return replace(plan, outputs=(listed,), distinct=False)


def _may_describe_last(opening: Term, main: list[Term], has_rival: bool) -> bool:
    """In "buyers of companies not backed by Acme", it may be the companies that were not."""
    word = opening.words.lower()
    if not says(opening, Sense.NOT):
        return False
    return (has_rival and word in ("not", "never", "without")) or (
        word == "not" and is_noun(main[-1])
    )


def _parts(clause: list[Term]) -> tuple[list[Term], list[Term]]:
    """A clause's opening small words, and the rest."""
    opening = list(takewhile(lambda term: isinstance(term, Word), clause))
    return opening, clause[len(opening) :]


def _has_event(terms: Sequence[Term]) -> bool:
    return any(isinstance(term, Action) or is_noun(term) for term in terms)


def _may_open_clause(terms: list[Term], at: int) -> bool:
    if says(terms[at], *_OPENING):
        return at == 1 or not says(terms[at - 1], *_OPENING)
    # A clause with no "that": "funding of companies bought by Acme".
    verb = terms[at + 1 : at + 2] if isinstance(terms[at], Names) else [terms[at]]
    follows_noun = isinstance(terms[at - 1], Head) and _has_event(terms[:at])
    return follows_noun and any(isinstance(term, Action) for term in verb)


def _is_second_predicate(before: list[Term], clause: list[Term]) -> bool:
    """Whether a clause speaks of other events, though of the same kind as those before it."""
    had_verb = any(isinstance(term, Action) for term in before)
    if says(clause[0], *_AUXILIARY):
        # "Companies that Acme bought had made acquisitions".
        return any(isinstance(term, Action) for term in before[-2:])
    if says(clause[0], Sense.THAT, Sense.WHO):
        ends_with_noun = isinstance(before[-1], Head | Party) and any(map(is_noun, before))
        # "Companies with a seed round that raised $50m in total" did not raise it in that round.
        is_total = any(says(term, Sense.TOTAL) for term in clause) and any(map(is_noun, before))
        return ends_with_noun or had_verb or is_total or any(map(is_sum, before))
    asks_more = any(says(term, Sense.WHO, Sense.WHEN, Sense.HOW_MUCH) for term in clause)
    has_verb = any(isinstance(term, Action) for term in clause)
    return (
        says(clause[0], Sense.AND, Sense.BUT) and has_verb and _has_event(before) and not asks_more
    )
