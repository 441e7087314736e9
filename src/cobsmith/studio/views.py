"""Data for the studio's add-on page: assets, previews, highlighted scripts and findings."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset
from cobsmith.addon.load.sniff import TEXT_SUFFIXES
from cobsmith.addon.preview import preview_frames
from cobsmith.addon.script import Script
from cobsmith.codepage import decode_saved, readable
from cobsmith.editor.code import CodeLine, code_lines, places_in
from cobsmith.editor.session import stem_of
from cobsmith.errors import CobsmithError, located
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Entry, disk_entry
from cobsmith.files.zips import members_of
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.formats.sprites.records import Frame
from cobsmith.game.installation import Installation
from cobsmith.images.backgrounds import pictures_of
from cobsmith.library.records import Listing
from cobsmith.limits import Limits
from cobsmith.operations.library.query import reopen
from cobsmith.profiles.games import Game
from cobsmith.project.unpacking import write_project
from cobsmith.rules.checks.damage import damage_findings
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import check_addon


class Medium(StrEnum):
    SPRITE = "sprite"
    SOUND = "sound"
    TEXT = "text"
    OTHER = "other"


def open_listed(
    listing: Listing, within: Sequence[Path], index: Path | None, limits: Limits
) -> AddOn:
    """A C1 COB packs no files, so it gets the neighbouring files that its scripts name."""
    addon = reopen(listing.id, within=within, index=index, limits=limits)
    if addon.takes_rcb:
        wanted = _files_named(addon)
        for entry in _neighbours(listing, wanted, limits):
            addon.add_asset(entry.name, entry.read())
    return addon


def _files_named(addon: AddOn) -> set[str]:
    try:
        uses = [use for agent in addon.agents for s in agent.scripts for use in s.facts.files]
    except CobsmithError:
        return set()  # The findings will say what is wrong with the script.
    return {name.lower() for use in uses for name in use.candidates}


def _neighbours(listing: Listing, names: set[str], limits: Limits) -> Iterator[Entry]:
    file = Path(listing.download)
    if listing.is_zipped:
        members = members_of(disk_entry(file, limits), limits)
        found = [m for m in members if isinstance(m, Entry) and m.name.lower() in names]
        # Of files that share a name, the file in the COB's own folder comes last and so counts.
        yield from sorted(found, key=lambda m: m.folder + listing.file_name == listing.path)
    else:
        for path in sorted(file.parent.iterdir()):
            if path.name.lower() in names and path.is_file() and not path.is_symlink():
                yield disk_entry(path, limits)


def usual_agent(addon: AddOn, games: Sequence[Installation]) -> int:
    """The number of the first agent for the player's game, or else for the latest game."""
    for game in (*(installation.game for installation in games), *reversed(Game)):
        for number, agent in enumerate(addon.agents):
            if game in agent.games:
                return number
    return 0


def findings_of(addon: AddOn) -> list[Finding]:
    """Damage that stops the check is a finding too."""
    try:
        return check_addon(addon)
    except CobsmithError as error:
        return damage_findings(error)


def script_lines(agent: Agent, script: Script, findings: Sequence[Finding]) -> list[CodeLine]:
    text = readable(script.source).rstrip("\r\n")
    return code_lines(agent, text, list(places_in(script, findings)))


def medium_of(asset: Asset) -> Medium:
    suffix = suffix_of(asset.name)
    if SpriteKind.from_name(asset.name):
        return Medium.SPRITE
    if suffix == ".wav":
        return Medium.SOUND
    return Medium.TEXT if suffix in TEXT_SUFFIXES else Medium.OTHER


def frames_of(asset: Asset) -> Sequence[Frame]:
    """A background is one whole picture."""
    with located(asset.addon.path, asset.name):
        return pictures_of(read_sprite(asset.read(), asset.name, asset.addon.limits))


def text_of(asset: Asset) -> str:
    with located(asset.addon.path, asset.name):
        return decode_saved(asset.read())


def portrait_of(agent: Agent) -> list[Frame]:
    """The preview's frames. A damaged sprite has no frames here, and is among the findings."""
    try:
        return [frame for frame in preview_frames(agent) if frame.width and frame.height]
    except CobsmithError:
        return []


def project_zip(addon: AddOn) -> bytes:
    """A zip of the project folder that `unpack` would make."""
    buffer = BytesIO()
    with TemporaryDirectory() as scratch, ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        folder = Path(scratch, stem_of(addon))
        folder.mkdir()
        write_project(addon, folder)
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(scratch))
    return buffer.getvalue()
