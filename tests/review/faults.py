"""Real faults of the disk, for as long as a `with` lasts."""

import os
from contextlib import contextmanager

import pytest

_NOBODY = 65534


@contextmanager
def disk_full(room=0):
    """No file of this process may be written beyond `room` bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder):
    """Permissions do not bind root, so root acts as another user meanwhile."""
    if not hasattr(os, "geteuid"):
        pytest.skip("it needs POSIX permissions")
    is_root = os.geteuid() == 0
    folder.chmod(0o555)
    if is_root:
        os.seteuid(_NOBODY)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)
        folder.chmod(0o755)
