"""Saying that the model route went without some of its parts."""

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.answers import Reading
from sqlchord.core.artifacts import Generation

_UNPROVED = Reading(
    kind="unproved", meaning="The proof was switched off, so nothing in the query was proved."
)


def marked(generation: Generation, settings: ModelSettings) -> Generation:
    """Execution goes by this mark and not by its own settings, so the readings cannot be wrong."""
    if not (parts := settings.left_out):
        return generation
    meaning = f"without {', '.join(parts).replace('_', ' ')}"
    if settings.baseline:
        meaning = (
            f"the {settings.baseline.replace('_', '-')} baseline (SQLCHORD_BASELINE), {meaning}"
        )
    else:
        meaning = f"the model route {meaning} (SQLCHORD_WITHOUT)"
    readings = [Reading(kind="ablation", meaning=meaning)]
    if "proof" in parts and generation.sql:
        readings.append(_UNPROVED)
    return generation.model_copy(
        update={"left_out": parts, "readings": [*readings, *generation.readings]}
    )
