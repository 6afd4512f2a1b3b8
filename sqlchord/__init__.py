"""Plain-language questions in, proven SQL and rows out."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlchord.client import Client
    from sqlchord.core.answers import Answer, Request, Status
    from sqlchord.core.errors import SqlchordError

__all__ = ["Answer", "Client", "Request", "SqlchordError", "Status"]

# Loaded on first use, so that importing the package costs its host nothing.
_MODULES = {
    "Answer": "sqlchord.core.answers",
    "Client": "sqlchord.client",
    "Request": "sqlchord.core.answers",
    "SqlchordError": "sqlchord.core.errors",
    "Status": "sqlchord.core.answers",
}

# Hidden from type checkers, which would otherwise accept any name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'sqlchord' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
