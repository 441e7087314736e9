"""Small add-ons and downloads for the tests of game folders."""

import io
import json
import struct
import sys
import zipfile

import pytest

from cobsmith.addon.load.open import new_addon
from cobsmith.profiles.games import Game

RED, GREEN, BLUE = 0xF800, 0x07E0, 0x001F

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
needs_unix = pytest.mark.skipif(sys.platform == "win32", reason="a game set up for Linux or Wine")


def sprite(colour=RED, *, as_555=False):
    """An S16 file of one 4 x 4 frame. `as_555` gives what the engine converts it to."""
    if as_555:
        colour = (colour >> 1) & 0x7FE0 | colour & 0x1F
    return struct.pack("<IHIHH", not as_555, 1, 14, 4, 4) + struct.pack("<H", colour) * 16


def c1_sprite(index=20):
    return struct.pack("<HIHH", 1, 10, 4, 4) + bytes([index]) * 16


def catalogue(tag, text="Words"):
    return f'TAG "{tag}"\n"Title"\n"{text}"\n'.encode()


def toy(game=Game.DS, name="Ball", species=100, files=None, *, version=1, remover=True, uses=None):
    """An add-on whose scripts use the sprite `uses`, by default one named after it."""
    addon = new_addon(game)
    agent = addon.add_agent(name)
    gallery = uses or name.lower()[:4]
    kind = f"2 13 {species}"
    if game.profile.generation == 3:
        install = f'new: simp {kind} "{gallery}" 1 0 500\n'
        agent.set_scripts([f"{install}scrp {kind} 1\nsetv ov00 {version}\nendm\n"])
        removal = f"enum {kind}\nkill targ\nnext\nscrx {kind} 1\n"
    else:
        packed = 2 << 24 | 13 << 16 | species << 8
        assign = f"setv clas {packed}" if game is Game.C1 else f"setv cls2 {kind}"
        install = f"inst,new: simp {gallery} 1 0 500 0,{assign},endm"
        agent.set_scripts([f"scrp {kind} 1,setv obv0 {version},endm", install])
        removal = f"inst,enum {kind},kill targ,next,scrx {kind} 1,endm"
    if remover and game is not Game.C1:
        agent.set_remover(removal)
    if files is None:
        files = {} if game is Game.C1 or uses else {f"{gallery}.s16": sprite()}
    for file_name, content in files.items():
        addon.add_asset(file_name, content)
    agent.set_dependencies((file_name, None) for file_name in files)
    return addon.to_bytes()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


class Player:
    """Someone with a game and a folder of downloads."""

    def __init__(self, run, root, downloads):
        self.root = root
        self._run = run
        self._downloads = downloads

    def download(self, name, content):
        return write(
            self._downloads / name, zipped(content) if isinstance(content, dict) else content
        )

    def run(self, command, *arguments, status=0):
        return self._run(command, *arguments, "--game", self.root, status=status)

    def ask(self, command, *arguments, status=0):
        return json.loads(self.run(command, *arguments, "--json", status=status).stdout)

    def install(self, name, content, *options, status=0):
        return self.ask("install", self.download(name, content), *options, status=status)

    def put(self, name, content):
        """As the game does when it unpacks, or the player by hand."""
        return write(self.root / name, content)

    def read(self, name):
        path = self.root / name
        return path.read_bytes() if path.exists() else None


def actions(answer):
    return {action["path"]: action["action"] for action in answer["actions"]}


def rules(answer, *, but=("note",)):
    return [finding["rule"] for finding in answer["findings"] if finding["severity"] not in but]
