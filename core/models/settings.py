"""Reading the model settings."""

import os
from functools import lru_cache

from pydantic import ValidationError
from pydantic_settings import SettingsError as UnreadableSettingError

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.errors import SettingsError


def model_settings() -> ModelSettings:
    """The settings as the environment now has them."""
    ours = (name for name in os.environ if name.startswith(("SQLCHORD_", "OPENAI_")))
    return _read(tuple((name, os.environ.get(name)) for name in ours))


@lru_cache(maxsize=1)
def _read(_environment: object) -> ModelSettings:
    try:
        return ModelSettings()
    except ValidationError as error:
        first = error.errors()[0]
        field = str(first["loc"][0]).upper()
        name = field if field.startswith("OPENAI_") else f"SQLCHORD_{field}"
        raise SettingsError(f"{name} is not valid: {first['msg']}. Change or unset it.") from None
    except UnreadableSettingError:
        raise SettingsError(
            'SQLCHORD_MODEL_OPTIONS is not valid JSON. Write it like {"temperature": 0}.'
        ) from None
