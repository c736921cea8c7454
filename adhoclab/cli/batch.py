"""`adhoclab batch`"""


def batch() -> None:
    raise NotImplementedError


def reproduce() -> None:
    raise NotImplementedError
