"""What people call countries, beyond the one name that a warehouse stores."""

from functools import cache

from countryinfo import all_countries

_INFORMAL = {
    "US": ["US", "USA", "America"],
    "GB": ["UK", "Britain"],
    "AE": ["UAE"],
    "KR": ["Korea", "Korean"],
    "CN": ["PRC", "mainland China"],
    "KY": ["Cayman", "Caymans"],
    "VG": ["BVI"],
}


def country_names(known_as: list[str]) -> list[str]:
    """The names and the demonym of the country that has one of these names or ISO codes."""
    countries = _countries()
    return next((countries[name] for name in map(str.casefold, known_as) if name in countries), [])


@cache
def _countries() -> dict[str, list[str]]:
    countries: dict[str, list[str]] = {}
    demonyms = {None, ""}
    # Parts of a country carry its letters but not its number.
    whole = [country for country in all_countries() if "numeric" in (country.iso() or {})]
    # Most populous first: "Chinese" means China, though Hong Kong lists it too.
    for country in sorted(whole, key=lambda country: -(country.population() or 0)):
        codes = [str(country.iso(2)), str(country.iso(3))]
        names = [country.name(), *(country.alt_spellings() or [])]
        names = [name for name in names if name and name not in codes]
        names += _INFORMAL.get(codes[0], [])
        if (demonym := country.demonym()) not in demonyms:
            demonyms.add(demonym)
            names.append(str(demonym))
        for name in [*codes, *names]:
            countries.setdefault(name.casefold(), names)
    return countries
