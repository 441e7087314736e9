"""Advice is plain for a Python caller, and each face adds its own flags or buttons."""

import pickle

import pytest

from cobsmith.cli import remedies as command
from cobsmith.remedies import Means, by, either, joined, offers
from cobsmith.studio import remedies as studio
from tests.support.player import toy, write

SALVAGE = by(Means.SALVAGE, "rescue the rest")
VALUES = {"limit": "blocks", "amount": 9, "pixels": 565, "path": "a.zip", "target": "2 3 4"}


@pytest.mark.parametrize(
    ("remedy", "plain", "in_a_terminal", "in_the_studio"),
    [
        ("mind the {braces}", "mind the {braces}", "mind the {braces}", "mind the {braces}"),
        (SALVAGE, "rescue the rest", "rescue the rest with unpack --salvage", ""),
        (
            either("download it again", SALVAGE),
            "download it again, or rescue the rest",
            "download it again, or rescue the rest with unpack --salvage",
            "download it again",
        ),
        (
            joined("; ", either(SALVAGE, "wait"), by(Means.INSTALL, "use {it}", path="{a}.zip")),
            "rescue the rest, or wait; use {it}",
            'rescue the rest with unpack --salvage, or wait; use {it} with: cobsmith install "{a}.zip"',  # noqa: E501
            "wait; use {it}",
        ),
    ],
)
def test_each_face_words_a_remedy_from_a_worker(remedy, plain, in_a_terminal, in_the_studio):
    remedy = pickle.loads(pickle.dumps(remedy))
    assert remedy == plain
    assert command.advice(remedy) == in_a_terminal
    assert studio.advice(remedy) == in_the_studio


@pytest.mark.parametrize("face", [command, studio])
def test_each_face_words_every_code(face):
    assert set(face.WORDINGS) == set(Means)
    for means in Means:
        assert "{" not in (face.advice(by(means, "do it", **VALUES)) or "")


def test_code_reads_the_means_and_not_the_words():
    assert offers(either("wait", SALVAGE), Means.SALVAGE)
    assert not offers(either("wait", SALVAGE), Means.UNDO)
    assert not offers("unpack --salvage", Means.SALVAGE)
    assert not offers(None, Means.SALVAGE)


def test_a_block_that_is_lost_to_a_limit_names_the_flag(run, tmp_path):
    file = write(tmp_path / "ball.agents", toy(files={"big.wav": bytes(5000)}))
    flags = ("--salvage", "--limit", "block-bytes=1000", "-o", tmp_path / "out")
    assert "with --limit block-bytes=5000" in run("unpack", file, *flags).stderr
