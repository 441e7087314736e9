"""Remedies in the studio's words: the page or the button by which advice is followed.

A rule's remedy is written for the add-on's author unless the rule is named here. On a player's
pages, `player_advice` takes its place.
"""

from cobsmith.diagnostics import Severity
from cobsmith.remedies import Means, offers, values_for, worded
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import all_rules

WORDINGS = {
    Means.INSIST: "go ahead anyway to {advice}",
    Means.LIMIT: "the studio takes nothing so large",
    Means.RELOAD: "load the page again",
    Means.SEARCH: "{advice} in cobsmith-repository.toml",
    Means.REMOVER: "{advice} in the editor",
    Means.RENUMBER: "{advice}",
    Means.OLD_GAME: "{advice}",
    Means.FIND_GAMES: "choose the folder that the game is in",
    Means.GAME_FOLDER: "choose the game in My game",
    Means.FOUND_GAME: "{advice}",
    Means.GAME_KIND: "choose which game it is, below",
    Means.LIST: "{advice} in My game",
    Means.INSTALL: "{advice}",
    Means.REINSTALL: "{advice} by installing the add-on again",
    Means.UNINSTALL: "{advice} in My game",
    Means.UNDO: "{advice} with Undo",
    Means.DISABLE: "{advice} with Disable in My game",
    Means.LIST_SETS: "{advice} in My game",
    Means.SETTLE: "{advice}",
    Means.LIBRARY_ADD: "open a folder of add-ons",
    Means.LIBRARY_UPDATE: 'choose "Look again"',
    # The studio has no way to follow the rest.
    **dict.fromkeys([Means.OVERWRITE, Means.OUTPUT, Means.NEW, Means.SALVAGE, Means.NO_SHEET]),
    **dict.fromkeys([Means.BUILD_ALL, Means.BASELINE, Means.BASELINE_FILE]),
    **dict.fromkeys([Means.UNPACK, Means.UNPACK_SOURCE, Means.CONVERT, Means.CONVERT_PIXELS]),
    **dict.fromkeys([Means.AGENT, Means.EJECT, Means.ADDRESS, Means.TRANSPORT, Means.CPX]),
    **dict.fromkeys([Means.RESLOT, Means.FROM_SLOT, Means.PORT]),
    **dict.fromkeys([Means.TIMEOUT, Means.WHO, Means.RELAY_FOLDER, Means.ENCODING]),
    **dict.fromkeys([Means.LIBRARY_FILE, Means.LIBRARY_REMOVE, Means.EXPORT_FORMAT]),
}


# The rules whose own remedies a player can follow.
SPEAK_TO_PLAYERS = frozenset({
    "breed-missing", "breed-slot-clash", "creature-incomplete", "damaged-file", "detected-broken",
    "duplicate-addon", "file-case", "hidden-by-name", "metaroom-overlap", "misplaced-file",
    "orphan-file", "other-game", "scriptorium-full", "stale-file",
})  # fmt: skip
_FIND_THE_FILE = "unless the game comes with it, find it where you found the add-on, and install it"
# The rules whose messages a player can read, with what a player can do.
PLAYER_REMEDIES = {
    "dependency-missing": _FIND_THE_FILE,
    "file-undeclared": _FIND_THE_FILE,
    "expired": "choose Edit on the add-on's page, and change its expiry date or its quantity",
    "remover-missing": "try it in a spare world first",
    "stock-override": "if that is not what you want of it, do not inject it",
}


def advice(remedy: str | None) -> str:
    return worded(remedy, WORDINGS) or ""


def is_technical(finding: Finding) -> bool:
    """Whether the finding is about how an add-on is written, so that its effect says more."""
    named = finding.rule in SPEAK_TO_PLAYERS or finding.rule in PLAYER_REMEDIES
    return not named and not all_rules()[finding.rule].clash


def player_advice(finding: Finding) -> str:
    if finding.rule in SPEAK_TO_PLAYERS:
        return advice(finding.remedy)
    if finding.rule in PLAYER_REMEDIES:
        return PLAYER_REMEDIES[finding.rule]
    if all_rules()[finding.rule].clash and len({at.file for at in finding.locations}) > 1:
        can_settle = offers_settling(finding.remedy)
        return "keep one of them, or keep both" if can_settle else "keep only one of them"
    if finding.severity is Severity.ERROR:
        return "only a change to the add-on puts this right: look for a newer version"
    return ""


def offers_settling(remedy: str | None) -> bool:
    return offers(remedy, Means.SETTLE)


def paths_to_install(remedy: str | None) -> list[object]:
    """What the remedy advises installing, for the page to offer with a button."""
    return [values["path"] for values in values_for(remedy, Means.INSTALL, Means.REINSTALL)]
