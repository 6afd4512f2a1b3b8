"""Reading a pack's YAML files, with errors that name the file, the place and the remedy."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import sqlglot
import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import process
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlchord.core.errors import PackError

# Packs are written in one dialect, and transpiled to the warehouse's.
PACK_DIALECT = "postgres"


class PackModel(BaseModel):
    # A misspelt field would otherwise be a rule that silently never holds.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


Model = TypeVar("Model", bound=PackModel)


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


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PackError(file, "", "this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise PackError(file, "", f"{error.strerror}. Check the pack's folder.") from None


def read_yaml(file: Path, model: type[Model]) -> Model:
    """Read `file` as `model`. A missing or empty file gives the model's defaults."""
    try:
        content = yaml.load(read_text(file), _StrictLoader) if file.exists() else None
        return model.model_validate(content or {})
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise PackError(file, place, f"{error.problem}. Mend the YAML there.") from None
    except yaml.YAMLError as error:
        raise PackError(file, "", f"{error}. Mend the YAML there.") from None
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
        missing = [str(each["loc"][-1]) for each in error.errors() if each["type"] == "missing"]
        place = ".".join(map(str, first["loc"]))
        raise PackError(file, place, _explain(first, missing)) from None


def _explain(detail: ErrorDetails, missing: list[str]) -> str:
    match detail["type"]:
        case "extra_forbidden":
            near = process.extractOne(str(detail["loc"][-1]), missing, score_cutoff=70)
            remedy = f"Did you mean {near[0]}?" if near else "Check its spelling and indentation."
            return f"there is no such field. {remedy}"
        case "missing":
            return (
                f"this field is required. Add {' and '.join(missing)}, as docs/packs.md describes."
            )
        case "value_error":
            return detail["msg"].removeprefix("Value error, ") + "."
    return f"{detail['msg']}. Change the value."


def did_you_mean(name: str, known: list[str]) -> str:
    """A remedy for a name that is not among `known`."""
    near = process.extractOne(name, known, score_cutoff=70)
    return f"Did you mean {near[0]}?" if near else "Declare it, or remove this."
