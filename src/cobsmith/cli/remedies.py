"""Remedies in the command's words: the flag or the command by which advice is followed."""

from cobsmith.remedies import Means, worded

WORDINGS = {
    Means.OVERWRITE: "pass --force to {advice}",
    Means.INSIST: "pass --force to {advice}",
    Means.LIMIT: "{advice} with --limit {limit}={amount}",
    Means.ENCODING: "{advice} with --encoding (cp932 for Japanese, cp850 for Western Europe)",
    Means.OUTPUT: "{advice} with -o",
    Means.RELOAD: "{advice}",
    Means.BUILD_ALL: "{advice} with cobsmith build --all",
    Means.SEARCH: "{advice} with --search or in cobsmith-repository.toml",
    Means.BASELINE: "{advice} with --update-baseline",
    Means.BASELINE_FILE: "{advice} with --baseline or in cobsmith-repository.toml",
    Means.NEW: "{advice} with cobsmith new",
    Means.UNPACK: "{advice} with cobsmith unpack",
    Means.UNPACK_SOURCE: "{advice} with cobsmith unpack --as source",
    Means.SALVAGE: "{advice} with unpack --salvage",
    Means.CONVERT: "{advice} with cobsmith convert",
    Means.CONVERT_PIXELS: "{advice} with cobsmith convert --pixels {pixels}",
    Means.NO_SHEET: "pass --no-sheet to {advice}",
    Means.REMOVER: "{advice} with cobsmith remover",
    Means.RENUMBER: "{advice} with cobsmith renumber",
    Means.RESLOT: "{advice} with cobsmith reslot",
    Means.FROM_SLOT: "{advice}, as in --from {slot}",
    Means.FIND_GAMES: "`cobsmith games` lists the games on this computer",
    Means.GAME_FOLDER: "{advice} with --game",
    Means.FOUND_GAME: "--game {advice}",
    Means.GAME_KIND: "{advice} with --for c1, c2, c3 or ds",
    Means.LIST: "{advice} with `cobsmith list`",
    Means.INSTALL: '{advice} with: cobsmith install "{path}"',
    Means.REINSTALL: '{advice} with: cobsmith install --force "{path}"',
    Means.UNINSTALL: '{advice} with: cobsmith uninstall --force "{path}"',
    Means.UNDO: "{advice} with `cobsmith undo`",
    Means.SETTLE: "{advice} with install --settle or doctor --settle",
    Means.AGENT: "{advice} with --agent NAME, which may be repeated",
    Means.EJECT: '{advice} with: cobsmith eject "{target}"',
    Means.ADDRESS: "{advice} with --host and --port",
    Means.TRANSPORT: "{advice} with --via",
    Means.CPX: "{advice} with --via cpx",
    Means.TIMEOUT: "{advice} with --timeout",
    Means.LIBRARY_FILE: "{advice} with --index",
    Means.LIBRARY_ADD: "{advice} with: cobsmith library add FOLDER",
    Means.LIBRARY_UPDATE: "{advice} with: cobsmith library add",
    Means.LIBRARY_REMOVE: "{advice} with: cobsmith library remove PATH",
    Means.EXPORT_FORMAT: "{advice} with --format",
    Means.WHO: "{advice} with cobsmith warp who",
    Means.RELAY_FOLDER: "{advice} with --data",
}


def advice(remedy: str | None) -> str | None:
    return worded(remedy, WORDINGS)
