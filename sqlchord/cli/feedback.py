"""`sqlchord rate`."""


def rate() -> None:
    raise NotImplementedError


def promote() -> None:
    raise NotImplementedError
