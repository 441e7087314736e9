"""Advice is plain for a Python caller, and each face adds its own flags or buttons."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import cobsmith
from cobsmith.cli import remedies as command
from cobsmith.lsp import remedies as server
from cobsmith.operations.check.selection import every_rule
from cobsmith.remedies import Means, by, either, joined, offers
from cobsmith.studio import remedies as studio
from tests.support.commands import contexts
from tests.support.player import toy, write

SALVAGE = by(Means.SALVAGE, "rescue the rest")
VALUES = {
    "limit": "blocks",
    "amount": 9,
    "pixels": 565,
    "path": "a.zip",
    "target": "2 3 4",
    "slot": "x",
}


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


@pytest.mark.parametrize("face", [command, studio, server])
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


def texts_in(file):
    """Each string of a module, less the docstrings."""
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return [value for value in constants if isinstance(value, str)]


def test_nothing_below_the_faces_names_a_flag_a_command_or_a_page():
    commands = "|".join({context.command_path.split()[1] for context in contexts()})
    for_a_face = re.compile(
        rf"(?<![\w-])(--[a-z]{{2}}|-[oy]\b)|(cobsmith |`)({commands})\b|`({commands})`"
        r"|My game|Look again|(this|the) page\b"
    )
    source = Path(cobsmith.__file__).parent
    named = {
        (file.relative_to(source).parts[0], " ".join(text.split()))
        for file in source.rglob("*.py")
        for text in texts_in(file)
        if for_a_face.search(text)
    }
    # A rule's explanation is a page of the command's manual, and the studio never shows it.
    manual = {" ".join(rule.explanation.split()) for rule in every_rule().values()}
    faces = ("cli", "launcher", "lsp", "studio")
    below = {text for layer, text in named if layer not in faces} - manual
    # This is no message, but the first line of a manifest.
    assert below == {"# A cobsmith project. To make the add-on again, run here: cobsmith build ."}
