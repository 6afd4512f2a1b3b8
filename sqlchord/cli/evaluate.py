"""`sqlchord evaluate`."""


def evaluate() -> None:
    raise NotImplementedError
