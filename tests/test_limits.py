"""The value that a refusal suggests is enough, however much of the input was still unread."""

import re

import pytest

from cobsmith.errors import LimitError
from cobsmith.limits import Limits
from tests.support.edits import agent_with, sprite
from tests.support.player import write, zipped

FILES = {f"{n}.wav": bytes(100 * n) for n in range(1, 20)} | {"a.c16": sprite(*[bytes(40)] * 9)}
NESTED = "doif 1 eq 1\n" * 9 + "endi\n" * 9


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        *(("info", f"{name}=10") for name in ("file-bytes", "blocks", "inflated-bytes")),
        *(("info", f"{name}=10") for name in ("tag-bytes", "tags")),
        ("info", "block-bytes=10"),
        ("unpack", "sprite-pixels=10"),
        ("renumber", "text-bytes=10"),
        ("renumber", "caos-depth=2"),
        *(("check", limit) for limit in ("zip-depth=1", "zip-members=1", "zip-bytes=10")),
    ],
)
def test_the_suggested_value_will_do(run, tmp_path, command, limit):
    agent = agent_with("ds", ["scrx 2 21 9 1\n", NESTED], files=FILES)
    content = agent.addon.to_bytes()
    for _ in range(3 if command == "check" else 0):
        content = zipped({"readme.txt": b"hello", "inner.zip": content})
    file = write(tmp_path / "toy.agents", content)
    more = {"unpack": ["-o", tmp_path / "out"], "renumber": ["2,21,9", "2,21,9000"]}.get(
        command, []
    )

    def suggestions(limit):
        result = run(command, file, *more, "--limit", limit, status=None)
        return re.findall(r"--limit ([a-z-]+=\d+)", result.stdout + result.stderr)

    [suggested, *_] = suggestions(limit)
    assert suggestions(suggested) == []


def test_beyond_the_default_the_suggestion_leaves_room():
    with pytest.raises(LimitError) as caught:
        Limits().check("blocks", 65_537, "the number of blocks so far")
    assert caught.value.diagnostics[0].remedy.clauses[0].values["amount"] > 1_000_000
