"""Projects that were stored with format version 1. Never change or regenerate these samples."""

from pathlib import Path

import pytest

from cobsmith.project.compiling import compile_project

SAMPLES = Path(__file__).parent / "samples" / "version-1"


@pytest.mark.parametrize("name", ["top.agents", "plum.cob", "fish.cob"])
def test_a_stored_project_still_builds_its_addon(name):
    compiled = compile_project(SAMPLES / Path(name).stem)
    assert (compiled.file_name, compiled.warnings) == (name, [])
    assert compiled.addon.to_bytes() == (SAMPLES / name).read_bytes()


def test_a_stored_project_still_builds_its_rcb():
    companions = compile_project(SAMPLES / "plum").addon.companions("plum.cob")
    assert companions == {"plum.rcb": (SAMPLES / "plum.rcb").read_bytes()}
