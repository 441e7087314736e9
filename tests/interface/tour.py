"""Using cobsmith as a program would, to see which keys and fields it really gives back.

The add-ons are chosen so that every list has an entry and every optional object is there.
"""

import asyncio
import json

import cobsmith
from cobsmith.examples.creature import example_creature
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.operations.new import demo
from cobsmith.warp.client import connect
from tests.support.breeds import egg_agent
from tests.support.creatures import file_of, tag_block
from tests.support.player import sprite, toy, write
from tests.support.warp_peers import relay_process

PASSWORD = "secret"
KEYED_BY_DATA = ("tags", "kinds")
"""Objects whose keys are names from the add-on, and so are no promise."""


def key_paths(value, path=""):
    """Paths as jq writes them, such as `.files[].path`."""
    if isinstance(value, list):
        for entry in value:
            yield from key_paths(entry, f"{path}[]")
    elif isinstance(value, dict):
        for key, entry in value.items():
            if path.endswith(KEYED_BY_DATA):
                yield from key_paths(entry, f"{path}[]")
            else:
                yield f"{path}.{key}"
                yield from key_paths(entry, f"{path}.{key}")


def fields(path, value, names):
    return (f"{path}.{name}" for name in names.split() if hasattr(value, name))


def tour(folder, run):
    """Lines for released.txt. `run` takes a command's arguments and returns what it printed."""

    def keys(command, *arguments, form="--json"):
        printed = json.loads(run(*command.split(), *arguments, form))
        return [f"json {command} {path}" for path in key_paths(printed)]

    shelf = _shelf(folder / "shelf")
    yield from _results(shelf / "ball.agents", folder)
    yield from _edits(shelf / "ball.agents", folder)
    yield from _port(folder)
    yield from keys("info", shelf)
    yield from keys("map", shelf, "--free", "9000x9000")
    yield from keys("diff", shelf / "ball.agents", shelf / "new" / "ball.agents")
    yield from _library(keys, shelf, folder / "library.sqlite3")
    yield from _game(keys, shelf, make_practice_game(folder / "game", cobsmith.Game.DS).root)
    known = ("--baseline", folder / "known.json", "--update-baseline")
    yield from keys("check", shelf, "--exclude", "new", *known)
    yield from keys("check", shelf, "--fix")
    with relay_process(folder / "relay") as relay:
        yield from asyncio.run(_warp(keys, str(relay.address)))


def _shelf(shelf):
    ball = toy(files={"ball.c16": sprite(), "ball.wav": b"RIFF"})
    write(shelf / "ball.agents", ball)
    write(shelf / "copy.agents", ball)
    newer = toy(species=101, version=2, files={"ball.c16": sprite(0x07E0)})
    write(shelf / "new" / "ball.agents", newer)
    write(shelf / "rival.agents", toy(name="Rival", version=3, remover=False))
    fixable = cobsmith.open(toy(name="Kite", species=102))
    fixable.agents[0].set_remover("scrp 2 13 102 1")
    fixable.save(shelf / "kite.agents")
    cave = cobsmith.open(toy(name="Cave", species=104))
    cave.agents[0].set_scripts(['setv va00 addm 200 5000 800 600 "cave"'])
    cave.save(shelf / "cave.agents")
    write(shelf / "moss.agents", egg_agent().to_bytes())
    write(shelf / "pippin.creature", example_creature())
    write(shelf / "mail.warp", file_of([tag_block("MESG", "m1", {"Subject": "Hello"})]))
    return shelf


def _results(file, folder):
    """The records that the manual describes but that no package exports by name."""
    unpacked = cobsmith.unpack(file, folder / "project")
    yield from fields("cobsmith.unpack()", unpacked, "folder addon warnings lost")
    built = cobsmith.build(unpacked.folder)
    yield from fields("cobsmith.build()", built, "path files addon warnings")
    agent = built.addon.agents[0]
    for name in ("events", "classifiers"):
        names = enumerate(getattr(agent, name)[0]._fields, 1)
        yield from (f"cobsmith.Agent.{name}[]({field}): position {n}" for n, field in names)
    yield from fields("cobsmith.CobsmithError", cobsmith.CobsmithError("no"), "diagnostics")


def _edits(file, folder):
    moved = folder / "moved.agents"
    renumbered = cobsmith.renumber(file, "2 13 100", "2 13 200", moved)
    yield from fields("cobsmith.renumber()", renumbered, "written backups warnings texts")
    yield from fields("cobsmith.renumber().texts[]", renumbered.texts[0], "at before after")
    compared = cobsmith.diff(file, moved)
    yield from fields("cobsmith.diff()", compared, "differences warnings")
    names = "change part name item summary old new lines"
    yield from fields("cobsmith.diff().differences[]", compared.differences[0], names)


def _port(folder):
    duck = demo(folder / "demo").projects[1]
    ported = cobsmith.port(duck, "ds", folder / "ported")
    names = "folder report complete reminder notes classifiers renamed"
    yield from fields("cobsmith.port()", ported, f"{names} game from_games names authors warnings")
    note = ported.notes[0]
    yield from fields("cobsmith.port().notes[]", note, "message at fit")
    yield from (f"cobsmith.port().notes[].fit = {fit}" for fit in type(note.fit))


def _library(keys, shelf, index):
    for name, version in (("a", 1), ("b", 1), ("c", 2)):
        needy = cobsmith.open(toy(name="Pump", species=103, version=version))
        needy.agents[0].add_dependency("ball.wav")
        needy.save(index.parent / "needy" / f"{name}.agents")
    yield from keys("library add", shelf, index.parent / "needy", "--index", index)
    for command in ("search", "duplicates", "free"):
        yield from keys(f"library {command}", "--index", index)
    yield from keys("library export", "--index", index, form="--format=json")


def _game(keys, shelf, root):
    game = ("--game", root)
    yield from keys("games", *game)
    yield from keys("install", shelf / "ball.agents", *game)
    yield from keys("list", *game)
    yield from _sets(keys, shelf, root)
    yield from keys("install", shelf / "rival.agents", "--settle", "--dry-run", *game)
    yield from keys("install", shelf / "rival.agents", "--skip-refused", *game)
    yield from keys("install", shelf / "rival.agents", "--force", *game)
    yield from keys("doctor", "Ball", *game)
    yield from keys("doctor", "--settle", "--dry-run", *game)
    write(root / "kite.agents", (shelf / "kite.agents").read_bytes())
    yield from keys("doctor", *game)
    yield from keys("uninstall", "Ball", *game)
    yield from keys("undo", *game)
    # A file that the player has changed is a reason to refuse.
    write(root / "My Agents" / "ball.agents", toy(version=4))
    yield from keys("uninstall", "Ball", *game)
    yield from keys("install", write(shelf.parent / "old.cob", toy(cobsmith.Game.C2)), *game)
    # An upgrade that drops a file is a reason to warn.
    yield from keys("install", shelf / "new" / "ball.agents", *game)


def _sets(keys, shelf, root):
    """The game ends as it began, with the ball."""
    game = ("--game", root)
    yield from keys("install", shelf / "kite.agents", *game)
    yield from keys("sets save", "Toys", *game)
    yield from keys("uninstall", "Kite", *game)
    yield from keys("disable", "Ball", *game)
    yield from keys("doctor", *game)
    rival = write(root / "My Agents" / "rival.agents", (shelf / "rival.agents").read_bytes())
    yield from keys("enable", "Ball", *game)
    yield from keys("enable", "Ball", "--settle", "--dry-run", *game)
    yield from keys("sets list", *game)
    yield from keys("sets export", "Toys", "-o", root.parent / "toys.zip", *game)
    rival.unlink()
    yield from keys("sets use", "Toys", *game)


async def _warp(keys, server):
    async with connect(server, "bob", PASSWORD) as client:
        lines = await asyncio.to_thread(keys, "warp who", "--server", server, "--user", "ann")
        return [*lines, *fields("cobsmith.warp.client.Client", client, "user")]
