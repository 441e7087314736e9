"""Rules that set the files which scripts use against the files which are there."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.classifier import ScriptRole
from cobsmith.claims.records import Claim, ClaimKind, Standing, key
from cobsmith.diagnostics import Location, Severity, did_you_mean, listing
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.formats.sprites.kinds import SMALLEST_C3_FRAME
from cobsmith.profiles.games import Game
from cobsmith.profiles.stock import Presence, Stock
from cobsmith.rules.claim_index import Holding, Surroundings
from cobsmith.rules.findings import Fault, Question, listed
from cobsmith.rules.registry import ADDONS, CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code


class _Need(NamedTuple):
    names: tuple[str, ...]
    """In lower case. Any one will do."""
    at: Location
    written: str
    is_vital: bool = False
    """Whether injecting stops without it. An event script may never come to its use."""

    @property
    def keys(self) -> list[str]:
        return [key(ClaimKind.FILE, name) for name in self.names]

    def holders(self, around: Surroundings) -> list[Holding]:
        return [holding for name in self.names for holding in around.holders(ClaimKind.FILE, name)]

    def own(self, around: Surroundings) -> Claim | None:
        """The file that the add-on itself packs under one of the names, if any."""
        packed = (around.me.claim(ClaimKind.FILE, name) for name in self.names)
        return next(filter(None, packed), None)


def _needs(code: Code) -> Iterator[_Need]:
    for use, at in code.in_play(lambda facts: facts.files):
        if use.kind is not FileKind.SCRIPT and not {"*", "?"} & set(use.name):
            # What the first two games do about a missing sound is not known.
            stops = use.kind is not FileKind.SOUND or not code.game.is_classic
            names = tuple(map(str.lower, use.candidates))
            yield _Need(names, at, use.name, stops and use.role is not ScriptRole.EVENT)


def _declared(code: Code) -> set[str]:
    """A C1 COB has no list, so there it is the files that were built with it."""
    if code.agent is None:
        return set()
    names = {dependency.name.lower() for dependency in code.agent.dependencies}
    pictures = {name.lower() for name in code.agent.preview_files} & code.bundle.spellings.keys()
    return names | pictures | code.bundle.loose_files


@rule(
    "file-undeclared",
    Severity.WARNING,
    on=CODE,
    effect="an error box, and the script stops there, for a sound as for a sprite",
)
def file_undeclared(code: Code) -> Iterator[Question]:
    """A script uses a sprite, sound, background or genome that no dependency installs.

    If the file is packed, the author forgot to list it. If it is not, it is looked for among the
    other files checked, beside a loose script, and in the list of stock content. A file that is
    nowhere is a warning. It is a note where that list is partial, and for a file that only a docked
    game has.

    `--game` overrules the list, and makes it an error if install code needs the file. A game folder
    with no stock sprites, such as a practice game, does not overrule the list. For a Creatures 1
    COB, check its folder or zip, so that the files beside it are seen.
    """
    declared = _declared(code)
    needs: dict[tuple[str, ...], list[_Need]] = {}
    for need in sorted(_needs(code), key=lambda need: not need.is_vital):
        if declared.isdisjoint(need.names):
            needs.setdefault(need.names, []).append(need)
    for uses in needs.values():
        yield Question(uses[0].keys, partial(_unprovided, uses, code.stock))


def _unprovided(uses: list[_Need], stock: Stock, around: Surroundings) -> Iterator[Fault]:
    if fault := _lack(uses[0], stock, around):
        yield from (fault._replace(at=use.at) for use in uses)


def _lack(need: _Need, stock: Stock, around: Surroundings) -> Fault | None:
    holders = need.holders(around)
    presence = Presence.ABSENT if around.shows_stock else stock.file(*need.names)
    # A file in an add-on reaches the disk only if some agent lists it.
    is_on_disk = any(not holding.holder.is_addon for holding in holders)
    if is_on_disk or presence is Presence.LISTED or (holders and not around.me.is_addon):
        return None
    certain = Severity.ERROR if need.is_vital else Severity.WARNING
    if own := need.own(around):
        message = f"{own.name} is packed and used, but is not listed as a dependency"
        return Fault(message, need.at, "list it", certain if around.complete else None)
    name, remedy = need.names[0], "ship it with the add-on"
    if presence is Presence.WHEN_DOCKED:
        message = listed("the scripts use ", name, f" from {stock.docked_title}")
        return Fault(message, need.at, f"{remedy}, or say that it needs docking", Severity.NOTE)
    is_classic = any(game.is_classic for game in stock.games)
    if holders or presence is Presence.UNKNOWN:
        installs = around.me.is_addon and stock.games != (Game.C1,)
        lack = "no dependency installs" if installs else "nothing checked here holds"
        message = listed("the scripts use ", name, f", which {lack}")
        # Most of what a COB leaves out is stock, so those files share one note.
        message = message if is_classic else str(message)
        return Fault(message, need.at, f"{remedy}, unless the game has it", Severity.NOTE)
    stem, suffix = split_suffix(need.written)
    if need.written.lower() + suffix.lower() in need.names and suffix:
        remedy = f'write "{stem}", since the game adds the extension'
    elif slip := did_you_mean(need.written, _packed_like(need, around)):
        remedy = f"{slip} If not, {remedy}"
    if around.shows_stock:
        return Fault(f"the scripts use {name}, which the game lacks", need.at, remedy, certain)
    if presence is Presence.ONLY_IN_DS:
        message = listed("the scripts use ", name, ", which only Docking Station has")
        return Fault(message, need.at, remedy)
    message = f"the scripts use {name}, which is neither here nor part of the game"
    return Fault(message, need.at, remedy)


def _packed_like(need: _Need, around: Surroundings) -> Iterator[str]:
    """The add-on's files of the needed kind, as a script would name them."""
    suffixes = set(map(suffix_of, need.names))
    for claim in around.me.summary.of(ClaimKind.FILE):
        stem, suffix = split_suffix(claim.name)
        if suffix.lower() in suffixes:
            yield stem


@rule(
    "frame-too-small",
    Severity.WARNING,
    on=CODE,
    games=(Game.C3,),
    effect="Creatures 3 shows a message box about the frame",
)
def frame_too_small(code: Code) -> Iterator[Question]:
    """A Creatures 3 agent uses a sprite with a frame that is smaller than 3 by 3 pixels.

    Docking Station accepts such a frame, so nothing is said of its agents.
    """
    if code.stock.games != (Game.C3,):
        return
    pictures = code.agent.preview_files if code.agent else ()
    uses = [_Need((name.lower(),), code.agent.locate(), name) for name in pictures if code.agent]
    suffixes = code.game.profile.sprite_suffixes
    uses += (need for need in _needs(code) if need.names[0].endswith(suffixes))
    for need in {need.names[0]: need for need in uses}.values():
        yield Question(need.keys, partial(_tiny_frame, need))


def _tiny_frame(need: _Need, around: Surroundings) -> Iterator[Fault]:
    loose = (h.claim for h in need.holders(around) if h.summary.standing is Standing.LOOSE)
    sprite = need.own(around) or next(loose, None)
    if sprite and sprite.tiny_frame is not None:
        size = f"{SMALLEST_C3_FRAME} by {SMALLEST_C3_FRAME} pixels"
        message = f"frame {sprite.tiny_frame} of {sprite.name} is smaller than {size}"
        yield Fault(message, need.at, "pad it, and any other such frame, with transparent pixels")


@rule(
    "file-unused",
    Severity.WARNING,
    on=ADDONS,
    games=(Game.C2, *PRAY_GAMES),
    effect="nothing if the file is spare; otherwise what it holds is missing",
)
def file_unused(addon: AddOn) -> Iterator[Fault]:
    """A packed file is never installed, because no agent lists it and no tag or script names it."""
    if not addon.agents:
        return
    named = {
        value.lower().strip()
        for item in addon.items
        for _, value in item.tags.entries()
        if isinstance(value, str)
    }
    named |= {f"{name}{suffix}" for name in named if len(name) < 128 for suffix in (".c16", ".s16")}
    for code in Code.of_addon(addon):
        if any(_unpacks_files(script.text) for script in code.everything):
            return
        named.update(_declared(code), *(need.names for need in _needs(code)))
    files = (asset for asset in addon.assets if asset.is_file)
    if unused := [asset for asset in files if asset.name.lower().strip() not in named]:
        yield Fault(
            f"nothing installs {listing(asset.name for asset in unused)}",
            unused[0].location,
            "list it as a dependency, or leave it out",
            also=[asset.location for asset in unused],
        )


def _unpacks_files(script: str) -> bool:
    return "pray file" in script.lower()
