"""The English of plain questions about rows and columns. The words for those are in the pack."""

from enum import Enum
from functools import cache


class Plain(Enum):
    """A meaning, with the phrases that have it, separated by semicolons."""

    # These add nothing to a question, wherever they stand.
    ARTICLE = "the; a; an"
    FILLER = (
        "please; all; all of; any; some; there; ever; also; as well; too; either; corresponding; "
        "respective; respectively; actually; in the database; in the data; in the table; "
        "in the system; in our database; on record; on file; do we have; we have; exist; exists; "
        "listed; recorded; stored; in total; in all; overall; altogether; only; just; "
        "value of; values of; list of; a list of; their; its; his; her; his or her; our; them; "
        "they; it; those; these; the one; the ones; table; record; records; entries; can you; "
        "could you; i want; i need; i'd like; i would like; to know; to see; me; us; thanks; "
        "any of; one of; at least one; one or more; at least 1; 1 or more; at least once"
    )
    ASK = (
        "show; list; list out; give; find; find out; return; display; get; tell; provide; "
        "retrieve; fetch; report; identify; select; output; compute; calculate; determine; "
        "print; look up; include"
    )
    # Verbs that say no more than that two things are related.
    LINK = (
        "own; owns; owned; owning; belong; belongs; belonging; live; lives; living; lived; reside; "
        "resides; residing; located; situated; based; come; comes; came; coming; work; works; "
        "working; worked; use; uses; used; using; make; makes; made; offer; offers; offered; "
        "offering; serve; serves; served; serving; hold; holds; held; receive; receives; received; "
        "got; place; placed; places; associated; related; linked; assigned; correspond; "
        "corresponds; appear; appears; involve; involves; involved; involving; provided; provides; "
        "operate; operates; operated; posted; written; wrote; given; possess; possesses; keep; "
        "keeps; kept; found; occur; occurs; occurred; happened; take; takes; taken; took; attend; "
        "attends; attended; participate; participated; performed; shared"
    )
    BE = "is; are; was; were; be; been; being; do; does; did; =; equals; equal to; exactly"
    HAVE = "has; have; had; having; with"
    WHAT = "what; what's; whats"
    WHICH = "which"
    WHO = "who; whom"
    THAT = "that; whose; where; when; such that"
    OF = "of; among; amongst; across"
    IN = "in; at; on; for; from; to; into; within; during; about; as"
    BY = "by; based on; in terms of; according to"
    EACH = (
        "each; every; for each; for each of; in each; for every; of each; from each; at each; "
        "on each; to each; by each"
    )
    PER = "per; grouped by; group by; broken down by; split by; for different; in different"
    AND = "and; as well as; along with; together with; including"
    OR = "or; nor"
    BUT = "but"
    BOTH = "both"
    COMMA = ",; :"
    STOP = "?; !"
    POSSESSIVE = "'s"
    NOT = (
        "not; no; non; never; without; excluding; except; except for; other than; outside; "
        "outside of; neither; didn't; don't; doesn't; hasn't; haven't; hadn't; wasn't; weren't; "
        "isn't; aren't"
    )
    NAMED = "named; called; titled"
    EVERYTHING = "information; info; details; all columns; everything"
    DISTINCT = "distinct; different; unique"
    MISSING = "null; missing; unknown"

    COUNT = "how many; number of; numbers of; count; count of; counts of; no of; # of"
    SUM = "total; sum; sum of; combined; summed; total amount of"
    AVERAGE = "average; avg; mean"
    MAX = "maximum; max"
    MIN = "minimum; min"
    HIGHEST = "highest; greatest"
    LOWEST = "lowest"
    LARGEST = "largest; biggest"
    SMALLEST = "smallest"
    MOST = "most"
    LEAST = "least; fewest"
    COMMONEST = "most common; most frequent; commonest; most popular"
    RAREST = "least common; least frequent; rarest; least popular"
    LATEST = "latest; most recent; newest; most recently"
    EARLIEST = "earliest"
    OLDEST = "oldest"
    YOUNGEST = "youngest"
    TOP = "top"
    BOTTOM = "bottom"

    MORE = "more; greater; higher; larger; bigger"
    LESS = "less; fewer; lower; smaller"
    THAN = "than"
    OVER = "over; above; exceeding; exceeds; exceed; exceeded; in excess of; >"
    UNDER = "under; below; <"
    AT_LEAST = "at least; no less than; no fewer than; greater than or equal to; >="
    AT_MOST = "at most; no more than; up to; less than or equal to; <="
    OR_MORE = "or more; or higher; or above; or greater; or over; and above; and over; or later"
    OR_LESS = "or less; or fewer; or lower; or below; or under; and below; and under; or earlier"
    BETWEEN = "between"
    AFTER = "after; later than"
    BEFORE = "before; earlier than; prior to"
    SINCE = "since; on or after; in or after"
    YEARS_OLD = "years old; years of age; year old"
    CONTAINS = "contain; contains; containing; includes; like"
    TEXT = "substring; word; letter; letters; string; phrase"
    STARTS = "starts with; start with; starting with; begins with; begin with; beginning with"
    ENDS = "ends with; end with; ending with; ends in; ending in"

    SORT = "sort; sorted; ordered; order by; ranked; rank by; arranged; order the results"
    RESULTS = "the results; the result; the list"
    ASCENDING = (
        "ascending; asc; increasing; ascending order; increasing order; from low to high; "
        "from lowest to highest; from smallest to largest; from least to most; lowest first; "
        "smallest first; from the lowest to the highest"
    )
    DESCENDING = (
        "descending; desc; decreasing; descending order; decreasing order; from high to low; "
        "from highest to lowest; from largest to smallest; from most to least; highest first; "
        "largest first; from the highest to the lowest"
    )
    ALPHABETICAL = (
        "alphabetical; alphabetically; alphabetical order; alphabetic order; "
        "lexicographical order; lexicographic order; ascending alphabetical order"
    )
    REVERSE_ALPHABETICAL = (
        "reverse alphabetical order; reversed alphabetical order; descending alphabetical order; "
        "reverse lexicographical order; reversed lexicographical order; reverse alphabetically"
    )
    YEAR = "year; years"
    MONTH = "month; months"

    @property
    def phrases(self) -> list[str]:
        return [phrase.strip() for phrase in self.value.split(";")]


def is_general(phrase: str) -> bool:
    """Whether the phrase already means something, whatever the pack."""
    return phrase in _general()


@cache
def _general() -> frozenset[str]:
    nouns = (Plain.YEAR, Plain.MONTH, Plain.EVERYTHING)
    return frozenset(phrase for sense in Plain if sense not in nouns for phrase in sense.phrases)
