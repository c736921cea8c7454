"""`adhoclab conform`"""


def conform() -> None:
    raise NotImplementedError
