"""`adhoclab show`"""


def show() -> None:
    raise NotImplementedError
