"""The three containers and zips: through the model, the rules, salvage, and a project folder."""

import json
import re
from contextlib import redirect_stdout
from functools import cached_property
from io import StringIO

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import parse_addon
from cobsmith.addon.load.salvage import salvage_addon
from cobsmith.addon.load.scan import Found, scan
from cobsmith.cli.info.data import describe_addon
from cobsmith.cli.info.text import show_addon
from cobsmith.formats.compression import Compression
from cobsmith.formats.pray import (
    HEADER,
    MAGIC,
    OTHERS_TAG_IDS,
    TAG_IDS,
    Block,
    PrayFile,
    write_pray,
)
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.library.index.titles import captions_of, preview_png
from cobsmith.library.summaries import packed, unpacked
from cobsmith.project.compiling import compile_project
from cobsmith.project.unpacking import write_project
from cobsmith.rules.fix.compiled import fix_addon
from cobsmith.rules.runner import check_alone, check_together
from fuzz.harness import LIMITS, folder_of, no_refusal, refusal_allowed

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def container(name: str, data: bytes) -> None:
    """It writes back the same and can be used in every way, and so can what salvage makes of it."""
    with refusal_allowed():
        addon = parse_addon(data, name, LIMITS)
        with no_refusal():
            assert addon.to_bytes() == data
        use(addon)
        return
    with folder_of({name: data}) as folder:
        saved, _ = salvage_addon(folder / name, LIMITS)
        with no_refusal():
            rebuilt = saved.to_bytes()
            if saved.format != "sprite":
                assert parse_addon(rebuilt, name, LIMITS).to_bytes() == rebuilt


def project(data: bytes) -> None:
    """What can be unpacked builds to the same bytes."""
    addon = parse_addon(data, "sample.cob", LIMITS)
    with folder_of({}) as folder:
        write_project(addon, folder)
        with no_refusal():
            assert compile_project(folder, limits=LIMITS).addon.to_bytes() == data


def tags(data: bytes) -> None:
    """Any tags at all, spelt as `spelt_out` does, so that no mutation is lost on a length."""
    blocks = []
    for paragraph in codepage.decode(data).split("\f"):
        heading, *entries = paragraph.split("|")
        lists = TagLists()
        for name, _, value in (entry.partition("=") for entry in entries):
            if re.fullmatch("-?[0-9]{1,10}", value):
                lists.integers.append((name, int(value)))
            else:
                lists.strings.append((name, value))
        blocks.append(Block.create(heading[:4], heading[4:], write_tags(lists), Compression.NONE))
    pray = write_pray(PrayFile(blocks))
    container("sample.agents", pray)
    project(pray)


def valid_pray(data: bytes) -> None:
    """With its sizes made true, and no tags to be wrong, any PRAY file is read."""
    blocks, position = [], len(MAGIC)
    while len(data) - position >= HEADER.size:
        block_id, name, stored_size, size, flags = HEADER.unpack_from(data, position)
        content = data[position + HEADER.size :][: abs(stored_size)]
        position += HEADER.size + len(content)
        if codepage.decode(block_id) not in TAG_IDS - OTHERS_TAG_IDS:
            blocks.append(HEADER.pack(block_id, name, len(content), size, flags & ~1) + content)
    valid = b"".join([MAGIC, *blocks, data[position:]])
    with no_refusal():
        assert parse_addon(valid, "sample.agents", LIMITS).to_bytes() == valid


def spelt_out(addon: AddOn) -> bytes:
    paragraphs = (
        "|".join([item.block_id + item.name, *(f"{n}={v}" for n, v in item.tags.items())])
        for item in addon.items
    )
    return codepage.encode("\f".join(paragraphs))


def zipped(data: bytes) -> None:
    """Scanning reports what it cannot read, and a member is never longer than it says."""
    with folder_of({"sample.zip": data}) as folder:
        with no_refusal():
            results = list(scan([folder], LIMITS))
        for entry in (result.entry for result in results if isinstance(result, Found)):
            with refusal_allowed():
                assert len(entry.read()) <= entry.size


def use(addon: AddOn) -> None:
    """All that `info`, `check --fix` and `library add` ask of an add-on."""
    scripts = [script for agent in addon.agents for script in agent.all_scripts]
    for part in (addon, *addon.items, *addon.assets, *scripts):
        _read_properties(part)
    with refusal_allowed(), redirect_stdout(StringIO()) as shown:
        show_addon(addon)
        assert not _CONTROLS.search(shown.getvalue())
        json.dumps(describe_addon(addon, "utf-8"))
    with refusal_allowed():
        captions_of(addon)
        preview_png(addon)
    with refusal_allowed():
        checked = check_alone(addon)
        check_together([checked])
        assert unpacked(packed(checked.summary).deflated_json) == checked.summary
        if fix_addon(addon, lambda rule: True):
            with no_refusal():
                parse_addon(addon.to_bytes(), addon.path, LIMITS)


def _read_properties(part: object) -> None:
    for name in dir(type(part)):
        if isinstance(getattr(type(part), name, None), property | cached_property):
            with refusal_allowed():
                getattr(part, name)
