"""A repository's settings, and the shared files that they lead to."""

from pathlib import Path

import pytest

from cobsmith.errors import SourceError
from cobsmith.inputs import compile_source
from cobsmith.operations.build.build import build
from cobsmith.project.repository import SETTINGS, Repository, repository_of
from tests.support.sources import BLUE, SAVED_AS, png, put

SAMPLE = Path(__file__).with_name("samples") / "repository-1"
SEARCH = 'search = ["shared"]\n'
CODE = 'new: simp 2 21 900 "kite" 1 0 500\nsndc "boom"\n'
CLASSIC = "iscr\ninst\nnew: simp kite 1 0 500 0\nsndc boom\nendm\n"
SHARED = {SETTINGS: SEARCH, "shared/Images/kite.png": png(), "shared/boom.wav": b"RIFF"}


def test_the_first_version_still_opens():
    assert repository_of(SAMPLE / "not" / "yet" / "saved.cos") == Repository(
        SAMPLE,
        (SAMPLE / "shared",),
        ("attic", "*.draft.cos"),
        frozenset({"file-unused"}),
        SAMPLE / "dist",
        strict_build=True,
        strict_check=True,
        baseline=SAMPLE / "ci/baseline.json",
    )


def test_the_nearest_settings_count_and_relative_paths_stay_relative(tmp_path, monkeypatch):
    assert repository_of(tmp_path) == Repository()
    put(tmp_path, {SETTINGS: "", f"a/{SETTINGS}": "", "a/b/x.cos": ""})
    monkeypatch.chdir(tmp_path / "a/b")
    assert repository_of(Path("x.cos")).root == Path("..")
    assert repository_of(Path("../../other.cos")).root == Path("../..")


@pytest.mark.parametrize("encoding", SAVED_AS)
def test_settings_may_be_typed_as_on_windows(tmp_path, encoding):
    text = "search = 'SHARED\\Café'\r\n".encode(encoding)
    put(tmp_path, {SETTINGS: text, "shared/café/x": ""})
    assert repository_of(tmp_path).search == (tmp_path / "shared/café",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\nnovel = 1", "format version 2, from a newer cobsmith"),
        ('serach = "a"', "serach is not a key that belongs here"),
        ('search = ["gone"]', 'there is no folder "gone"'),
        ('search = ["C:/art"]', "would not be there on another computer"),
        ('search = ["art\\new"]', "a backslash starts an escape"),
        ('build.output = "../up"', "output leads out of the repository"),
        ('check.baseline = "../up.json"', "baseline leads out of the repository"),
        ('check.strict = "yes"', "strict has the wrong kind of value"),
    ],
)
def test_a_mistake_is_reported_at_its_line(tmp_path, text, message):
    file = put(tmp_path, {SETTINGS: f"# Ours.\n{text}\n"})
    with pytest.raises(SourceError) as caught:
        repository_of(tmp_path)
    [mistake] = caught.value.diagnostics
    assert message in mistake.message
    assert (mistake.at.file, mistake.at.line) == (str(file), 2)


@pytest.mark.parametrize(
    ("name", "text", "sprite"),
    [
        ("k.cos", f'*# DS-Name "K"\n*# Attach kite.c16 boom.wav\n{CODE}', "kite.c16"),
        ("k.cos", f'*# C1-Name "K"\n{CLASSIC}', "kite.spr"),
        ("k.cos", f'*# C2-Name "K"\n*# Attach kite.s16 boom.wav\n{CLASSIC}', "kite.s16"),
        (
            "k.txt",
            '"en-GB" inline FILE "kite.c16" "kite.c16" inline FILE "boom.wav" "boom.wav"',
            "kite.c16",
        ),
    ],
)
def test_every_source_language_finds_shared_files(tmp_path, name, text, sprite):
    compiled = compile_source(put(tmp_path, {f"toys/k/{name}": text, **SHARED}))
    assert [asset.name for asset in compiled.addon.assets] == [sprite, "boom.wav"]
    assert compiled.warnings == []


def test_a_project_packs_the_shared_files_that_it_uses(tmp_path):
    manifest = '[[agent]]\nname = "K"\nscripts = "k.cos"\ndependencies = "derive"\n'
    files = {"k/cobsmith.toml": manifest, "shared/k.cos": CODE, "shared/unused.wav": ""}
    files |= {"shared/sprites/kite.c16/0.png": png(), "shared/boom.wav": b"RIFF"}
    compiled = compile_source(put(tmp_path, files), search=[tmp_path / "shared"])
    assert [each.name for each in compiled.addon.agents[0].dependencies] == ["kite.c16", "boom.wav"]
    assert [asset.name for asset in compiled.addon.assets] == ["kite.c16", "boom.wav"]
    assert compiled.warnings == []


def test_own_pictures_count_before_a_shared_sprite(tmp_path):
    files = {"k/k.cos": '*# DS-Name "K"\n*# Attach kite.c16\n', "k/kite.png": png(BLUE)}
    compiled = compile_source(put(tmp_path, {**files, **SHARED, "shared/kite.c16": b"shared"}))
    assert compiled.inputs[1:] == [tmp_path / "k/kite.png"]


@pytest.mark.parametrize("directive", ["", "*# Attach boom.wav\n"])
def test_the_copy_beside_a_cob_does_not_hide_the_shared_file(tmp_path, directive):
    source = put(tmp_path, {"k/k.cos": f'*# C1-Name "K"\n{directive}{CLASSIC}', **SHARED})
    build(source)
    put(tmp_path, {"shared/boom.wav": b"RIFF, louder"})
    build(source)
    assert (tmp_path / "k/boom.wav").read_bytes() == b"RIFF, louder"


def test_settings_cannot_vouch_for_files_outside_the_repository(tmp_path):
    files = {"r/k.cos": '*# DS-Name "K"\n*# Inline diary.txt\n', "diary.txt": "Private."}
    compiled = compile_source(put(tmp_path, {**files, f"r/{SETTINGS}": 'search = ".."'}))
    assert ["is being packed" in warning.message for warning in compiled.warnings] == [True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("k.cos", '*# DS-Name "K"\n*# Attach kitevendor.c16\n'),
        ("cobsmith.toml", 'files = ["kitevendor.c16"]\n[[agent]]\nname = "K"\n'),
    ],
)
def test_the_advice_for_a_missing_file_leads_to_shared_files(run, tmp_path, name, text):
    source = put(tmp_path, {f"toys/k/{name}": text, "toys/k/Kite Vendor (C3).cos": ""})
    assert "shared files with --search" in run("build", source, status=2).stderr
    shared = put(tmp_path, {"toys/KiteVendor.c16": ""})
    assert f"{shared}; name its folder with --search" in run("build", source, status=2).stderr
