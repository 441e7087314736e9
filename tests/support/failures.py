"""Making each change to the disk fail in turn."""

import errno
import io
import os
import shutil
from contextlib import contextmanager
from itertools import count

import pytest


class Killed(BaseException):
    pass


@contextmanager
def failing(step, error, *, lasting):
    """Fail the `step`th change to the disk. If lasting, all later ones fail, as in a kill."""
    calls, failed = count(), []

    def guarded(function, changes_disk=lambda *_, **__: True):
        def call(*arguments, **options):
            if changes_disk(*arguments, **options) and (
                next(calls) == step or (lasting and failed)
            ):
                failed.append(step)
                raise error()
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "unlink", "mkdir", "rmdir"):
            patch.setattr(os, name, guarded(getattr(os, name)))
        patch.setattr(os, "fsync", guarded(lambda _: None))
        patch.setattr(io, "open", guarded(io.open, lambda _, mode="r", *__, **___: "x" in mode))
        yield failed


@contextmanager
def rewound(root):
    copy = shutil.copytree(root, root.with_name("copy"))
    yield
    shutil.rmtree(root)
    copy.rename(root)


FAILURES = {
    "kill": (Killed, True),
    "interrupt": (KeyboardInterrupt, False),
    "full disk": (lambda: OSError(errno.ENOSPC, "No space left on device"), False),
    "read-only": (lambda: OSError(errno.EROFS, "Read-only file system"), True),
}
