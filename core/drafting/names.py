"""The English words in the names of tables and columns."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import takewhile

from wordfreq import top_n_list

from sqlchord.core.language.tokens import commonness, singular

Words = tuple[str, ...]

_PIECE = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_SHORT_FORMS = dict(
    pair.split("=")
    for pair in (
        "abbr=abbreviation abbrev=abbreviation acct=account addr=address amt=amount "
        "alt=altitude arr=arrival dep=departure lat=latitude lng=longitude lon=longitude "
        "mfr=manufacturer sched=scheduled "
        "appt=appointment avg=average bal=balance ccy=currency cd=code cnt=count ctry=country "
        "cust=customer dept=department desc=description descr=description dest=destination "
        "dob=birth_date dt=date emp=employee fname=first_name indep=independence info=information "
        "lname=last_name loc=location mgr=manager msg=message nbr=number nm=name num=number "
        "org=organization pct=percent pmt=payment prod=product pwd=password qty=quantity "
        "sal=salary src=source stu=student tel=phone trans=transaction ts=time tx=transaction "
        "txn=transaction usr=user yr=year "
        "acc=account amnt=amount attr=attribute catg=category cntry=country curr=currency "
        "dist=distance dtl=detail dttm=date_time dur=duration empl=employee fisc=fiscal flg=flag "
        "grp=group hdr=header hosp=hospital ind=flag lvl=level matl=material mgmt=management "
        "mst=master mstr=master mth=month ord=order pkg=package pop=population prc=price "
        "proj=project pymt=payment qtr=quarter rcvd=received rgn=region rpt=report seq=sequence "
        "shp=ship stn=station sts=status supp=supplier svc=service tot=total typ=type val=value "
        "veh=vehicle vend=vendor vol=volume wgt=weight whse=warehouse wt=weight"
    ).split()
)
# What modellers put around a table's name.
_TABLE_MARKS = frozenset("tbl tb t dim fact fct ref lkp lookup vw v stg".split())
_TABLE_ENDS = _TABLE_MARKS | {"master", "header", "table"}
_SMALL_WORDS = frozenset("id is of to at by on in no".split())
# On the Zipf scale: a name this common is one word, and a short part this common may be one.
_A_WORD = 2.6
_A_PART = 3.3
_LONGEST_RUN = 40
# How many of the commonest words a run of consonants may be short for.
_SHORTENED = 10_000


def words_of(name: str) -> Words:
    """`CustAddr`, `cust_addr` and `custaddr` are all ("customer", "address")."""
    words = [word for piece in _pieces(name) for word in _separated(piece)]
    if len(words) > 1 and words[0] == "alt":
        words[0] = "alternate"
    if len(words) > 1 and words[-1] == "no":
        words[-1] = "number"
    return tuple(part for word in words for part in _SHORT_FORMS.get(word, word).split("_"))


def as_written(name: str) -> str:
    """The name's own pieces, with no short form spelt out: whoever knows the table types these."""
    return " ".join(piece.lower() for piece in _PIECE.findall(name))


def column_words(names: Collection[str], nouns: Collection[str]) -> dict[str, Words]:
    """The words of one table's columns, without a prefix that they all carry.

    `nouns` are the words in the names of tables: beside a table `dock`, `dck_cd` is a dock's code.
    """
    prefix = _shared_prefix(names) if len(names) > 2 else ""
    found = {name: words_of(name[len(prefix) :]) or (name.lower(),) for name in names}

    def in_full(word: str) -> str:
        longer = {noun for noun in nouns if _consonants(noun) == word and word not in nouns}
        return longer.pop() if len(longer) == 1 and len(word) > 1 else word

    return {name: (*map(in_full, words[:-1]), words[-1]) for name, words in found.items()}


def with_vowels(words: Words) -> Words:
    """A guess at "freight cost" for `frght_cost`. It is never a title, as `mrr` is not "marry"."""
    is_short = (len(word) > 2 and commonness(word) < _A_PART for word in words)
    return tuple(
        _by_consonants().get(word, word) if short else word
        for word, short in zip(words, is_short, strict=True)
    )


def table_words(names: Collection[str]) -> dict[str, Words]:
    """What one row of each table is called."""
    bare = {name: name.rpartition(".")[2] for name in names}
    prefix = _shared_prefix(set(bare.values())) if len(names) > 2 else ""
    # In `order`, `order_line` and `order_note`, the shared word is the point.
    prefix = "" if commonness(prefix.strip("_").lower()) >= _A_PART and len(prefix) > 4 else prefix
    found = {}
    for name, own in bare.items():
        words = words_of(own[len(prefix) :]) or (own.lower(),)
        words = words[1:] if len(words) > 1 and words[0] in _TABLE_MARKS else words
        words = words[:-1] if len(words) > 1 and words[-1] in _TABLE_ENDS else words
        found[name] = (*words[:-1], singular(words[-1]))
    return found


def without(words: Words, start: Words) -> Words:
    """`words` without the leading ones that repeat `start`, or part of it."""
    own = set(map(singular, start))
    rest = words
    while len(rest) > 1 and singular(rest[0]) in own:
        rest = rest[1:]
    return rest


def _consonants(word: str) -> str:
    return word[0] + re.sub("[aeiou]", "", word[1:])


@cache
def _by_consonants() -> dict[str, str]:
    return {_consonants(word): word for word in reversed(top_n_list("en", _SHORTENED))}


def _pieces(name: str) -> list[str]:
    if name.lower() in _SHORT_FORMS:
        return [name.lower()]
    return [piece.lower() for piece in _PIECE.findall(name)]


def _shared_prefix(names: Collection[str]) -> str:
    """Such as `c_` or `sbcust`, but not the `co` of `code`, `colour` and `country`."""
    places = zip(*(name.lower() for name in names), strict=False)
    shared = "".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, places))
    if any(commonness(name.lower()) >= _A_PART for name in names if name.isalpha()):
        return ""
    for end in range(len(shared), 1, -1):
        rests = [words_of(name[end:]) for name in names]
        readable = sum(bool(rest) and _is_word(rest[0]) for rest in rests)
        if all(rests) and (shared[end - 1] == "_" or readable >= 0.7 * len(names)):
            return shared[:end]
    return ""


def _is_word(part: str) -> bool:
    is_listed = part in _SMALL_WORDS or part in _SHORT_FORMS
    return is_listed or (
        len(part) > 2 and commonness(part) >= (_A_PART if len(part) < 5 else _A_WORD)
    )


@lru_cache(maxsize=4096)
def _separated(run: str) -> Words:
    """The likeliest words in letters that were run together."""
    if (
        run in _SHORT_FORMS
        or len(run) > _LONGEST_RUN
        or max(commonness(run), commonness(singular(run))) >= _A_WORD
    ):
        return (run,)
    # For each place, the rarity of the best reading up to it, and that reading.
    best: dict[int, tuple[float, Words]] = {0: (0, ())}
    for end in range(2, len(run) + 1):
        readings = [
            (rarity + 9 - max(commonness(run[start:end]), _A_PART), (*words, run[start:end]))
            for start, (rarity, words) in best.items()
            if _is_word(run[start:end])
        ]
        if readings:
            best[end] = min(readings)
    return best[len(run)][1] if len(run) in best else (run,)
