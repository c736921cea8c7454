"""Whether a file system has locks. Some clusters' have none, which SQLite reports as "busy"."""

import errno
import sys
from pathlib import Path

_UNSUPPORTED = {errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP}

# Each device is tried once, since closing a file drops every lock that this process holds on it.
_by_device: dict[int, bool] = {}


def has_locks(file: Path) -> bool:
    device = file.stat().st_dev
    if device not in _by_device:
        _by_device[device] = _can_lock(file)
    return _by_device[device]


def _can_lock(file: Path) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            with file.open("rb") as opened:
                fcntl.lockf(opened, fcntl.LOCK_SH | fcntl.LOCK_NB, 1)  # a byte that SQLite leaves
        except OSError as error:
            return error.errno not in _UNSUPPORTED
    return True
