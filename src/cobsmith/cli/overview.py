"""Every command, by whom it is for, and the screen that `cobsmith --help` makes of them."""

SECTIONS = {
    "For modders": {
        "demo": "Build three example toys",
        "new": "Start a project",
        "unpack": "Take an add-on apart",
        "build": "Build a project or source",
        "check": "Find faults and clashes",
        "diff": "Compare two versions",
        "convert": "Sprites to PNGs and back",
        "port": "Port a COB to DS or C3",
        "caos": "Look up a CAOS command",
        "format": "Tidy CAOS scripts",
        "lsp": "Serve a text editor",
        "remover": "Derive a remove script",
        "renumber": "Change a classifier",
        "map": "Find space for a metaroom",
        "inject": "Add to a running world",
        "eject": "Remove from a running world",
    },
    "For players": {
        "studio": "Open the web app",
        "games": "Find your games",
        "install": "Put downloads in a game",
        "uninstall": "Take add-ons out again",
        "list": "Show a game's add-ons",
        "doctor": "Find and fix what is wrong",
        "disable": "Put add-ons aside",
        "enable": "Bring them back",
        "sets": "Switch between selections",
        "undo": "Reverse the latest change",
        "reslot": "Give a breed another slot",
        "warp": "Send creatures and mail",
    },
    "For archivists": {
        "info": "Show what is in a file",
        "library": "Index, search and publish",
    },
}
COMMANDS = [name for section in SECTIONS.values() for name in section]


def overview() -> str:
    """Two commands to a line, so that all of them fit a terminal of 80 by 24."""
    lines = [
        "Usage: cobsmith COMMAND [ARGS]...  or  COMMAND --help  or  --version",
        "Make, check, install and index add-ons for the Creatures games.",
    ]
    for title, section in SECTIONS.items():
        cells = [f"  {name:10}{job:27}" for name, job in section.items()]
        lines += ["", f"{title}:"]
        lines += ["".join(cells[at : at + 2]).rstrip() for at in range(0, len(cells), 2)]
    return "\n".join(lines)
