"""What people call tables and columns, besides their names."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sqlchord.core.drafting.keys import KEY_WORDS
from sqlchord.core.drafting.names import Words, as_written, without
from sqlchord.core.drafting.outline import Outline
from sqlchord.core.language.plain_english import is_general
from sqlchord.core.language.tokens import commonness, plural, singular

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_UNITS = frozenset({*SCALES, "usd", "eur", "gbp", "kg", "cm", "km", "mile", "percent"})
_SAME_THINGS = (
    "shop, store; customer, client; employee, worker, staff member, staff; person, people; "
    "country, nation; vendor, supplier; doctor, physician; film, movie; car, automobile; "
    "enrolment, enrollment; neighbourhood, neighborhood; organisation, organization; "
    "teacher, instructor; company, firm"
)
_SAME_DETAILS = (
    "sex, gender; phone, phone number, telephone, telephone number; email, email address; "
    "zip, zip code, zipcode, zip postcode, postal code, postcode; last name, surname, family name; "
    "first name, given name, forename; birth date, birthdate, birthday; colour, color; "
    "country, nation; citizenship, nationality; type, kind; salary, pay; "
    "age, how old; height, how tall; weight, how heavy; "
    "population, number of people, number of residents, number of inhabitants, people, residents"
)
# Too vague to stand for a longer name: a table's `manager_name` is not its name.
_NEVER_ALONE = frozenset({*KEY_WORDS, "name", "count", "total", "time", "from", "to", "at", "on"})
_COUNTING = ("number", "count", "total")
# By a column's last word, what ranks by it from the top and from the bottom.
RANKS = {
    "age": (["oldest", "eldest"], ["youngest"]),
    "weight": (["heaviest"], ["lightest"]),
    "height": (["tallest"], ["shortest"]),
    "length": (["longest"], ["shortest"]),
    "duration": (["longest"], ["shortest"]),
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
}
_A_VERB = 2.8
_PARTICIPLES = {
    "signup": ["signed up", "sign up", "joined"],
    "registration": ["registered"],
    "creation": ["created"],
    "publication": ["published"],
    "delivery": ["delivered"],
    "payment": ["paid"],
    "admission": ["admitted"],
    "departure": ["departed", "departing"],
    "arrival": ["arrived", "arriving"],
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
    for word, columns in (("name", outline.naming), ("id", filter(None, [outline.key]))):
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
    rest = [
        word for word in column if word not in ("date", "year", "time", "hour", "at", "on", "of")
    ]
    if not verbs and len(rest) == 1 and len(column) > 1 and rest[0].isalpha():
        stem = rest[0].removesuffix("ing").removesuffix("ed").removesuffix("e")
        forms = [rest[0], f"{stem}ed", f"{stem}{stem[-1:]}ed"]
        verbs = [form for form in forms if commonness(form) >= _A_VERB]
        verbs += _PARTICIPLES.get(rest[0], [])
    return [verb for verb in dict.fromkeys(verbs) if verb != "from" and verb != "to"]


def _other_names(words: Words) -> Iterator[str]:
    yield from _same_as(" ".join(words), _SAME_THINGS)
    if len(words) > 1:
        ends = (words[at:] for at in range(1, len(words)))
        yield from (" ".join(end) for end in ends if not any(map(is_general, words)))


def _exact(words: Words, table: Words) -> list[str]:
    return list(dict.fromkeys(" ".join(each) for each in (without(words, table), words)))


def _looser(name: str, outline: Outline, things: set[str]) -> Iterator[str]:
    words = without(outline.sample.columns[name].words, outline.sample.words)
    yield from filter(None, [as_written(name)])
    if len(words) > 2 and not any(map(is_general, words[-2:])) and words[-1] not in _UNITS:
        yield " ".join(words[-2:])
    if len(words) > 1 and singular(words[-1]) in _UNITS:
        words = words[:-2] if words[-2] == "in" and len(words) > 2 else words[:-1]
        yield " ".join(words)
    yield from _same_as(" ".join(words), _SAME_DETAILS)
    if len(words) == 1:
        return
    counted = [word for word in words if word not in (*_COUNTING, "of")]
    is_count = words[0] in _COUNTING[:2] or words[-1] in _COUNTING[:2]
    if is_count and outline.parts[name] == "measure" and counted:
        noun = " ".join([*counted[:-1], singular(counted[-1])])
        # With a table of such things, their number is counted there.
        if noun not in things:
            yield from (f"number of {plural(noun)}", plural(noun))
    elif words[-1] == "name" and name not in outline.naming + outline.aliases:
        if " ".join(words[:-1]) not in things and not is_general(" ".join(words[:-1])):
            yield " ".join(words[:-1])
    elif words[-1] not in _NEVER_ALONE and len(words[-1]) > 2 and "of" not in words:
        if singular(words[-1]) not in things and not is_general(words[-1]):
            yield words[-1]
        if words[-1] == "type":
            yield " ".join([*words[:-1], "kind"])


def _same_as(phrase: str, groups: str) -> list[str]:
    alike = (group.strip().split(", ") for group in groups.split(";"))
    return [other for group in alike if phrase in group for other in group if other != phrase]
