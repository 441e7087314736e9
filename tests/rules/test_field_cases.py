"""Faults that were met in real add-ons, each with what nearly is that fault."""

# ruff: noqa: C408, E501

import json
import zlib

import pytest
from click.testing import CliRunner

import cobsmith
from cobsmith.caos.classifier import Classifier
from cobsmith.cli.main import cli
from cobsmith.concurrency.processes import map_in_order
from cobsmith.diagnostics import listing, listing_in_full
from cobsmith.errors import CobsmithError
from cobsmith.formats.pray import HEADER
from cobsmith.operations.library.compare import free
from cobsmith.operations.new import new_object
from cobsmith.operations.renumber import renumber
from cobsmith.profiles.games import Game
from tests.support.rules import cos, findings, other, sprite, toy, verdicts

WRAPS, WRAPPED = "2 21 70000", "2 21 4464"


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False).output


def helps(tag, strings='"Toy" "A toy."'):
    return dict(files={"toy.catalogue": f'TAG "{tag}"\n{strings}\n'.encode()})


def picture(**tags):
    tags = {"File": "toyy.c16", "Gallery": "toyy", "String": "0 1 255"} | tags
    return dict(tags={f"Agent Animation {name}": value for name, value in tags.items()})


CASES = {
    "help": (helps("Agent Help 2 21 200"), None),
    "help for the genus": (helps("Agent Help 2 21 0"), None),
    "help for a stock object": (helps("Agent Help 2 11 8"), None),
    "help for the next species": (helps("Agent Help 2 21 201"), "warning agent-help"),
    "help for the next genus": (helps("Agent Help 2 22 200"), "warning agent-help"),
    "help for a stranger": (helps("Agent Help 3 8 4000"), "note agent-help"),
    "help for what may be computed": (helps("Agent Help 3 8 4000") | dict(body='new: simp 3 8 _p1_ "blnk" 1 0 1'), None),
    "help for a favourite place": (helps("Agent Help 1 4 5000") | dict(classifier="1 3 5000"), None),
    "help in lower case": (helps("Agent help 2 21 200"), "warning agent-help"),
    "help with swapped letters": (helps("Agent Hlep 2 21 200"), "warning agent-help"),
    "help with commas": (helps("Agent Help 2, 21, 200"), "warning agent-help"),
    "help with a space at the end": (helps("Agent Help 2 21 200 "), "warning agent-help"),
    "help with two numbers": (helps("Agent Help 21 200"), "warning agent-help"),
    "another tag with a classifier": (helps("Agent Name 2 21 200"), None),
    "a page of help": (helps("Agent Help 2"), None),
    "help with one string": (helps("Agent Help 2 21 200", '"Toy"'), "warning agent-help"),
    "picture": (picture(), None),
    "animation in brackets": (picture(String="[0 1 255]"), "warning preview-tags"),
    "animation with commas": (picture(String="0,1"), "warning preview-tags"),
    "gallery with its extension": (picture(Gallery="toyy.c16"), "warning preview-tags"),
    "gallery in capitals": (picture(Gallery="Toyy"), None),
    "gallery of another name": (picture(Gallery="toys"), "warning preview-tags"),
    "gallery of the game": (picture(Gallery="blnk"), None),
    "narrow frame in C3": (dict(game="c3", files={"toyy.c16": sprite(size=(2, 9))}), "warning frame-too-small"),
    "low frame in C3": (dict(game="c3", files={"toyy.c16": sprite(size=(9, 2))}), "warning frame-too-small"),
    "frame of 3 by 3 in C3": (dict(game="c3", files={"toyy.c16": sprite(size=(3, 3))}), None),
    "small frame in DS": (dict(files={"toyy.c16": sprite(size=(1, 1))}), None),
    "species that wraps": (dict(classifier=WRAPS), "warning classifier-range"),
    "largest species": (dict(classifier="2 21 65535"), None),
    "genus that wraps": (dict(classifier="2 256 200"), "warning classifier-range"),
    "family that wraps": (dict(classifier="258 21 200"), "warning classifier-range"),
    "largest genus": (dict(classifier="2 255 200"), None),
    "event that wraps": (dict(event=65537), "warning classifier-range"),
    "largest event": (dict(event=65535), None),
}  # fmt: skip


@pytest.mark.parametrize(("changes", "expected"), CASES.values(), ids=CASES)
def test_one_agent(changes, expected):
    found = verdicts(toy(**changes))
    found = [v for v in found if not v.endswith(("suspicious-code", "script-never-runs"))]
    assert found == ([expected] if expected else [])


def test_a_number_clashes_with_the_number_that_it_wraps_to():
    def clashes(classifier):
        found = findings(toy(classifier=WRAPS), other(classifier=classifier, body="pose 0"))
        return {f.rule for f in found if f.rule.endswith("clash") and WRAPPED in f.message}

    assert clashes(WRAPPED) == {"classifier-clash", "script-clash"}
    assert clashes("2 21 4465") == set()


def test_the_library_goes_by_the_wrapped_number_and_offers_no_stock_species(tmp_path):
    index = tmp_path / "index.sqlite3"
    toy(classifier=WRAPS).save(tmp_path / "toy.agents")
    run("library", "add", tmp_path / "toy.agents", "--index", index)
    for classifier in (WRAPS, WRAPPED):
        assert "toy.agents" in run("library", "search", classifier, "--index", index)
    assert free(Game.DS, (2, 21), index=index).gaps == [(1000, 4463), (4465, 65535)]
    assert free(Game.DS, (2, 11), first=1, index=index).gaps == [(3, 6), (10, 65535)]
    assert free(Game.C3, index=index).gaps[0].first == 1002
    with pytest.raises(CobsmithError, match="over 255"):
        free(Game.DS, (2, 277), index=index)


def test_new_warns_of_a_number_that_wraps(tmp_path):
    [warning] = new_object(tmp_path / "a", Game.DS, species=70000).warnings
    assert warning.message == f"the game takes {WRAPS} for {WRAPPED} [classifier-range]"
    assert new_object(tmp_path / "b", Game.DS, species=65535).warnings == []
    with pytest.raises(CobsmithError, match="wraps to 2 21 0"):
        new_object(tmp_path / "c", Game.DS, species=65536)


def test_renumber_warns_of_a_number_that_wraps_or_is_stock(tmp_path):
    path = tmp_path / "a.cos"
    path.write_text(cos() + cos("2 21 4465"))

    def said(species):
        moved = renumber(path, Classifier(2, 21, 200), Classifier(2, 21, species), dry_run=True)
        return [w.message for w in moved.warnings if w.severity == "warning"]

    assert said(70000) == [f"the game takes {WRAPS} for {WRAPPED} [classifier-range]"]
    assert said(20) == ["2 21 20 is the Robot Toy of Docking Station"]
    assert said(4464) == []
    with pytest.raises(CobsmithError, match="already uses 2 21 4465"):
        said(70001)


@pytest.mark.parametrize("block_id", [b"PHOT", b"GENE", b"XYZW"])
@pytest.mark.parametrize("is_corrupt", [True, False])
def test_a_corrupt_block_of_any_type_is_damage(tmp_path, block_id, is_corrupt):
    path = tmp_path / "toy.agents"
    toy().save(path)
    data = zlib.compress(b"content")
    data = data[:-1] + bytes([data[-1] ^ is_corrupt])
    header = HEADER.pack(block_id, b"block", len(data), len(b"content"), 1)
    path.write_bytes(path.read_bytes() + header + data)
    found = cobsmith.check(path, select=["damaged-file"]).findings
    assert [(f.severity, f.locations[0].block) for f in found] == [("error", "block")] * is_corrupt


def test_json_and_select_give_all_the_names(tmp_path):
    names = [f"spare{number:02}.wav" for number in range(14)]
    addon = toy()
    for name in names:
        addon.add_asset(name, b"RIFF")
    addon.save(path := tmp_path / "toy.agents")
    everything = f"nothing installs {', '.join(names[:-1])} and {names[-1]}"
    assert everything in [
        f["message"] for f in json.loads(run("check", path, "--json"))["findings"]
    ]
    assert everything in run("check", path, "--select", "file-unused")
    assert "and 11 more" in run("check", path)


def test_a_worker_lists_as_its_parent_does():
    with listing_in_full(True):
        assert list(map_in_order(listing, ["abcde"], workers=1)) == ["a, b, c, d and e"]
    assert list(map_in_order(listing, ["abcde"], workers=1)) == ["a, b, c and 2 more"]


def test_a_project_may_be_laid_out_like_a_game(tmp_path):
    files = {
        "cobsmith.toml": b'[[agent]]\nname="A"\ngame="ds"\nscripts=["a.cos"]\ndependencies="derive"',
        "a.cos": cos(body='snde "ja3h"').encode(),
        "Images/toyy.c16": sprite(),
        "Sounds/ja3h.wav": b"RIFF",
        "Catalogue/a.catalogue": b'TAG "a" "b"',
        "Sketches/b.c16": sprite(),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    [agent] = cobsmith.build(tmp_path).addon.agents
    assert {each.name for each in agent.dependencies} == {"toyy.c16", "ja3h.wav", "a.catalogue"}
