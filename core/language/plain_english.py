"""The English of plain questions about rows and columns. The words for those are in the pack."""

from collections.abc import Sequence
from enum import Enum
from functools import cache

PEOPLE = frozenset(
    "person customer client employee user member student teacher instructor author patient doctor "
    "artist singer player actor driver owner guest staff nurse agent passenger volunteer donor "
    "tenant subscriber pupil coach athlete worker".split()
)
# Verbs for making a row, where they are not the noun's own.
_DEEDS = {
    "order": "buy; buys; bought; purchase; purchased",
    "purchase": "buy; buys; bought",
    "sale": "sell; sells; sold; buy; buys; bought; purchased",
    "payment": "pay; pays; paid",
    "enrolment": "enrol; enroll; enrolled",
    "enrollment": "enrol; enroll; enrolled",
    "registration": "register; registered",
    "evaluation": "evaluated",
    "loan": "borrow; borrowed",
    "entry": "enter; enters; entered",
    "admission": "admitted",
    "application": "applied",
    "donation": "donate; donated",
    "prescription": "prescribed",
    "rental": "rent; rented",
    "reservation": "reserved",
    "subscription": "subscribed",
}
# The units in which a column's name may end. Each group holds the spellings of one.
_UNITS = [
    group.strip().split(", ")
    for group in (
        "cents, cent; pence, pennies; dollars, usd; euros, eur; gbp; percent; "
        "kg, kgs, kilograms, kilos; grams, g; mg, milligrams; tonnes; tons; lbs, lb, pounds; "
        "oz, ounces; km, kilometres, kilometers; metres, meters, m; cm, centimetres, centimeters; "
        "mm, millimetres, millimeters; miles, mile, mi; feet, ft; inches; "
        "sq ft, sqft, square feet; sq m, sqm, m 2, square metres, square meters; "
        "sq km, km 2, square kilometres, square kilometers; hectares, ha; acres; "
        "litres, liters, l; ml, millilitres, milliliters; m 3, cubic metres, cubic meters; "
        "gallons, gal; ms, milliseconds; seconds, secs, sec; minutes, mins; hours, hrs; days; "
        "weeks; months; years, yrs; kb; mb, megabytes; gb, gigabytes; bytes; kwh; mwh; kw; mw; "
        "mph; kph, kmh; hp; celsius; fahrenheit"
    ).split(";")
]


class Plain(Enum):
    """A meaning, with the phrases that have it, separated by semicolons."""

    # These add nothing to a question, wherever they stand.
    ARTICLE = "the; a; an"
    ALL = "all; all of"
    THEM = "them; it; there"
    THEY = "they; he; she"
    THEIR = "their; its; his; her; his or her; his/her; their corresponding; their respective"
    FILLER = (
        "please; any; some; ever; also; as well; too; either; corresponding; "
        "respective; respectively; actually; in the database; in the data; in the table; "
        "in the system; in our database; on record; on file; do we have; we have; exist; exists; "
        "recorded; stored; in total; in all; overall; altogether; value of; values of; list of; "
        "a list of; our; those; these; table; records; can you; could you; "
        "i want; i need; i'd like; i would like; to know; to see; me; us; thanks; any of; one of; "
        "at least one; one or more; at least 1; 1 or more; at least once; "
        "yet; so far; to date"
    )
    ASK = (
        "show; list; list out; give; find; find out; return; display; get; tell; provide; "
        "retrieve; fetch; report; identify; select; output; compute; calculate; determine; "
        "print; look up; include; name the; name all; state the"
    )
    # Verbs that say no more than that two things are related.
    LINK = (
        "own; owns; owned; owning; use; uses; used; using; make; makes; offer; offers; offered; "
        "offering; serve; serves; served; serving; hold; holds; receive; receives; received; "
        "get; gets; got; place; places; associated; related; linked; assigned; correspond; "
        "corresponds; appear; appears; appeared; involve; involves; involved; involving; "
        "provided; provides; operate; operates; operated; run; runs; wrote; write; writes; "
        "possess; possesses; keep; keeps; kept; take; takes; taking; taken; took; attend; "
        "attends; attended; attending; participate; participated; participating; perform; "
        "performed; performs; sell; sells; selling; sold; teach; teaches; teaching; taught; "
        "enrolled; speak; speaks; spoken; play; plays; played; playing; published; presented; "
        "authored; supplied; supplies; produce; produces; produced; caused; employ; employs; "
        "employed; handled; handles; led to; raised; submitted; gave; filed; flow; flows; "
        "shared; fly; flies; flew; flown; include; includes; contain; contains; containing; "
        "hosted; see; sees; saw; seen; treated; featuring; carry; carries; carried; drove; driven"
    )
    # Verbs that go as well with a thing's own place or kind, and with its own date.
    LIES = (
        "live; lives; living; lived; reside; resides; residing; located; situated; based; come; "
        "comes; came; coming; work; works; working; worked; belong; belongs; belonging; listed; "
        "found; stay; stays; staying"
    )
    HAPPENS = (
        "occur; occurs; occurred; happen; happens; happened; took place; take place; placed; made; "
        "held; posted; created; written; given"
    )
    BE = "is; are; was; were; be; been; being; do; does; did; =; equals; equal to; exactly"
    HAVE = "has; have; had"
    WITH = "with; having"
    WHAT = "what; what's; whats"
    WHICH = "which"
    WHO = "who; whom"
    THAT = "that; whose; where; when; such that"
    WHEN = "when"
    HOW_MUCH = "how much"
    OF = "of; among; amongst; across"
    IN = "in; at; on; for; from; to; into; within; during; through; about; as"
    BY = "by; based on; in terms of; according to"
    EACH = "each; each of"
    EVERY = "every"
    PER = "per; grouped by; group by; broken down by; split by; for different; in different"
    AND = "and; as well as; along with; together with; including"
    OR = "or; nor"
    BUT = "but"
    BOTH = "both"
    COMMA = ",; :"
    STOP = "?; !"
    POSSESSIVE = "'s"
    NOT = (
        "not; no; never; without; excluding; except; except for; other than; outside; "
        "outside of; neither; didn't; don't; doesn't; hasn't; haven't; hadn't; wasn't; weren't; "
        "isn't; aren't"
    )
    NON = "non"
    SOME = "a; an; any; some"
    NUMBER = "number; no; #"
    NAMED = "named; called; titled"
    EVERYTHING = "information; info; details; all columns; everything"
    DISTINCT = "distinct; different; unique"
    MISSING = "null; missing; unknown; blank; empty"
    FILLED = "assigned; set; given; listed; specified; provided; entered"

    COUNT = (
        "how many; number of; numbers of; count; count of; counts of; no of; # of; "
        "how many of; total number of; count the number of; total count of"
    )
    HOW_MANY = "how many"
    BREAKDOWN = "break down; breakdown of"
    TALLY = "count; counts"
    SHARE = "percentage of; percent of; % of; share of; proportion of; fraction of"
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
    COMMONEST = "most common; most frequent; commonest"
    RAREST = "least common; least frequent; rarest"
    LATEST = "latest; most recent; newest; most recently; last"
    EARLIEST = "earliest; first"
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
    OR_MORE = "or more; or higher; or above; or greater; or over; and above; and over"
    OR_LESS = "or less; or fewer; or lower; or below; or under; and below; and under"
    BETWEEN = "between"
    ONCE = "once"
    TWICE = "twice"
    TIMES = "times"
    YEARS_OLD = "years old; years of age; year old"
    CONTAINS = "contain; contains; containing; includes; like; mention; mentions; mentioning"
    TEXT = "substring; word; letter; letters; string; phrase"
    STARTS = "starts with; start with; starting with; begins with; begin with; beginning with"
    ENDS = "ends with; end with; ending with; ends in; ending in"

    SORT = "sort; sorted; ordered; order; arranged"
    RANK = "rank; ranked"
    RESULTS = "the results; the result; the list"
    ASCENDING = "ascending; asc; increasing; ascending order; increasing order"
    DESCENDING = "descending; desc; decreasing; descending order; decreasing order"
    LEAST_FIRST = (
        "from low to high; from lowest to highest; from the smallest to the largest; "
        "from smallest to largest; from least to most; from the lowest to the highest; "
        "low to high; lowest to highest; lowest first; smallest first; fewest first"
    )
    MOST_FIRST = (
        "from high to low; from highest to lowest; from the largest to the smallest; "
        "from largest to smallest; from most to least; from the highest to the lowest; "
        "high to low; highest to lowest; highest first; largest first; biggest first; most first"
    )
    EARLIEST_FIRST = (
        "earliest first; oldest first; chronologically; chronological order; "
        "from earliest to latest; from oldest to newest"
    )
    LATEST_FIRST = (
        "latest first; newest first; most recent first; from latest to earliest; "
        "from newest to oldest"
    )
    FIRST = "first"
    ALPHABETICAL = (
        "alphabetical; alphabetically; alphabetical order; alphabetic order; "
        "lexicographical order; lexicographic order; ascending alphabetical order"
    )
    REVERSE_ALPHABETICAL = (
        "reverse alphabetical order; reversed alphabetical order; descending alphabetical order; "
        "reverse lexicographical order; reversed lexicographical order; reverse alphabetically"
    )
    YEAR = "year; years"
    QUARTER = "quarter; quarters"
    MONTH = "month; months"
    DAY = "day; days"

    @property
    def phrases(self) -> list[str]:
        return [phrase.strip() for phrase in self.value.split(";")]


def is_general(phrase: str) -> bool:
    """Whether the phrase already means something, whatever the pack."""
    return phrase in _general()


@cache
def _general() -> frozenset[str]:
    nouns = (Plain.YEAR, Plain.QUARTER, Plain.MONTH, Plain.DAY, Plain.EVERYTHING)
    return frozenset(phrase for sense in Plain if sense not in nouns for phrase in sense.phrases)


def comparative(superlative: str) -> str:
    """Gives "heavier" for "heaviest", and "more expensive" for "most expensive"."""
    first, *rest = superlative.split()
    irregular = {"most": "more", "least": "less", "best": "better", "worst": "worse"}
    regular = first.removesuffix("st") + "r" if first.endswith("est") else ""
    return " ".join([word, *rest]) if (word := irregular.get(first, regular)) else ""


def verb_forms(noun: str) -> list[str]:
    """Gives "reviewed" for "review", and "hired" for "hiring". Many of these are no words."""
    stem = noun.removesuffix("ing").removesuffix("e")
    own = [f"{stem}ed", f"{stem}ing"]
    own += [stem, f"{stem}e", f"{stem}s", f"{stem}es"] if noun.endswith("ing") else []
    own += [f"{noun[:-2]}ed"] if noun.endswith(("er", "or")) else []
    return [*own, *filter(None, _DEEDS.get(noun, "").split("; "))]


def split_unit(name: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """A column's name without its unit, and that unit's spellings: "weight", of `weight_in_kg`."""
    *first, last = name
    # Elsewhere, "min" is the minimum.
    is_timed = last == "min" and not {"duration", "time", "runtime"}.isdisjoint(first)
    words = (*first, "minutes" if is_timed else last)
    for at in range(max(len(words) - 2, 1), len(words)):
        unit = next((each for each in _UNITS if " ".join(words[at:]) in each), None)
        if unit and words[at - 1] not in ("of", "number", "per"):
            return words[: at - (at > 1 and words[at - 1] == "in")], unit
    return tuple(name), []
