"""Remedies in the studio's words: the page or the button by which advice is followed."""

from cobsmith.remedies import Means, worded

WORDINGS = {
    Means.INSIST: "go ahead anyway to {advice}",
    Means.LIMIT: "the studio takes nothing so large",
    Means.RELOAD: "load the page again",
    Means.REMOVER: "{advice} in the editor",
    Means.RENUMBER: "{advice}",
    Means.FIND_GAMES: "choose the folder that the game is in",
    Means.GAME_FOLDER: "choose the game in My game",
    Means.FOUND_GAME: "{advice}",
    Means.GAME_KIND: "choose which game it is, below",
    Means.LIST: "{advice} in My game",
    Means.INSTALL: "{advice}",
    Means.REINSTALL: "{advice} by installing the add-on again",
    Means.UNINSTALL: "{advice}",
    Means.UNDO: "{advice} with Undo",
    Means.LIBRARY_ADD: "open a folder of add-ons",
    Means.LIBRARY_UPDATE: 'choose "Look again"',
    # The studio has no way to follow the rest.
    **dict.fromkeys([Means.OVERWRITE, Means.OUTPUT, Means.NEW, Means.SALVAGE, Means.NO_SHEET]),
    **dict.fromkeys([Means.UNPACK, Means.UNPACK_SOURCE, Means.CONVERT, Means.CONVERT_PIXELS]),
    **dict.fromkeys([Means.AGENT, Means.EJECT, Means.ADDRESS, Means.TRANSPORT, Means.CPX]),
    **dict.fromkeys([Means.TIMEOUT, Means.WHO, Means.RELAY_FOLDER]),
    **dict.fromkeys([Means.LIBRARY_FILE, Means.LIBRARY_REMOVE, Means.EXPORT_FORMAT]),
}


def advice(remedy: str | None) -> str:
    return worded(remedy, WORDINGS) or ""
