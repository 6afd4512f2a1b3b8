"""Errors that a user can act on. Each message names the cause and the remedy."""


class SqlchordError(Exception):
    """The root of every expected failure; shown without a traceback."""


class SettingsError(SqlchordError):
    """A setting, flag or missing extra is at fault."""


class InputError(SqlchordError):
    """A question, or a file of them, cannot be accepted."""


class NotFoundError(InputError):
    """No question or batch has that id."""


class ConflictError(InputError):
    """An id was given before, with another request."""


class PendingError(SqlchordError):
    """A question has no answer yet. It goes on, and can be waited for again."""


class PackError(SqlchordError):
    """A pack's file is at fault."""

    def __init__(self, file: object, place: str, problem: str) -> None:
        super().__init__(f"{file}, {place}: {problem}" if place else f"{file}: {problem}")


class RefusalError(SqlchordError):
    """The guard or a role forbids a query."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(f"Refused by the rule {rule}: {reason}")
        self.rule = rule


class QueryError(SqlchordError):
    """The warehouse rejected a query, or stopped it at a limit. Other SQL may work."""


class UnavailableError(SqlchordError):
    """An outside service cannot be reached. The same request may work later."""


class BusyError(UnavailableError):
    """The same request should be made again after `seconds`, and no sooner."""

    def __init__(self, message: str, seconds: float, own_limit: bool = False) -> None:
        super().__init__(message)
        self.seconds = seconds
        # Whether the wait is for a limit in our own settings, and so is sure to end.
        self.own_limit = own_limit


class ModelError(SqlchordError):
    """The model's endpoint or its reply is unusable, and asking again will not help."""


def missing_extra(extra: str) -> SettingsError:
    return SettingsError(
        f"This needs the {extra} extra. In sqlchord's checkout, run: pip install '.[{extra}]'"
    )
