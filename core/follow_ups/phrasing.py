"""The words that make a follow-up one: "what about", "add", "only", "instead"."""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Mode(Enum):
    PLAIN = auto()
    # "And Intel?" replaces one name, and lengthens a list.
    AND = auto()
    ABOUT = auto()
    INSTEAD = auto()
    ADD = auto()
    COMPARE = auto()
    ONLY = auto()
    DROP = auto()


def _opening(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"^(?:{phrases})(?![\w'&.-])[\s,:!]*(?=\S)", re.IGNORECASE)


def _closing(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"[\s,]+(?:{phrases})$", re.IGNORECASE)


def _whole(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"^(?:{phrases})$", re.IGNORECASE)


_SAME = r"(?:the )?same(?: thing| again| question| list| numbers?)?"
_IT = r"(?: it| that| this| them)?"
# Tried in turn until none fits. The last mode that is found stands.
_MARKS: list[tuple[re.Pattern[str], Mode | None]] = [
    (
        _opening(r"ok|okay|thanks|thank you|great|good|cool|please|hmm+|so|well|sorry|no,|yes,"),
        None,
    ),
    (_opening(r"(?:can|could) you|let'?s|now|then|(?:if we )?look(?:ing)? at"), None),
    (_closing(r"please|pls|thanks"), None),
    (_opening(r"and"), Mode.AND),
    (_opening(rf"(?:what|how) about|what if|but|(?:do |show )?{_SAME}"), Mode.ABOUT),
    (_opening(r"(?:do|show|put|give me|how much (?:is|was)) (?:that|this)"), Mode.ABOUT),
    (_opening(rf"(?:repeat|re-?run|run|redo|express){_IT}(?: again)?|do(?! \w+ have)"), Mode.ABOUT),
    (_opening(r"instead|actually|i meant?|make (?:it|that)|try|use|back to(?! \d)"), Mode.INSTEAD),
    (
        _opening(rf"(?:switch|change|set|extend|expand|cut|raise|lower)(?: the \w+|{_IT}) to"),
        Mode.INSTEAD,
    ),
    (_opening(r"add(?: in)?|also|plus|include|throw in|(?:along|together) with"), Mode.ADD),
    (_opening(rf"vs\.?|versus|against|next to|alongside|compared?{_IT} (?:to|with)"), Mode.COMPARE),
    (_opening(r"how does (?:it|that|this) compare (?:to|with)"), Mode.COMPARE),
    (_opening(r"(?:i )?(?:only|just)(?: want| need| show)?(?: those| these)?"), Mode.ONLY),
    (_opening(rf"(?:limit|restrict|narrow|filter)(?:ed)?{_IT}(?: down)? (?:to|for|on)"), Mode.ONLY),
    (_opening(r"drop(?! table)|remove"), Mode.DROP),
    (_closing(r"instead"), Mode.INSTEAD),
    (_closing(r"too|as well|also"), Mode.ADD),
    (_closing(r"only|alone"), Mode.ONLY),
    (_closing(r"then|again|this time"), Mode.ABOUT),
    (
        _closing(r"(?:in |for |over )?(?:that|the same|same) (?:year|quarter|month|day|period)"),
        Mode.ABOUT,
    ),
]
# Other ways to say what the planner has a word for.
_RESPELT = [
    (_opening(r"exclude|leave out|take out|skip|ignore|ignoring"), "excluding "),
    (_opening(rf"(?:break|split|group){_IT}(?: down| out| up)? by"), "by "),
    (_whole(r"(?:take|leave) (.+) out"), r"excluding \1"),
    (_whole(rf"(?:break|split){_IT}(?: down| up)? into (\w+)s"), r"by \1"),
    (_whole(r"when did (?:it|that|this) happen"), "when"),
    (_whole(r"(?:at|for) what price"), "for how much"),
    (_whole(r"on an? (\w+) basis"), r"\1"),
    (_whole(r"how (?:did|does) (.+) do"), r"\1"),
    (re.compile(r"\bthe year (?=\d{4})|(?<=\d{4}) (?:number|figure)$", re.IGNORECASE), ""),
    (_opening(r"rank(?:ed)? by"), "by "),
    (_opening(rf"convert(?:ed)?{_IT} (?:to|into)"), "in "),
    (re.compile(r"^the ones |(?<!which) (?:ones|breakdown)\b", re.IGNORECASE), ""),
    (_whole(r"(?:the )?(?:top|biggest|largest) one"), "top 1"),
    (_whole(r"(?:show )?(?:me )?(\d+) of (?:them|those)"), r"\1"),
    (_whole(r"how (?:much|fast) (?:did|has) (?:it|that) (?:grown?|changed?)"), "growth"),
    (_whole(r"(?:the )?(?:most recent|latest|newest) (?:year|figure|number|value)"), "now"),
]
# Without "instead", it may be the same rows in another order.
_RESORTED = _opening(r"(?:sort|order)(?:ed)?(?: it| them)? by"), "by "
_SWAPS = [
    re.compile(r"(?P<new>.+?),? (?:instead of|rather than|in place of) (?P<old>.+)", re.IGNORECASE),
    re.compile(r"(?:replace|swap) (?P<old>.+?) (?:with|for) (?P<new>.+)", re.IGNORECASE),
]
# Swaps only if the earlier question has the old words: "banks, not in Texas" is none.
_CORRECTIONS = [
    _whole(r"(?P<new>.+?),? not (?P<old>.+)"),
    _whole(r"not (?P<old>.+?)(?:,| but|, but) (?P<new>.+)"),
]
_LIFTED = _whole(r"(?:the )?(?P<old>.+) (?:filter|condition)")
_COMPARISON = _whole(r"how (?:does|do|did) (?P<other>.+) (?:compare|stack up)")
# Not "IT", the sector.
PRONOUN = re.compile(r"\b(?:[Ii]ts?|[Tt]h(?:ey|em|eir|ose|ese)|[Hh](?:e|is|er|im)|[Ss]he)\b")


@dataclass(frozen=True)
class Phrasing:
    mode: Mode
    # What is left once the words of the mode are gone.
    rest: str
    # What it says is to be replaced, as in "AMD instead of Intel".
    replaced: str = ""


def _marks(pattern: re.Pattern[str], rest: str, text: str) -> bool:
    """In "what about Just Energy", the capital shows that "Just" is part of a name."""
    found = pattern.search(rest)
    is_inside = found and re.search(rf"\w ?{re.escape(rest[found.start() :].strip())}", text)
    return bool(found) and not (found and is_inside and found[0].istitle() and not text.istitle())


def read_phrasing(text: str, earlier: str = "") -> Phrasing:
    mode, rest = Mode.PLAIN, " ".join(text.split()).rstrip("?!. ")
    while found := next((mark for mark in _MARKS if _marks(mark[0], rest, text)), None):
        mode, rest = found[1] or mode, found[0].sub("", rest)
    for pattern, plainer in [*_RESPELT, *([_RESORTED] if mode is Mode.INSTEAD else [])]:
        rest = pattern.sub(plainer, rest)
    if swap := next(filter(None, (pattern.fullmatch(rest) for pattern in _SWAPS)), None):
        return Phrasing(Mode.INSTEAD, swap["new"], swap["old"])
    for swap in filter(None, (pattern.fullmatch(rest) for pattern in _CORRECTIONS)):
        if re.search(rf"\b{re.escape(swap['old'])}\b", earlier, re.IGNORECASE):
            return Phrasing(Mode.INSTEAD, swap["new"], swap["old"])
    lifted = _LIFTED.fullmatch(rest)
    if lifted and mode is Mode.DROP and lifted["old"].lower() in earlier.lower():
        return Phrasing(mode, lifted["old"])
    if comparison := _COMPARISON.fullmatch(rest):
        return Phrasing(Mode.COMPARE, comparison["other"])
    return Phrasing(mode, rest)
