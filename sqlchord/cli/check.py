"""`sqlchord check`."""


def check() -> None:
    raise NotImplementedError
