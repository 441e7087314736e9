"""Which loose files of a download go with which add-on, and installing only some add-ons."""

from collections.abc import Sequence

from cobsmith.addon.load.companions import is_rcb_of
from cobsmith.claims.versions import plain_name
from cobsmith.diagnostics import did_you_mean, listing
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, split_suffix
from cobsmith.game.install.downloads import Download, Member, why_useless
from cobsmith.game.installation import Installation

_NOT_ASKED_FOR = "it was not asked for"


def users_of(loose: Member, addons: Sequence[Member]) -> list[Member]:
    """The add-ons that a loose file came for: the nearest that use it, or else all the nearest."""
    nearness = [_nearness(loose, addon) for addon in addons]
    greatest = max(nearness, default=0)
    near = [addon for addon, shared in zip(addons, nearness, strict=True) if shared == greatest]
    return [addon for addon in near if _needs(addon, loose)] or near


def find_addons(names: Sequence[str], downloads: Sequence[Download]) -> list[Member]:
    """Each name is an agent's, a file's, or a file's path within its download or in full."""
    addons = [member for download in downloads for member in download.addons]
    found = []
    for name in names:
        wanted = name.strip().replace("\\", "/").casefold()
        matches = [member for member in addons if member.entry.path == name] or [
            member for member in addons if wanted in map(str.casefold, _names_of(member))
        ]
        if not matches:
            known = [known for member in addons for known in _names_of(member)]
            offered = f"it has {listing(m.entry.name for m in addons)}" if addons else None
            message = f'the download has no add-on called "{name}"'
            raise CobsmithError(message, remedy=did_you_mean(name, known) or offered)
        found += matches
    return found


def keep_only(chosen: Sequence[Member], download: Download, installation: Installation) -> None:
    """Leave out the add-ons that were not chosen, and the loose files that go with them."""
    addons = download.addons
    own = [addon for addon in addons if any(addon is each for each in chosen)]
    if not own:
        for member in download.members:
            download.leave_out(member, _NOT_ASKED_FOR)
        return
    reasons = [
        (member, _why_left_out(member, own, download))
        for member in download.loose
        if member.addon or not why_useless(member, download, installation)
    ]
    reasons += [(addon, _NOT_ASKED_FOR) for addon in addons if addon not in own]
    for member, reason in reasons:
        if reason:
            download.leave_out(member, reason)


def _why_left_out(loose: Member, own: Sequence[Member], download: Download) -> str | None:
    """None for a loose file that goes with the chosen add-ons, `own`."""
    if cobs := [a for a in download.addons if is_rcb_of(loose.entry.path, a.entry.path)]:
        return None if cobs[0] in own else f"it goes with {cobs[0].entry.name}"
    if needing := [addon for addon in own if _needs(addon, loose)]:
        nearest = any(_is_nearest_copy(loose, addon, download) for addon in needing)
        return None if nearest else "another file of its name lies nearer to the add-on"
    users = users_of(loose, download.addons)
    others = [user for user in users if user not in own]
    if not others:
        return None
    if len(others) == len(users):
        return f"it goes with {listing(other.entry.name for other in others)}"
    if _plain_stem(loose) in map(_plain_stem, own):
        return None
    return "nothing shows which add-on it goes with; to have it, install the whole download"


def _is_nearest_copy(loose: Member, addon: Member, download: Download) -> bool:
    def rank(copy: Member) -> tuple[int, int]:
        return _nearness(copy, addon), -len(copy.place.parts)

    name = name_key(loose.entry.name)
    copies = (other for other in download.loose if name_key(other.entry.name) == name)
    return rank(loose) == max(map(rank, copies))


def _nearness(first: Member, second: Member) -> int:
    return len(set(first.place.parents).intersection(second.place.parents))


def _needs(addon: Member, loose: Member) -> bool:
    return addon.addon is not None and addon.addon.needs(loose.entry.name)


def _plain_stem(member: Member) -> str:
    return plain_name(split_suffix(member.entry.name)[0])


def _names_of(member: Member) -> list[str]:
    agents = member.addon.agent_names if member.addon else ()
    name = member.entry.name
    return [name, split_suffix(name)[0], str(member.place), *(agent.strip() for agent in agents)]
