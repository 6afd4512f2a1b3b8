"""The general English that questions are built from. A warehouse's own words are in its pack."""

from enum import Enum


class Sense(Enum):
    """A meaning, with the phrases that have it, separated by semicolons."""

    # These add nothing to a question, wherever they stand.
    ARTICLE = "the; a; an"
    FILLER = (
        "need; we need; remind me; looking for; i'm looking for; curious; anywhere; worldwide; "
        "ended up; end up; break out; line up; fetch me; look up; check; any idea; do you know; "
        "do we know; please; gimme; lemme see; let me see; can i get; can i see; could i get; "
        "i'm after; thanks; thx; marked; marked as; flagged as; themselves; itself; sit; sits; "
        "quick q; of any kind; of any type; any kind of; pls; show; show me; give; give me; "
        "list; list out; tell me; find; get me; display; pull; pull up; i want; i need; "
        "i'd like; can you; could you; all; all of; any; there; do we have; we have; its; their; "
        "it; they; them; too; as well; along with; exactly; roughly; about; in the data; "
        "in the database; in our data; overall list; figures; numbers; for it; what about; "
        "their own; its own; of their own; of its own; actually; anyway"
    )
    WHO = "who; everything; anything; stuff; whom; who's; everyone; anyone; everybody; whoever"
    WHAT = "what; which; what's; whats; which of; which ones; what were; name the"
    WHEN = "when; when's; date; dates; what date; which date"
    WHERE = "where; where's"
    COUNT = (
        "how many; hw many; how mny; number of; # of; #; count of; no of; num of; total number of"
    )
    TALLY = "count; counts; tally"
    HOW_MUCH = "how much; hw much; by how much"
    HOW = "how"
    HOW_BIG = "how big; how large; how fast; how high"
    BE = "is; are; was; were; be; been; being; got; get; gets; gotten"
    DO = "do; does; did; doing"
    HAVE = "has; saw; seen; have; had; having"
    WITH = "with; w/; whose; where we have"
    THAT = "that; that's"
    OF = "of; among; amongst"
    IN = "in; converted to; converted into; expressed in; stated in; at; on; during; within; into"
    FOR = "for"
    BY = "by; based on; in terms of"
    PER = (
        "per; each; every; for each; for each of; in each of; in each; for every; in every; "
        "by each; broken down by; split by; grouped by; breakdown by; broken out by; "
        "respectively"
    )
    AS = "as"
    FROM = "from"
    TO = "to"
    AND = "and; as well as; next to; together with"
    OR = "or"
    BUT = "but; yet; even though; although; despite"
    ALSO = "also"
    COMMA = ","
    BREAK = ":; -; ?; !; (; )"
    SLASH = "/; divided by"
    MINUS = "minus; less; net of"
    PLUS = "+; plus"
    POSSESSIVE = "'s"
    VERSUS = "vs; v; versus; compared to; compared with; against"
    COMPARE = "compare; comparison; comparison of; side by side"
    BOTH = "both"
    NOT = (
        "not; no; non; not counting; leaving out; apart from; aside from; never; none; without; "
        "w/o; excluding; excl; ex; except; except for; other than; outside; outside of; didn't; "
        "don't; doesn't; hasn't; haven't; hadn't; wasn't; weren't; isn't; aren't"
    )
    ALL_TIME = "ever; so far; to date; all time; of all time; on record; in history"
    SINGLE = "single"
    ONLY = "only; just; again"
    DISTINCT = "distinct; different; unique"
    NAME = "name"
    NOW = "now; rn; right now; today; currently; current; at present; these days; at the moment"

    OVER = "over"
    MORE_THAN = (
        "more than; above; greater than; higher than; larger than; bigger than; exceeding; "
        "exceeded; exceeds; north of; in excess of; >; topped; beat; outstripped; surpassed"
    )
    AT_LEAST = "at least; no less than; minimum of; >="
    UNDER = "under; below; less than; fewer than; lower than; smaller than; <"
    AT_MOST = "at most; no more than; up to; <="
    OR_MORE = "or more; or higher; or above; and above; and up; or greater; or bigger; or larger"
    OR_LESS = "or less; or fewer; or lower; or below; or under; or smaller"
    RANGE = "range; bracket"
    BETWEEN = "between"
    POSITIVE = "positive"
    NEGATIVE = "negative"
    ONCE = "once"
    TWICE = "twice"
    TIMES = "times"

    TOP = "top; leading"
    BEST = "best; strongest"
    WORST = "worst; weakest"
    MOST = "most"
    HIGHEST = "highest; heaviest; greatest; max; maximum; peak"
    LEAST = "least; fewest"
    LOWEST = "lowest; bottom; lightest; min; minimum"
    LARGEST = "largest; biggest"
    SMALLEST = "smallest"
    NEWEST = "latest; most recent; newest; last; most recently; last reported"
    FIRST = "first; earliest"
    OLDEST = "oldest"
    YOUNGEST = "youngest"
    SORT = "rank; ranked; ranking; sort; sorted; order; ordered"
    DESCENDING = (
        "descending; desc; high to low; highest first; largest first; biggest first; most first; "
        "highest to lowest; largest to smallest"
    )
    ASCENDING = (
        "ascending; asc; low to high; lowest first; smallest first; lowest to highest; "
        "smallest to largest"
    )
    NEWEST_FIRST = "newest first; latest first; most recent first; newest to oldest"
    OLDEST_FIRST = (
        "oldest first; earliest first; in order; chronologically; in chronological order; "
        "in date order; oldest to newest"
    )

    TOTAL = (
        "total; totalling; totaling; in total; overall; all in; altogether; between them; "
        "lifetime; in all"
    )
    SUM = "sum; agg; totals; sum of; combined; aggregate; cumulative; together; summed; added up"
    AVERAGE = "average; avg; mean; on average"
    PERCENT = (
        "%; percent; percentage; pct; in %; in percent; as a %; as %; as a percent; "
        "as a percentage; % terms; percentage terms"
    )
    SHARE_OF = "% of; percent of; percentage of; pct of; share of; proportion of; fraction of"
    AS_SHARE_OF = (
        "as % of; as a % of; as a percent of; as percent of; as a percentage of; "
        "as percentage of; as a pct of; as pct of; as a share of; as share of"
    )
    RATIO = "ratio; ratios; multiple; multiples; ratio of"
    GROWTH = (
        "growth; growth rate; % change; percent change; pct change; percentage change; % growth"
    )
    GREW = "grow; grew; grown; growing; growers"
    FASTEST = "fastest"
    CHANGE = "change; move; moved; chg; changed; gain or lose; go up or down"
    ROSE = (
        "up; rose; rise; risen; increased; increase; gained; gain; gainers; went up; go up; climbed"
    )
    FELL = (
        "down; fell; fall; fallen; dropped; drop; declined; decline; decliners; losers; "
        "decreased; decrease; shrank; shrink; shrunk; went down; go down; declining; falling; "
        "shrinking"
    )
    DOUBLED = "doubled; double"
    TRIPLED = "tripled; triple"
    CAGR = (
        "cagr; compound annual; compounded annual; compound annual growth rate; "
        "compound annual growth"
    )
    YEAR_ON_YEAR = (
        "yoy; y/y; year over year; year on year; vs prior year; vs the prior year; "
        "vs a year ago; vs a year earlier; vs same quarter a year ago; vs same qtr a year ago; "
        "vs the same quarter a year earlier; from the year before; vs the year before"
    )
    TREND = "trend; trended; history; over time; trends; historical; timeline"

    YEAR = "year; years; yr; yrs; fiscal year; fiscal years; fy"
    QUARTER = "quarter; quarters; qtr; qtrs; q; fiscal quarter; fiscal quarters"
    MONTH = "month; months"
    DAY = "day; days; trading day; trading days; session; sessions"
    YEARLY = "annual; annually; yearly; full year; year by year"
    QUARTERLY = "quarterly; quarter by quarter"
    MONTHLY = "monthly; month by month"
    DAILY = "daily; day by day"
    MONTH_END = "month end; month ends; end of month; end of each month"
    YEAR_END = "year end; year ends; end of each year"

    # A question that opens with one of these asks for a change to the warehouse.
    WRITE = (
        "delete; drop table; update; insert; truncate; alter; create; remove; erase; wipe; "
        "overwrite; grant; revoke"
    )

    @property
    def phrases(self) -> list[str]:
        return [phrase.strip() for phrase in self.value.split(";")]
