"""`adhoclab check`"""


def check() -> None:
    raise NotImplementedError
