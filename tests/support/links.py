"""Symbolic links, which Windows lets only some accounts make."""

from contextlib import suppress

import pytest


def link_or_skip(path, target):
    with suppress(OSError):
        path.symlink_to(target, target_is_directory=target.is_dir())
    if not path.is_symlink():
        pytest.skip("this account may not make symbolic links")
