"""Working out the claims of an add-on or a loose file.

A few kilobytes can inflate to gigabytes of syntax tree, so text over the limit is not parsed. Such
a file is still opened, listed and indexed, and lacks only the claims that its text would make.
"""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset, Item
from cobsmith.addon.loose import LooseScript
from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import Facts, MapSize, Metaroom, Subject, Unknown
from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole
from cobsmith.claims.records import (
    BROKEN,
    OVERRIDE,
    RENEWAL,
    Claim,
    ClaimKind,
    Standing,
    Summary,
)
from cobsmith.concurrency.threads import map_on_threads
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import FormatError, LimitError, located
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Entry
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.formats.sprites.header import read_header, starts_like_sprite
from cobsmith.formats.sprites.kinds import SMALLEST_C3_FRAME, SpriteKind
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.games import Game
from cobsmith.profiles.language_suffix import hyphen_group

_SCRIPT, _CATALOGUE = ".cos", ".catalogue"
# The loose files that a game reads, and the generation that each gives away.
LOOSE_SUFFIXES = {
    **dict.fromkeys((_SCRIPT, ".s16", ".wav", ".att", ".gen"), 0),
    ".spr": 1,
    **dict.fromkeys((_CATALOGUE, ".c16", ".s32", ".blk", ".mng", ".gno"), 3),
}


def excess_text(addon: AddOn) -> Diagnostic | None:
    """The diagnostic for too much text. Scripts count together, since their facts are all kept."""
    size = sum(len(script.text) for script in set(addon.all_scripts))
    size += sum(asset.size for asset in addon.assets if suffix_of(asset.name) == _CATALOGUE)
    return _excess(size, "the size of the scripts and catalogues", addon.path, addon.limits)


def excess_loose_text(entry: Entry, limits: Limits) -> Diagnostic | None:
    if suffix_of(entry.name) not in (_SCRIPT, _CATALOGUE):
        return None
    return _excess(entry.size, "the file's size", entry.path, limits)


def _excess(size: int, what: str, path: str | None, limits: Limits) -> Diagnostic | None:
    try:
        limits.check("text_bytes", size, what, Location(path))
    except LimitError as error:
        return error.diagnostics[0]
    return None


def summarise(addon: AddOn, *, comparable: bool = True) -> Summary:
    """This reads every file, so a file's damaged block is an error here.

    Without `comparable` the files are not hashed, which suits an add-on that is checked alone.
    """
    parsed = excess_text(addon) is None
    path, name = addon.path or "", addon.file_name
    claims = [claim for item in addon.items for claim in _item_claims(item, parsed=parsed)]
    files = list({a.name: a for a in addon.assets if a.is_file}.values())
    claims_of = partial(_asset_claims, parsed=parsed, comparable=comparable)
    # Threads gain only where there is hashing, since the reading of headers holds the GIL.
    for found in map_on_threads(claims_of, files, lambda asset: asset.size if comparable else 0):
        claims += found
    content_kinds = {ClaimKind.AGENT, ClaimKind.BLOCK, ClaimKind.FILE}
    if addon.takes_rcb:  # Its files lie beside it, and only its source knows which they are.
        content_kinds.remove(ClaimKind.FILE)
    contents = (f"{c.kind}:{c.name}{c.digest}" for c in claims if c.kind in content_kinds)
    digest = _digest(repr(sorted(contents)))
    if name:
        group = hyphen_group(name) if addon.generation == 3 else name.lower()
        claims.append(Claim(ClaimKind.FILE_STEM, group, detail=name))
    return Summary(path, name, Standing.ADDON, addon.generation, digest, _tidied(claims, path))


def summarise_loose(
    entry: Entry, limits: Limits = DEFAULT_LIMITS, *, game: Game | None = None, stock: bool = False
) -> Summary | None:
    """None for a file that no game reads. `game` settles what the file itself does not tell."""
    suffix, at = suffix_of(entry.name), Location(entry.path)
    if suffix not in LOOSE_SUFFIXES:
        return None
    content, parsed = entry.read(), excess_loose_text(entry, limits) is None
    if suffix == _SCRIPT and parsed:
        with located(entry.path):
            script = LooseScript(codepage.decode_saved(content), game, at, limits)
        summary = summarise_script(script, entry.name)
    else:
        generation = LOOSE_SUFFIXES[suffix] or (game.profile.generation if game else 0)
        file = Claim(ClaimKind.FILE, entry.name.lower(), at, digest=_digest(content))
        found = _file_claims(file, content, generation, limits, parsed=parsed)
        claims = _tidied(found, entry.path)
        digest = claims[0].digest
        summary = Summary(entry.path, entry.name, Standing.LOOSE, generation, digest, claims)
    return summary._replace(standing=Standing.STOCK) if stock else summary


def summarise_script(script: LooseScript, file_name: str) -> Summary:
    path, digest = script.location.file or "", _digest(script.text)
    file = Claim(ClaimKind.FILE, file_name.lower(), digest=digest, size=len(script.text))
    claims = chain([file], _script_claims(script, None))
    generation = script.game.profile.generation
    return Summary(path, file_name, Standing.LOOSE, generation, digest, _tidied(claims, path))


def _item_claims(item: Item, *, parsed: bool) -> Iterator[Claim]:
    tags, at, block_id = repr(sorted(item.tags.items())), item.locate(), item.block_id
    if not isinstance(item, Agent):
        yield Claim(ClaimKind.BLOCK, item.name, at, None, _digest(tags), detail=block_id)
        return
    game = item.game if len(item.games) == 1 else None
    digest = _digest(tags + "".join(script.text for script in item.all_scripts))
    yield Claim(ClaimKind.AGENT, item.name, at, game, digest, detail=block_id)
    for script in item.scripts if parsed else ():
        yield from _script_claims(script, game)


def _script_claims(script: Script, game: Game | None) -> Iterator[Claim]:
    def claim(kind: ClaimKind, name: Classifier | ScriptKey | None, offset: int) -> Claim:
        at = script.locate(offset)._replace(column=None)
        return Claim(kind, str(name.wrapped(script.variant)) if name else "", at, game)

    facts = script.facts
    for event in {event.key: event for event in facts.scripts}.values():
        found = claim(ClaimKind.SCRIPT, event.key, event.offset)
        yield found._replace(digest=event.digest, size=event.size)
    for made in facts.created:
        if made.role is not ScriptRole.REMOVE:
            found = claim(ClaimKind.OBJECT, made.classifier, made.offset)
            yield found._replace(detail=(made.sprite or "").lower())
    first_mentions = {mention.classifier: mention for mention in reversed(facts.mentions)}
    for classifier in facts.used:
        if not classifier.has_wildcard:
            yield claim(ClaimKind.MENTION, classifier, first_mentions[classifier].offset)
    own = {made.classifier for made in facts.created} | {s.key.classifier for s in facts.scripts}
    for target, offset in _removals(facts):
        found = claim(ClaimKind.REMOVAL, target, offset)
        yield found._replace(detail=RENEWAL if target[:3] in own else "")
    for kind, record, detail, file in _map_changes(facts):
        if record.role is not ScriptRole.REMOVE:
            yield claim(kind, None, record.offset)._replace(detail=detail, file=file.lower())


def _map_changes(
    facts: Facts,
) -> Iterator[tuple[ClaimKind, Metaroom | MapSize | Unknown, str, str]]:
    """Each with the `detail` and the `file` of its claim."""
    for room in facts.metarooms:
        rectangle = f"{room.x} {room.y} {room.width} {room.height}"
        yield ClaimKind.METAROOM, room, rectangle, room.background or ""
    for size in facts.map_sizes:
        yield ClaimKind.MAP_SIZE, size, f"{size.width} {size.height}", ""
    for unknown in facts.unknowns:
        if unknown.subject is Subject.METAROOM:
            yield ClaimKind.COMPUTED_METAROOM, unknown, str(unknown.offset), ""


def _removals(facts: Facts) -> Iterator[tuple[Classifier | ScriptKey, int]]:
    """What install code takes out of a world."""
    for kill in facts.kills:
        if kill.role is ScriptRole.INSTALL:
            yield kill.classifier, kill.offset
    for removal in facts.removed_scripts:
        if removal.role is ScriptRole.INSTALL:
            yield removal.key, removal.offset


def _asset_claims(asset: Asset, *, parsed: bool, comparable: bool) -> list[Claim]:
    content, addon = asset.read(), asset.addon
    digest = _digest(content if comparable else asset.name)
    file = Claim(ClaimKind.FILE, asset.name.lower(), asset.location, digest=digest)
    return list(_file_claims(file, content, addon.generation, addon.limits, parsed=parsed))


def _file_claims(
    file: Claim, content: bytes, generation: int, limits: Limits, *, parsed: bool
) -> Iterator[Claim]:
    name, at, file = file.name, file.at, file._replace(size=len(content))
    if suffix_of(name) in (".att", ".gen"):
        from cobsmith.claims.breeds import breed_file_claims  # Few add-ons have such files.

        yield from breed_file_claims(file, content, limits)
    else:
        yield _with_frames(file, content, limits) if SpriteKind.from_name(name) else file
    if slot := breed_slot(name, generation):
        yield Claim(ClaimKind.BREED_SLOT, slot, at)
    if suffix_of(name) == _CATALOGUE:
        yield Claim(ClaimKind.FILE_STEM, hyphen_group(file.name), at, detail=file.name)
        for entry in read_catalogue(content).entries if parsed else ():
            yield Claim(
                ClaimKind.CATALOGUE_TAG,
                entry.name,
                at._replace(line=entry.at.line),
                digest=_digest(repr(entry.strings)),
                length=len(entry.strings),
                detail=OVERRIDE if entry.override else "",
                file=file.name,
            )


def _with_frames(file: Claim, content: bytes, limits: Limits) -> Claim:
    try:
        header = read_header(content, file.name, limits)
    except FormatError:
        return file._replace(detail=BROKEN) if starts_like_sprite(content) else file
    sizes = enumerate(min(frame.width, frame.height) for frame in header.frames)
    tiny = next((number for number, size in sizes if size < SMALLEST_C3_FRAME), None)
    return file._replace(
        length=len(header.frames), detail=header.pixel_format.value, tiny_frame=tiny
    )


def _tidied(claims: Iterable[Claim], path: str) -> tuple[Claim, ...]:
    """Each claim once, at its first place. A claim made for both games loses its `game`."""
    kept: dict[tuple[object, ...], Claim] = {}
    for claim in claims:
        same = (claim.kind, claim.name, claim.digest, claim.detail, claim.file)
        if same not in kept:
            at = claim.at._replace(file=None) if (claim.at.file or "") == path else claim.at
            kept[same] = claim._replace(at=at)
        elif kept[same].game is not claim.game:
            kept[same] = kept[same]._replace(game=None)
    return tuple(kept.values())


def _digest(content: bytes | str) -> str:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:24]
