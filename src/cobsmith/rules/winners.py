"""Whose file the game uses, where several have one name.

With the game's folder in view, the winner is whoever has the content that lies there. Only for a
file that is not there yet, or without a folder, is the winner predicted.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cobsmith.claims.records import GameFolder, Summary
from cobsmith.diagnostics import count, listing
from cobsmith.profiles.games import Game
from cobsmith.profiles.language_suffix import hyphen_group, loaded_one
from cobsmith.rules.claim_index import ClaimIndex, Holder, Holding, Whereabouts


class Outcome(NamedTuple):
    text: str
    winner: Holder | None = None


def file_outcome(files: Sequence[Holding], index: ClaimIndex) -> Outcome:
    """`files` are the rival claims to one or more names."""
    folder = index.game_folder
    if folder is None:
        return _predicted(files, index)
    by_name = defaultdict(list)
    for file in files:
        by_name[file.claim.name].append(file)
    seen = {name: _as_seen(rivals, folder) for name, rivals in by_name.items()}
    if not any(seen.values()):
        return _predicted(files, index)
    names_by_text, winners = defaultdict(list), dict[str, Holder | None]()
    for name, found in seen.items():
        text, winner = found or _predicted(by_name[name], index)
        if winner and winner.is_stock and len(seen) > 1:
            text = "the game's own files win"
        names_by_text[text].append(name)
        winners.setdefault(text, winner)
    if len(winners) == 1:
        return Outcome(*winners.popitem())
    shares = (f"for {_some(names)}, {text}" for text, names in names_by_text.items())
    return Outcome(f"the game has a mixture: {'; '.join(shares)}")


def _some(names: list[str]) -> str:
    return listing(names) if len(names) <= 3 else count(len(names), "file")


def _as_seen(rivals: list[Holding], folder: GameFolder) -> Outcome | None:
    """None if the game has no file of this name."""
    in_place = folder.in_place(rivals[0].claim.name)
    if in_place is None:
        return None
    alike = [holding.holder for holding in rivals if in_place.is_content_of(holding.claim)]
    if not alike:
        return Outcome(f"the game goes on using the copy that is in {in_place.folder}")
    winner = min(alike, key=lambda h: (h.whereabouts is Whereabouts.INDEXED, not h.is_addon))
    if winner.is_stock:
        return Outcome(f"{winner.label} wins", winner)
    text = f"{_name(winner, rivals)} wins, since its content is in {in_place.folder}"
    waiting = (h.holder for h in rivals if h.holder.whereabouts is Whereabouts.CHECKED)
    if any(not _is_packed(holder) and holder not in alike for holder in waiting):
        text += ", until the other is copied over it"
    return Outcome(text, winner)


def _name(winner: Holder, rivals: list[Holding]) -> str:
    if winner.is_addon:
        return winner.label
    loose = {h.holder for h in rivals if not (h.holder.is_addon or h.holder.is_stock)}
    return "the loose file" if len(loose) == 1 else f"the file in {winner.download}"


def _predicted(files: Sequence[Holding], index: ClaimIndex) -> Outcome:
    holders = list(dict.fromkeys(file.holder for file in files))
    packed = [holder for holder in holders if _is_packed(holder)]
    if not packed:
        return Outcome("the one copied last wins")
    if on_disk := [holder for holder in holders if not _is_packed(holder)]:
        name = on_disk[0].label if on_disk[0].is_stock else "the loose file"
        return Outcome(f"{name} wins", on_disk[0])
    if packed[0].summary.generation == 3 and (winner := prevailing(packed, index)):
        if index.game_folder:
            return Outcome(f"{winner.label} wins when the game comes to unpack it", winner)
        return Outcome(f"{winner.label} wins, unless another was unpacked before it came", winner)
    return Outcome("the one unpacked first wins")


def _is_packed(holder: Holder) -> bool:
    """The files of a Creatures 1 add-on are always loose."""
    return holder.is_addon and holder.summary.generation > 1


def prevailing(holders: Iterable[Holder], index: ClaimIndex) -> Holder | None:
    """The PRAY file whose block the game finds, of several with a block of one name.

    Docking Station reads them in the order of their paths, and the last wins. Creatures 3 reads
    them as the system lists them, which cannot be known.
    """
    if index.playable == {Game.C3}:
        return None
    places = {h: (folder_of(h.summary, index), h.summary.file_name) for h in holders}
    groups = defaultdict(list)
    for folder, name in places.values():
        groups[folder, hyphen_group(name)].append(name)
    last = max((folder, loaded_one(names)) for (folder, _), names in groups.items())
    named = [holder for holder, place in places.items() if place == last]
    return named[0] if len({holder.addon_id for holder in named}) == 1 else None


def folder_of(addon: Summary, index: ClaimIndex) -> str:
    """Where the game has the add-on, or would have it. With no game in view, all are together."""
    return index.game_folder.folder_of(addon) if index.game_folder else ""
