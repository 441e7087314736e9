"""An add-on as text for people."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.areas import areas_of
from cobsmith.addon.items import Asset, Item
from cobsmith.cli.output import say, say_lines, shortened, size_text, style
from cobsmith.codepage import readable
from cobsmith.diagnostics import count

Row = tuple[str, str]

_CONTAINERS = {
    "pray": "PRAY file",
    "cob1": "Creatures 1 COB",
    "cob2": "Creatures 2 COB",
    "sprite": "sprite file",
    "files": "loose files",
}
_LABEL_WIDTH = 13
_MOST_SIZES = 8
_LONGEST_LINE = 2000
_LONGEST_VALUE = 100_000


def show_addon(addon: AddOn, encoding: str = "utf-8") -> None:
    container = "Creatures 1 remover (RCB)" if addon.is_remover else _CONTAINERS[addon.format]
    facts = f"  {container}, {size_text(addon.size)}"
    say(style(addon.path or "", bold=True), style(facts, dim=True))
    if addon.format == "sprite":
        _show_rows(_sprite_rows(addon), encoding)
        return
    for item in addon.items:
        _show_item(item, encoding)
    tabled = _show_breeds(addon, encoding) if addon.has_breed else set()
    listed = [asset for asset in addon.assets if asset not in tabled]
    if listed and addon.format != "files":
        _show_files(listed, "other file" if tabled else "file", encoding)


def _show_files(assets: Sequence[Asset], noun: str, encoding: str) -> None:
    say()
    say("  ", style(count(len(assets), noun), "cyan", bold=True))
    names = [readable(asset.name, encoding) for asset in assets]
    width = min(max(map(len, names)), 60)
    say_lines(
        (
            f"    {name:<{width}}  {size_text(asset.size):>9}",
            "" if asset.is_file else style(f"  {asset.block_id}", dim=True),
        )
        for name, asset in zip(names, assets, strict=True)
    )


def _show_item(item: Item, encoding: str) -> None:
    if not isinstance(item, Agent):
        _show_other(item, encoding)
        return
    _show_heading(item.name, item, encoding)
    if item.preview and sys.stdout.isatty():
        from cobsmith.cli.info.picture import show_preview

        show_preview(item)
    for line in _wrapped(readable(item.description, encoding), 4):
        say("    ", line)
    _show_rows(_agent_rows(item), encoding)


def _show_other(item: Item, encoding: str) -> None:
    from cobsmith.cli.info.creatures import heading, row_groups

    _show_heading(heading(item), item, encoding)
    for number, rows in enumerate(row_groups(item)):
        if number:
            say()
        _show_rows(rows, encoding)


def _show_breeds(addon: AddOn, encoding: str) -> set[Asset]:
    """Returns the body files, which are shown as a table rather than listed."""
    from cobsmith.cli.info.breeds import sections

    tabled: set[Asset] = set()
    for title, kind, rows, body in sections(addon):
        say()
        say("  ", style(readable(title, encoding), "cyan", bold=True), style(f"  {kind}", dim=True))
        if body and sys.stdout.isatty():
            from cobsmith.cli.info.picture import show_body

            show_body(body)
        _show_rows(rows, encoding)
        tabled.update(body.files.values() if body else ())
    return tabled


def _show_heading(name: str, item: Item, encoding: str) -> None:
    name = readable(name, encoding).strip() or "(no name)"
    say()
    say("  ", style(name, "cyan", bold=True), style(f"  {item.kind}, {item.block_id}", dim=True))


def _agent_rows(agent: Agent) -> Iterator[Row]:
    if agent.addon.is_remover:
        yield "Scripts", count(len(agent.scripts), "remove script")
        return
    yield "Listed in", agent.listed_in
    yield from agent.particulars.items()
    yield "Author", agent.author
    yield "Web", agent.tags.text("Web URL") or agent.tags.text("Author URL") or ""
    yield "Genome", agent.tags.text("Genetics File") or ""
    scripts = Counter(key.classifier for key in set(agent.events))
    classifiers = (
        f"{c} ({count(scripts[c], 'script')})" if scripts[c] else str(c) for c in agent.classifiers
    )
    # No-break spaces keep a classifier on one line.
    yield "Classifiers", ", ".join(text.replace(" ", "\xa0") for text in classifiers)
    yield "Metarooms", "; ".join(map(str, areas_of(agent)))
    yield from _supply_rows(agent)
    yield "Needs", ", ".join(dependency.name for dependency in agent.dependencies)
    if agent.scripts:
        yield "Remover", "none" if agent.remover is None else "yes"


def _supply_rows(agent: Agent) -> Iterator[Row]:
    if "Quantity" not in agent.tags:
        return
    quantity, expires, reuse_interval, _ = agent.supply
    yield "Quantity", "unlimited" if quantity is None else str(quantity)
    past = " (expired)" if expires and expires < date.today() else ""
    yield "Expires", f"{expires or 'never'}{past}"
    if reuse_interval:
        yield "Reuse after", count(reuse_interval, "second")


def _sprite_rows(addon: AddOn) -> Iterator[Row]:
    from cobsmith.formats.sprites.header import read_header

    header = read_header(addon.source, addon.file_name, addon.limits)
    sizes = Counter(f"{frame.width}\xa0x\xa0{frame.height}" for frame in header.frames)
    yield "Format", f"{header.kind.name}, {header.pixel_format} pixels"
    yield "Frames", str(len(header.frames))
    commonest = ", ".join(size for size, _ in sizes.most_common(_MOST_SIZES))
    yield "Sizes", f"{commonest}, ..." if len(sizes) > _MOST_SIZES else commonest


def _show_rows(rows: Iterable[Row], encoding: str) -> None:
    filled = [(label, value) for label, value in rows if value]
    width = max([_LABEL_WIDTH, *(len(label) + 2 for label, _ in filled if len(label) < 32)])
    for label, value in filled:
        for number, line in enumerate(_wrapped(value, 4 + width, encoding)):
            heading = "" if number else f"{label} "
            say("    ", style(heading.ljust(width), dim=True), line)


def _wrapped(text: str, indent: int, encoding: str = "ascii") -> list[str]:
    """Only a terminal gets long lines broken: a pipe may be searching them."""
    text = readable(text, encoding).strip().replace("\t", " ")
    lines = shortened(text, _LONGEST_VALUE).splitlines()
    if sys.stdout.isatty():
        from shutil import get_terminal_size
        from textwrap import TextWrapper

        width = max(30, min(get_terminal_size().columns, 100) - indent)
        wrap = TextWrapper(width, break_long_words=False).wrap
        lines = [piece for line in lines for piece in wrap(line[:_LONGEST_LINE]) or [""]]
    return [line.replace("\xa0", " ").rstrip() for line in lines]
