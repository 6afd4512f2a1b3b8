"""What people call tables and columns, besides their names."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sqlchord.core.drafting.keys import KEY_WORDS
from sqlchord.core.drafting.names import Words, as_written, with_vowels, without
from sqlchord.core.drafting.outline import Outline
from sqlchord.core.language.plain_english import is_general, split_unit
from sqlchord.core.language.tokens import commonness, plural, singular

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
# Last words of a table's name that say only that it holds rows.
_CONTAINERS = frozenset("log list data record information code catalog catalogue".split())
_SAME_THINGS = (
    "shop, store; customer, client; employee, worker, staff member, staff; person, people; "
    "country, nation; vendor, supplier; doctor, physician; film, movie; car, automobile; "
    "enrolment, enrollment; neighbourhood, neighborhood; organisation, organization; "
    "teacher, instructor; company, firm; crew, crew member"
)
_SAME_DETAILS = (
    "sex, gender; phone, phone number, telephone, telephone number; email, email address; "
    "zip, zip code, zipcode, zip postcode, postal code, postcode; last name, surname, family name; "
    "first name, given name, forename; birth date, birthdate, birthday; colour, color; "
    "country, nation; citizenship, nationality; type, kind; salary, pay; "
    "total, amount, total amount; age, how old; height, how tall; weight, how heavy; "
    "population, number of people, number of residents, number of inhabitants, people, residents"
)
# Too vague to stand for a longer name: a table's `manager_name` is not its name.
_NEVER_ALONE = frozenset(
    {*KEY_WORDS, *"name count total time from to at on details information".split()}
)
# These make a figure another one: `tax_amount` is not the amount, nor `max_seats` the seats.
_QUALIFIERS = frozenset(
    "max maximum min minimum average last previous prior old original target expected estimated "
    "planned tax discount shipping refund refunded tip late cancellation reorder".split()
)
_IDLE_ENDS = frozenset("amount quantity served scored played sold worked used earned".split())
_OF_TIME = ("date", "year", "time", "hour", "at", "on", "of")
_COUNTING = ("number", "count", "total")
# By a column's last word, what ranks by it from the top and from the bottom.
RANKS = {
    "age": (["oldest", "eldest"], ["youngest"]),
    "weight": (["heaviest"], ["lightest"]),
    "height": (["tallest"], ["shortest"]),
    "length": (["longest"], ["shortest"]),
    "duration": (["longest"], ["shortest"]),
    "runtime": (["longest"], ["shortest"]),
    "depth": (["deepest"], ["shallowest"]),
    "width": (["widest"], ["narrowest"]),
    "experience": (["most experienced"], ["least experienced"]),
    "score": (["highest scoring", "top scoring"], ["lowest scoring"]),
    "rank": (["worst ranked", "lowest ranked"], ["best ranked", "highest ranked", "top ranked"]),
    "distance": (["longest", "farthest"], ["shortest"]),
    "speed": (["fastest"], ["slowest"]),
    "price": (["most expensive", "priciest"], ["cheapest", "least expensive"]),
    "cost": (["most expensive"], ["cheapest", "least expensive"]),
    "salary": (["highest paid", "best paid"], ["lowest paid"]),
    "population": (["most populous", "most populated"], ["least populous", "least populated"]),
    "rating": (["highest rated", "best rated", "top rated"], ["lowest rated", "worst rated"]),
}
_VERBS = {
    "birth": ["born"],
    "birthdate": ["born"],
    "birthday": ["born"],
    "age": ["aged"],
    "weight": ["weigh", "weighs", "weighing"],
    "salary": ["earn", "earns", "earning"],
    "price": ["priced", "costing", "cost", "costs"],
    "cost": ["costing", "cost", "costs"],
    "rating": ["rated"],
    "score": ["scoring", "scored"],
    "duration": ["lasting", "lasted"],
}
_A_VERB = 2.8
_PARTICIPLES = {
    "signup": ["signed up", "sign up", "joined"],
    "registration": ["registered"],
    "build": ["built"],
    "termination": ["terminated"],
    "completion": ["completed"],
    "cancellation": ["cancelled", "canceled"],
    "cancelled": ["canceled"],
    "canceled": ["cancelled"],
    "creation": ["created"],
    "publication": ["published"],
    "delivery": ["delivered"],
    "payment": ["paid"],
    "admission": ["admitted"],
    "departure": ["departed", "departing"],
    "arrival": ["arrived", "arriving"],
}
# Verbs that lead to a text column's value, where they are not made from its name.
_AGENTS = {
    "author": ["written by"],
    "writer": ["written by"],
    "maker": ["made by"],
    "manufacturer": ["made by"],
    "material": ["made of", "made from"],
    "cause": ["caused by", "due to"],
}
_SENDINGS = {
    "ship": ["shipped to", "ship to", "sent to"],
    "shipping": ["shipped to", "ship to", "sent to"],
    "delivery": ["delivered to"],
    "billing": ["billed to"],
}
_DIRECTIONS = {
    "from source origin departure sender": "from, departing, leaving, origin, source, departure",
    "to destination arrival receiver recipient": "to, into, arriving, destination, arrival",
}
_PLACES = ("from", "to", "origin", "destination", "sender", "recipient", "receiver")


def table_phrases(outlines: Iterable[Outline]) -> dict[str, list[str]]:
    """Each table's own name, then the shorter and the other names that only it could have."""
    own = {outline.name: outline.sample.words for outline in outlines}
    columns = {" ".join(c.words) for each in outlines for c in each.sample.columns.values()}
    others = {name: list(_other_names(words)) for name, words in own.items()}
    claims = Counter(phrase for phrases in others.values() for phrase in set(phrases))
    taken = columns | {" ".join(words) for words in own.values()}
    return {
        name: [
            " ".join(words),
            *dict.fromkeys(
                phrase
                for phrase in others[name]
                if claims[phrase] == 1 and phrase not in taken and not is_general(phrase)
            ),
        ]
        for name, words in own.items()
    }


def column_phrases(outline: Outline, things: set[str]) -> dict[str, list[str]]:
    """Each column's phrases. Of the looser ones, it gets those that no other column could have."""
    sample = outline.sample
    exact = {
        name: _exact(sample.columns[name].words, () if name in outline.joins else sample.words)
        for name in outline.parts
    }
    loose = {name: [p for p in _looser(name, outline, things) if p not in things] for name in exact}
    claims = Counter(p for name in exact for p in {*exact[name], *loose[name]})
    found = {
        name: list(dict.fromkeys([*exact[name], *(p for p in loose[name] if claims[p] == 1)]))
        for name in exact
    }
    # Where two columns could be "the name" or "the id", both are, and the planner asks which.
    names, ids = [*outline.naming, *outline.other_labels], [outline.key, *outline.other_ids]
    for word, columns in (("name", names), ("id", filter(None, ids))):
        if not any(word in phrases for phrases in found.values()):
            for name in set(columns) & found.keys():
                found[name].append(word)
    for name in outline.naming if outline.given_name else ():
        found[name] += ["full name", "first and last name"]
    return found


def role_phrases(column: Words, target: Words) -> list[str]:
    """What tells a key from another that leads to the same table: "home", of `home_port_id`."""
    own = [word for word in column if word not in KEY_WORDS and singular(word) not in target]
    own = [] if own in (["link", "to"], ["fk"], ["ref"]) else own
    for names, phrases in _DIRECTIONS.items():
        if len(own) == 1 and own[0] in names.split():
            return list(dict.fromkeys([*own, *phrases.split(", ")]))
    return [" ".join(own)] if own else []


def direction_of(column: Words) -> list[str]:
    """The words that point to `origin` or `to_city`, where that holds a place's name."""
    found = (phrases for names, phrases in _DIRECTIONS.items() if column[0] in names.split())
    return next(found, "").split(", ")[:3] if column[0] in _PLACES and len(column) < 3 else []


def cues_of(column: Words) -> list[str]:
    """Verbs that say which column a date or a number is of: "hired", for `hire_date`."""
    verbs = [verb for word in column for verb in _VERBS.get(word, [])]
    rest = [word for word in column if word not in _OF_TIME]
    is_a_verb = len(column) > 1 or column[0].endswith("ed")
    if not verbs and len(rest) == 1 and is_a_verb and rest[0].isalpha():
        forms = [rest[0], *_forms(rest[0], "ed")]
        verbs = [form for form in forms if commonness(form) >= _A_VERB]
        verbs += _PARTICIPLES.get(rest[0], [])
    return [verb for verb in dict.fromkeys(verbs) if verb != "from" and verb != "to"]


def agents_of(column: Words) -> list[str]:
    """Words that lead to a text column's value: "directed by", for `director`."""
    word, *more = (word for word in column if word != "name" or len(column) == 1)
    if more and word in _SENDINGS:
        return _SENDINGS[word]
    is_a_doer = word.endswith(("er", "or")) and word not in ("color", "number", "gender")
    verbs = [f"{verb} by" for verb in _forms(word[:-2], "ed")] if is_a_doer else []
    return [] if more else [*verbs, *_AGENTS.get(word, [])]


def bare(words: Words) -> Words:
    """A figure's name without its unit or scale."""
    if len(words) > 1 and singular(words[-1]) in SCALES:
        return words[:-2] if words[-2] == "in" and len(words) > 2 else words[:-1]
    return split_unit(words)[0]


def _forms(verb: str, ending: str) -> list[str]:
    """Those spellings of the verb with this ending that are words."""
    stem = verb.removesuffix("ing").removesuffix("ed").removesuffix("e")
    forms = (f"{stem}{ending}", f"{stem}{stem[-1:]}{ending}")
    return [form for form in forms if commonness(form) >= _A_VERB]


def _other_names(words: Words) -> Iterator[str]:
    for own in dict.fromkeys([words, with_vowels(words)]):
        own = own[:-1] if len(own) > 1 and own[-1] in _CONTAINERS else own
        for at in range(1 if any(map(is_general, own)) else len(own)):
            yield " ".join(own[at:])
            yield from _same_as(" ".join(own[at:]), _SAME_THINGS)


def _exact(words: Words, table: Words) -> list[str]:
    return list(dict.fromkeys(" ".join(each) for each in (without(words, table), words)))


def _looser(name: str, outline: Outline, things: set[str]) -> Iterator[str]:
    own = without(outline.sample.columns[name].words, outline.sample.words)
    part = outline.parts[name]
    yield from filter(None, [as_written(name)])
    for words in dict.fromkeys([own, with_vowels(own)]):
        # The `total_hours` of a project are not its total.
        is_total_of = bare(words) == ("total",) and not {"cents", "usd", "dollars"} & set(words)
        words = bare(words) if part == "measure" and not is_total_of else words
        yield " ".join(words)
        yield from _same_as(" ".join(words), _SAME_DETAILS)
        if part == "measure" and singular(words[-1]) != words[-1] and words[0] not in _COUNTING:
            yield from _of_a_count(words, things)
        if len(words) == 1:
            continue
        if words[-1] == "name":
            is_part_of_one = outline.given_name and name in outline.naming
            if not (is_part_of_one or name in outline.aliases or is_general(" ".join(words[:-1]))):
                yield " ".join(words[:-1])
        elif part == "measure" and {words[0], words[-1]} & set(_COUNTING[:2]):
            yield from _of_a_count(words, things)
        else:
            yield from _endings(words, things)
            yield from _of_a_figure(words) if part == "measure" else ()
            yield from _of_a_date(words) if part in ("date", "year") else ()


def _endings(words: Words, things: set[str]) -> Iterator[str]:
    if len(words) > 2 and not any(map(is_general, words[-2:])):
        yield " ".join(words[-2:])
    last = words[-1]
    is_vague = last in _NEVER_ALONE or len(last) < 3 or "of" in words or words[-2] in _QUALIFIERS
    if not (is_vague or singular(last) in things or is_general(last)):
        yield last
    if last == "type":
        yield " ".join([*words[:-1], "kind"])


def _of_a_count(words: Words, things: set[str]) -> Iterator[str]:
    counted = [word for word in words if word not in (*_COUNTING, "of")]
    noun = " ".join([*counted[:-1], *map(singular, counted[-1:])])
    # With a table of such things, their number is counted there.
    if noun and noun not in things:
        yield from (f"number of {plural(noun)}", plural(noun))


def _of_a_figure(words: Words) -> Iterator[str]:
    """The "stock" of `stock_quantity`, "goals" of `goals_scored`, and "years of service"."""
    first, *rest = words
    if first == "total":
        yield " ".join(rest)
    if first in ("years", "months", "days", "hours") and "of" not in rest:
        yield " ".join([first, "of", *rest])
    if len(rest) == 1 and singular(first) != first:
        yield f"number of {first} {rest[0]}"
    if rest[-1] in _IDLE_ENDS and not is_general(first):
        yield " ".join(words[:-1])


def _of_a_date(words: Words) -> Iterator[str]:
    """`opened_on` is the "date opened", the "opened date" and the "opening date"."""
    unit = "year" if "year" in words else "date"
    event = [word for word in words if word not in _OF_TIME]
    if len(event) > 1 and words[-1] in ("at", "on", "date"):
        yield " ".join(event)
    names = [" ".join(event), *(_forms(event[0], "ing") if len(event) == 1 else [])]
    for name in filter(None, names):
        yield from (f"{name} {unit}", f"{unit} {name}", f"{unit} of {name}")


def _same_as(phrase: str, groups: str) -> list[str]:
    alike = (group.strip().split(", ") for group in groups.split(";"))
    return [other for group in alike if phrase in group for other in group if other != phrase]
