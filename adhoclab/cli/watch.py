"""`adhoclab watch`"""


def watch() -> None:
    raise NotImplementedError
