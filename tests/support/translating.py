"""Translating classic scripts with made-up files, and checking what comes out."""

from cobsmith.addon.load.open import new_addon
from cobsmith.caos.classifier import Classifier
from cobsmith.examples.sound import squeak
from cobsmith.porting.supplies import SpriteFile
from cobsmith.porting.translate.translation import translate
from cobsmith.profiles.games import Game
from tests.support.rules import findings, sprite

FRAMES = 8
MISSING_SOUND = "none"
HUGE_SPRITE = "huge"
_EXPECTED = ("port-todo", "remover-missing")
_FILES = {".c16": sprite(FRAMES), ".wav": squeak()}


class Shelf:
    """Every sprite has the same frames, and a new species is 50000 above the old."""

    def __init__(self):
        self.evened = set()

    def classifier(self, old, family, genus):
        return Classifier(family, genus, 50000 + old.species % 10000)

    def sprite(self, name):
        return SpriteFile(name, [(600, 400) if name == HUGE_SPRITE else (40, 30)] * FRAMES)

    def even_out(self, name, first, count):
        self.evened.add((name, first, count))

    def blank(self, width, height):
        return "clear", 0

    def sound(self, name):
        return None if name == MISSING_SOUND else name[:4].ljust(4, "_")


def translated(game, scripts, to="ds", shelf=None, companions=()):
    install = [each for each in scripts if not each.startswith("scrp")]
    events = [each for each in scripts if each.startswith("scrp")]
    return translate(install, events, Game(game).variant, Game(to), shelf or Shelf(), companions)


def faults(text, to="ds"):
    """The errors and warnings that `check` finds in a port's code, other than to-do marks."""
    addon = new_addon(to)
    addon.path = "port.agents"
    agent = addon.add_agent("Port")
    agent.set_scripts([text])
    uses = agent.scripts[0].facts.files
    names = {use.name + (".wav" if use.candidates[0].endswith(".wav") else ".c16") for use in uses}
    for name in names:
        addon.add_asset(name, _FILES[name[-4:]])
    agent.set_dependencies((name, None) for name in names)
    found = (each for each in findings(addon) if each.severity != "note")
    return [str(each.diagnostic()) for each in found if each.rule not in _EXPECTED]
