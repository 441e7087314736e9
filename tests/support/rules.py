"""Small add-ons that check clean, and that a test can spoil in one way."""

import struct

from cobsmith.addon.load.open import new_addon
from cobsmith.claims.summary import summarise_loose
from cobsmith.files.walk import disk_entry
from cobsmith.profiles.games import Game
from cobsmith.rules.runner import check_alone, check_together

CLASSIFIER = "2 21 200"


def sprite(frames=2, colour=1, flags=1, size=(3, 3)):
    """An S16 of plain frames. The game goes by content, so it serves as a C16 too."""
    pixels = struct.pack("<H", colour) * (size[0] * size[1])
    offsets = (6 + 8 * frames + len(pixels) * n for n in range(frames))
    table = b"".join(struct.pack("<IHH", offset, *size) for offset in offsets)
    return struct.pack("<IH", flags, frames) + table + pixels * frames


def spr(frames=2, colour=1):
    table = b"".join(struct.pack("<IHH", 2 + 8 * frames + n, 1, 1) for n in range(frames))
    return struct.pack("<H", frames) + table + bytes([colour]) * frames


def cos(classifier=CLASSIFIER, look="toyy", event=1, body="pose 1", install=""):
    clicks = " clac 1" if event == 2 else ""
    return (
        f'new: simp {classifier} "{look}" 2 0 500 attr 4{clicks}\n{install}\n'
        f"scrp {classifier} {event}\n{body}\nendm\n"
    )


def remover(classifier=CLASSIFIER, event=1):
    return f"enum {classifier} kill targ next scrx {classifier} {event}"


def toy(name="toy", game="ds", classifier=CLASSIFIER, look=None, event=1, body="pose 1", **more):
    """`install`, `script`, `remove`, `file_name`, `files` and `tags` change one part each."""
    look = look or name.ljust(4, "y")[:4]
    profile = Game(game).profile
    addon = new_addon(game)
    addon.path = more.get("file_name", name + profile.addon_suffix)
    agent = addon.add_agent(name)
    files = {look + profile.sprite_suffixes[0]: spr() if game == "c1" else sprite()}
    files |= more.get("files", {})
    for file, content in files.items():
        addon.add_asset(file, content)
    agent.set_dependencies((file, None) for file in files)
    if game in ("c1", "c2"):
        family, genus, species = map(int, classifier.split())
        packed = family << 24 | genus << 16 | species << 8
        assign = f"setv clas {packed}" if game == "c1" else f"setv cls2 {classifier}"
        install = f"inst,new: simp {look} 2 0 500 0,{assign},endm"
        agent.set_scripts([f"scrp {classifier} {event},{body},endm", install])
        removal = f"inst,enum {classifier},kill targ,next,scrx {classifier} {event},endm"
    else:
        script = cos(classifier, look, event, body, more.get("install", ""))
        agent.set_scripts([more.get("script", script)])
        removal = remover(classifier, event)
    agent.set_remover(more.get("remove", removal))
    for tag, value in more.get("tags", {}).items():
        if value is None:
            del agent.tags[tag]
        else:
            agent.tags[tag] = value
    return addon


def other(name="plant", **changes):
    """A second add-on that has nothing in common with `toy()`."""
    return toy(name, **{"classifier": "2 4 201", **changes})


def stock(folder, files, game=Game.DS):
    """A game that holds exactly these files."""
    summaries = []
    for name, content in files.items():
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        summaries.append(summarise_loose(disk_entry(path), game=game, stock=True))
    return SummaryWorld(summaries, frozenset({game}))


def findings(*addons, world=None):
    return check_together([check_alone(addon) for addon in addons], [world] if world else [])


def verdicts(*addons, world=None):
    return [f"{found.severity} {found.rule}" for found in findings(*addons, world=world)]


class SummaryWorld:
    """A world of summaries that are in memory."""

    def __init__(self, summaries, games=frozenset()):
        self.games = games
        self.has_stock = bool(games)
        self._summaries = list(summaries)

    def holding(self, keys):
        wanted = set(keys)
        return [summary for summary in self._summaries if not wanted.isdisjoint(summary.keys)]
