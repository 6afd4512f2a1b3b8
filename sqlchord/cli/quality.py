"""`sqlchord quality`."""


def quality() -> None:
    raise NotImplementedError
