"""Whether the indexes of names still hold what the warehouse does."""

from sqlchord.core.checking.inspection import Findings, Inspection
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import QueryError
from sqlchord.core.grounding.name_index import NameIndex
from sqlchord.core.warehouse.warehouse import TimeLimitError


def check_names(inspection: Inspection) -> Findings:
    place = inspection.places.in_yaml("references.yaml", "entities")
    try:
        is_stale = any(_is_stale(inspection, r) for r in (None, *inspection.pack.policy.roles))
    except TimeLimitError as error:
        yield inspection.failure(place, "stale-names", error)
        return
    if is_stale:
        problem = "Entities were added, renamed or removed since their names were indexed."
        yield place.warning("stale-names", problem, "Run `sqlchord refresh`.")


def _is_stale(inspection: Inspection, role: str | None) -> bool:
    whole = inspection.dataset
    try:
        return NameIndex(Dataset(whole.pack, whole.warehouse, whole.home, role)).differs()
    except TimeLimitError:
        raise
    except (QueryError, UnknownLabelError):
        # A name query or a row filter that fails has its own finding.
        return False
