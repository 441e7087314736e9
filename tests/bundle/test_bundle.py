"""The parts of packaging that need no build. `dev.py package` tries the download itself."""

import os
import sys
from pathlib import Path

import click
import pytest

import cobsmith
from bundle import contents
from bundle.licences import UNTRACED, write_licences
from bundle.program import spare_other_programs
from tests.support.player import write


def test_a_new_module_or_table_needs_no_listing(tmp_path):
    lazy = b"import_module('wave'), importlib.import_module('xml.dom'), import_module('absent')"
    files = {"__init__.py": b"", "a/b.py": lazy, "a/c.tsv": b"", "a/__pycache__/b.pyc": b""}
    for name, content in files.items():
        write(tmp_path / "toy" / name, content)
    assert contents.modules(tmp_path / "toy") == ["toy", "toy.a.b", "wave", "xml.dom"]
    assert contents.data_files(tmp_path / "toy") == [(str(tmp_path / "toy/a/c.tsv"), "toy/a")]


def test_test_tools_stay_out_and_the_needs_of_libraries_go_in():
    unwanted = set(contents.unwanted_modules())
    assert {"pytest", "hypothesis", "readline"} <= unwanted
    assert unwanted.isdisjoint({"cobsmith", "PIL", "starlette", "pydantic_core", "markupsafe"})


def test_each_bundled_file_brings_its_licence_or_is_named(tmp_path, capsys):
    stray = tmp_path / "libstray.so"
    stray.touch()
    bundled = [Path(module.__file__) for module in (click, os, cobsmith)]
    write_licences([*bundled, stray], folder := tmp_path / "Licences")
    found = {path.name.split()[0]: path for path in folder.iterdir() if path.is_dir()}
    assert found.keys() == {"click", "python", "cobsmith"}
    assert "Pallets" in next(found["click"].iterdir()).read_text("utf-8")
    assert (folder / UNTRACED).read_text("utf-8") == "libstray.so\n"
    assert "libstray.so" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems find libraries in other ways")
@pytest.mark.parametrize("original", [None, "/opt/lib"])
def test_a_started_program_gets_the_users_own_paths(monkeypatch, original):
    environment = {"LD_LIBRARY_PATH": "/app/lib", "PATH": "/app/lib/dlls:/app/library:/bin"}
    if original:
        environment["LD_LIBRARY_PATH_ORIG"] = original
    monkeypatch.setattr(os, "environ", environment)
    spare_other_programs("/app/lib")
    assert environment.get("LD_LIBRARY_PATH") == original
    assert environment["PATH"] == "/app/library:/bin"
