"""Reading a pack's YAML files, with faults that name the file, the place and the remedy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import sqlglot
import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails
from rapidfuzz import fuzz, process
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlchord.core.errors import PackError

# Packs are written in one dialect, and transpiled to the warehouse's.
PACK_DIALECT = "postgres"

# In a line's indentation, or after its dash or its key.
_NO_BREAK_SPACE = re.compile(r"^[ -]*([\w.]+:)?[ ]*[\xa0\u202f]", re.MULTILINE)
# By PyYAML's words for it.
_SYNTAX_FAULTS = {
    "character '\\t'": "there is a tab here, which YAML does not allow. Indent with spaces.",
    "character '`'": "there is a backtick here, as of a code fence. Remove it, or quote it.",
    "mapping values are not allowed": (
        "YAML takes a colon here for the end of a key. "
        "Put text that has a colon in quotes, or mend the indentation."
    ),
    "found another document": "a second YAML document begins here. Remove the ---.",
    "expected <block end>": (
        "this does not fit the YAML above it. Mend its indentation, or quote the whole value."
    ),
}


class PackModel(BaseModel):
    # A misspelt field would otherwise be a rule that silently never holds.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_sections(cls, given: object) -> object:
        """A heading with nothing under it, such as `examples:`, is null in YAML."""
        if not isinstance(given, dict) or None not in given.values():
            return given
        empty = {name for name, field in cls.model_fields.items() if field.default in ([], {}, ())}
        return {key: value for key, value in given.items() if value is not None or key not in empty}


class Fault(NamedTuple):
    file: Path
    # "line 3", a dotted path into the YAML, or nothing for the whole file.
    place: str
    # The cause, and then the remedy.
    problem: str

    def error(self) -> PackError:
        return PackError(*self)


class EntryError(ValueError):
    """Raised by a check of a whole file, to say which of its entries is at fault."""

    def __init__(self, problem: str, *place: object) -> None:
        super().__init__(problem)
        self.place = place


def parse_sql(pack_sql: str) -> exp.Expr:
    """A tree of its own for each caller, though each text is parsed once."""
    return _parsed(pack_sql).copy()


@lru_cache(maxsize=4096)
def _parsed(pack_sql: str) -> exp.Expr:
    return sqlglot.parse_one(pack_sql, read=PACK_DIALECT)


def _parsable(sql: str) -> str:
    try:
        parse_sql(sql)
    except SqlglotError as error:
        problem = str(error).splitlines()[0]
        raise ValueError(f"this is not valid SQL ({problem}); write it for PostgreSQL") from None
    return sql


Sql = Annotated[str, AfterValidator(_parsable)]


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PackError(file, "", "this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise PackError(file, "", f"{error.strerror}. Check the pack's folder.") from None


def did_you_mean(name: str, known: list[str]) -> str:
    """A remedy for a name that is not among `known`."""
    near = process.extractOne(name, known, processor=str.lower, score_cutoff=70)
    return f"Did you mean {near[0]}?" if near else "Declare it, or remove this."


Model = TypeVar("Model", bound=PackModel)
# Keys and list positions, from the top of a file.
Place = tuple[str, ...]


@dataclass(frozen=True)
class Salvaged(Generic[Model]):
    """What is sound in a file, and what is not."""

    content: Model
    faults: list[Fault]
    # The places, in the file, of what `content` lacks. The empty one is the whole file.
    left_out: set[Place]

    def place_in_file(self, place: str) -> str:
        """Where `place` of `content` is, since a list may have lost entries."""
        return ".".join(_in_file(tuple(place.split(".")), self.left_out))


def read_yaml(file: Path, model: type[Model]) -> Model:
    """Read `file` as `model`, or raise its first fault."""
    read = salvage_yaml(file, model)
    if read.faults:
        raise read.faults[0].error()
    return read.content


def salvage_yaml(file: Path, model: type[Model]) -> Salvaged[Model]:
    """Read `file` without its faulty entries, so that one run can find the faults of the rest.

    A missing or empty file gives the model's defaults.
    """
    content = _load(file)
    if isinstance(content, Fault):
        return Salvaged(model(), [content], {()})
    faults: list[Fault] = []
    left_out: set[Place] = set()
    while () not in left_out:
        try:
            return Salvaged(model.model_validate(_without(content, left_out)), faults, left_out)
        except ValidationError as error:
            found = [(_in_file(_place_of(each), left_out), each) for each in error.errors()]
        faults += [fault for fault in _faults(file, model, found) if fault not in faults]
        entries = {at if each["type"] == "extra_forbidden" else at[:2] for at, each in found}
        left_out |= {_still_there(entry, left_out) for entry in entries}
    return Salvaged(model(), faults, left_out)


class _StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would keep only the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"'{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _load(file: Path) -> object:
    try:
        text = read_text(file) if file.exists() else ""
        return _pasted(file, text) or yaml.load(text, _StrictLoader) or {}
    except PackError as error:
        return Fault(file, "", str(error).removeprefix(f"{file}: "))
    except yaml.MarkedYAMLError as error:
        return _syntax_fault(file, error)
    except yaml.reader.ReaderError as error:
        line = read_text(file).count("\n", 0, error.position) + 1
        return Fault(file, f"line {line}", "there is a control character here. Remove it.")
    except RecursionError:
        return Fault(file, "", "this YAML nests too deep. Simplify it.")
    # An impossible date, such as 2025-02-30, is a ValueError.
    except (yaml.YAMLError, ValueError) as error:
        return Fault(file, "", f"{error}. Mend the YAML there.")


def _pasted(file: Path, text: str) -> Fault | None:
    """YAML takes these for text, so a nested entry could silently become another key."""
    if not (found := _NO_BREAK_SPACE.search(text)):
        return None
    line = text.count("\n", 0, found.start()) + 1
    problem = "there is a no-break space here, as in text from a web page. Type a plain space."
    return Fault(file, f"line {line}", problem)


def _syntax_fault(file: Path, error: yaml.MarkedYAMLError) -> Fault:
    problem, mark = error.problem or "", error.problem_mark
    said = next((words for sign, words in _SYNTAX_FAULTS.items() if sign in problem), None)
    start = error.context_mark
    if start and mark and start.line != mark.line and "block" not in (error.context or ""):
        problem += f", {error.context} from line {start.line + 1}"
    place = f"line {mark.line + 1}" if mark else ""
    return Fault(file, place, said or f"{problem}. Mend the YAML there.")


def _without(content: object, left_out: set[Place], at: Place = ()) -> object:
    if not any(place[: len(at)] == at for place in left_out):
        return content
    pairs = content.items() if isinstance(content, dict) else None
    if isinstance(content, list):
        pairs = dict(enumerate(content)).items()
    if pairs is None:
        return content
    kept = {
        key: _without(value, left_out, (*at, str(key)))
        for key, value in pairs
        if (*at, str(key)) not in left_out
    }
    return kept if isinstance(content, dict) else list(kept.values())


def _still_there(place: Place, left_out: set[Place]) -> Place:
    """A required field that is left out is missing, and takes its parent with it."""
    return _still_there(place[:-1], left_out) if place in left_out else place


def _in_file(place: Place, left_out: set[Place]) -> Place:
    if len(place) < 2 or place[0] != "examples" or not place[1].isdecimal():
        return place
    position = int(place[1])
    for gone in sorted(int(at[1]) for at in left_out if len(at) == 2 and at[0] == place[0]):
        position += gone <= position
    return (place[0], str(position), *place[2:])


def _place_of(detail: ErrorDetails) -> Place:
    cause = detail.get("ctx", {}).get("error")
    within = cause.place if isinstance(cause, EntryError) else ()
    return tuple(str(part) for part in (*detail["loc"], *within) if part != "[key]")


def _faults(
    file: Path, model: type[PackModel], found: list[tuple[Place, ErrorDetails]]
) -> Iterator[Fault]:
    missing = {at for at, detail in found if detail["type"] == "missing"}
    # A misspelt field is also a missing one, and the misspelling is the cause.
    for at, detail in sorted(found, key=lambda each: each[1]["type"] != "extra_forbidden"):
        beside = sorted(other[-1] for other in missing if other[:-1] == at[:-1])
        if detail["type"] == "extra_forbidden":
            near = process.extractOne(at[-1], beside, score_cutoff=70)
            missing -= {(*at[:-1], near[0])} if near else set()
            remedy = f"Did you mean {near[0]}?" if near else _about_field(at[-1], model)
            yield Fault(file, ".".join(at), f"there is no such field. {remedy}")
        elif detail["type"] != "missing":
            yield Fault(file, ".".join(at), _explain(detail))
        elif at in missing:
            missing -= {(*at[:-1], name) for name in beside}
            remedy = f"Add {' and '.join(beside)}, as docs/packs.md describes."
            yield Fault(file, ".".join(at), f"this field is required. {remedy}")


def _about_field(name: str, model: type[PackModel]) -> str:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    fields = sorted({field for part in parts for field in part.get("properties", ())})
    if name in fields:
        return "Check its indentation: it belongs at another level."
    near = process.extractOne(name.lower(), fields, scorer=fuzz.ratio, score_cutoff=75)
    return f"Did you mean {near[0]}?" if near else "Check its spelling and indentation."


def _explain(detail: ErrorDetails) -> str:
    if detail["type"] == "value_error":
        return detail["msg"].removeprefix("Value error, ") + "."
    if detail["input"] is None:
        return "this has no value. Give it one, or remove it."
    if detail["type"] in ("model_type", "dict_type"):
        return "this must be entries of `name: value`. Check its colons and its indentation."
    if detail["type"] in ("list_type", "tuple_type"):
        return "this must be a list. Write it as [one, another]."
    if detail["type"] == "string_type" and isinstance(detail["input"], bool):
        return "YAML reads words such as no, on and true as yes or no. Put this one in quotes."
    return f"{detail['msg']}. Change the value."
