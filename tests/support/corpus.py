"""Real add-ons by other people, which are not part of the project: see docs/contributing.md."""

import os
from pathlib import Path

import pytest

_SETTING = os.environ.get("COBSMITH_CORPUS")
CORPUS = Path(_SETTING or "no-corpus")

needs_corpus = pytest.mark.skipif(not _SETTING, reason="COBSMITH_CORPUS is not set")


def corpus_files(*patterns):
    """The files that match any of the glob patterns, for `pytest.mark.parametrize`."""
    if not _SETTING:
        return [pytest.param(None, marks=needs_corpus, id="corpus")]
    paths = sorted({p for pattern in patterns for p in CORPUS.glob(pattern) if p.is_file()})
    assert paths, f"nothing in {CORPUS} matches {patterns}"
    return [pytest.param(path, id=path.relative_to(CORPUS).as_posix()) for path in paths]
