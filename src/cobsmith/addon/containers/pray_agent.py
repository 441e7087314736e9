"""Agents, eggs and blueprints of Creatures 3 and Docking Station, read from their tags."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from cobsmith.addon.agent import Agent, Dependency, Preview
from cobsmith.addon.containers.pray_blocks import BlockItem
from cobsmith.addon.script import Script
from cobsmith.addon.tags import Value
from cobsmith.caos.classifier import Classifier, ScriptRole
from cobsmith.codepage import readable
from cobsmith.formats.tags import TagLists
from cobsmith.profiles.games import Game

REMOVE_SCRIPT = "Remove script"
BLOCK_IDS = {Game.C3: "AGNT", Game.DS: "DSAG"}

_LISTINGS = {
    "AGNT": (Game.C3, "the Creatures 3 Creator"),
    "DSAG": (Game.DS, "the Docking Station injector"),
    "DSGB": (Game.DS, "the Garden Box of Docking Station"),
    "EGGS": (Game.DS, "the egg layers of Creatures 3 and Docking Station"),
}
AGENT_IDS = frozenset(_LISTINGS)

_NUMBER = "([1-9][0-9]{0,8})"
_SCRIPT = re.compile(f"Script {_NUMBER}")
_DEPENDENCY = re.compile(f"Dependency {_NUMBER}")
_DEPENDENCY_TAG = re.compile(f"Dependency (Count|(Category )?{_NUMBER})")
_LOOP = 255
_LONGEST_ANIMATION = 4096


class PrayAgent(BlockItem, Agent):
    description_tag = "Agent Description"

    @property
    def _game(self) -> Game:
        return _LISTINGS[self.block_id][0]

    def _move_to(self, game: Game) -> None:
        if game not in BLOCK_IDS or self.block_id not in BLOCK_IDS.values():
            super()._move_to(game)
        self._block = replace(self._block, id=BLOCK_IDS[game])
        self._scripts.clear()  # They were read in the other game's variant of CAOS.

    @property
    def listed_in(self) -> str:
        return _LISTINGS[self.block_id][1]

    @property
    def plain_tags(self) -> dict[str, Value]:
        shown = {script.location.part for script in self.all_scripts}
        return {
            name: value
            for name, value in self.tags.items()
            if name not in shown and name != "Script Count" and not _DEPENDENCY_TAG.fullmatch(name)
        }

    @property
    def scripts(self) -> tuple[Script, ...]:
        declared = self.tags.number("Script Count")
        return tuple(
            self._script(f"Script {number}", text, ScriptRole.FILE)
            for number, text in self._numbered(_SCRIPT)
            if declared is None or number <= declared
        )

    def set_scripts(self, texts: Sequence[str]) -> None:
        tags: dict[str, Value] = {f"Script {n}": text for n, text in enumerate(texts, 1)}
        self._replace_tags(_SCRIPT, {**tags, "Script Count": len(texts)})

    def replace_scripts(self, texts: Mapping[Script, str]) -> None:
        self.tags.update((str(script.location.part), text) for script, text in texts.items())

    @property
    def removers(self) -> tuple[Script, ...]:
        text = self.tags.text(REMOVE_SCRIPT) or ""
        return (self._script(REMOVE_SCRIPT, text, ScriptRole.REMOVE),) if text.strip() else ()

    def set_remover(self, text: str | None) -> None:
        if text is None:
            self.tags.pop(REMOVE_SCRIPT, None)
        else:
            self.tags[REMOVE_SCRIPT] = text

    @property
    def dependencies(self) -> tuple[Dependency, ...]:
        return tuple(
            self._dependency(number, name, self.tags.number(f"Dependency Category {number}"))
            for number, name in self._numbered(_DEPENDENCY)
        )

    @property
    def declared_dependency_count(self) -> int:
        declared = self.tags.number("Dependency Count")
        return len(self.dependencies) if declared is None else max(declared, 0)

    def _store_dependencies(self, files: Sequence[tuple[str, int]]) -> None:
        tags: dict[str, Value] = {"Dependency Count": len(files)}
        for number, (name, category) in enumerate(files, 1):
            tags |= {f"Dependency {number}": name, f"Dependency Category {number}": category}
        self._replace_tags(_DEPENDENCY_TAG, tags)

    @property
    def preview(self) -> Preview | None:
        return self._preview("Agent Animation File", "Agent Animation String")

    @property
    def preview_files(self) -> set[str]:
        tags = ("Agent Animation File", "Egg Glyph File", "Egg Glyph File 2")
        return {name for tag in tags if (name := self.tags.text(tag))}

    def set_preview(self, picture: bytes) -> None:
        from cobsmith.addon.preview import preview_sprite  # It loads numpy.

        name, content = preview_sprite(self.name, picture, self.addon.limits)
        self.addon.add_asset(name, content)
        self.tags.update(self._preview_tags(name, name.rpartition(".")[0]))

    def _preview_tags(self, sprite: str, gallery: str) -> dict[str, Value]:
        return {
            "Agent Animation File": sprite,
            "Agent Animation Gallery": gallery,
            "Agent Animation String": "0",
            "Agent Sprite First Image": 0,
        }

    def _preview(self, file_tag: str, animation_tag: str) -> Preview | None:
        sprite = self.tags.text(file_tag)
        if not sprite:
            return None
        first = self.tags.number("Agent Sprite First Image") or 0
        animation = (self.tags.text(animation_tag) or "")[:_LONGEST_ANIMATION]
        poses = [int(n) for n in re.findall("[0-9]{1,3}", animation)]
        poses = poses[: poses.index(_LOOP)] if _LOOP in poses else poses
        return Preview(sprite, tuple(first + pose for pose in poses or [0]))

    def _numbered(self, pattern: re.Pattern[str]) -> list[tuple[int, str]]:
        found = ((pattern.fullmatch(name), text) for name, text in self.tags.lists.strings)
        return sorted({int(match[1]): text for match, text in found if match}.items())

    def _replace_tags(self, family: re.Pattern[str], tags: dict[str, Value]) -> None:
        self.tags.update(tags)
        for name in [name for name in self.tags if family.fullmatch(name) and name not in tags]:
            del self.tags[name]


class Egg(PrayAgent):
    """A breed's entry in the egg layers."""

    kind = "egg"
    games = (Game.C3, Game.DS)

    @property
    def preview(self) -> Preview | None:
        return self._preview("Egg Glyph File", "Egg Animation String")

    def _preview_tags(self, sprite: str, gallery: str) -> dict[str, Value]:
        return {
            "Egg Glyph File": sprite,
            "Egg Glyph File 2": sprite,
            "Egg Gallery male": gallery,
            "Egg Gallery female": gallery,
            "Egg Animation String": "0",
        }


# Few files hold a blueprint, so these are compiled when they are first used.
_CREATION = r"(?i)new:\s+(?:simp|comp)\s+1\s+1\s+100\s"
_ASSIGNMENT = (
    r'(?i)\bset[vs]\s+avar\s+targ\s+([0-9]{1,2})\s+(?:"((?:[^"\\]|\\.)*+)"|([0-9]{1,9})\b)'
)
_TITLE = 98
_GADGETS = range(50, _TITLE, 4)


def is_blueprint(lists: TagLists) -> bool:
    """A blueprint has no block type of its own, and is known by its picture and its script."""
    if ("Agent Animation Gallery", "pick-ups") not in lists.strings:
        return False
    script = dict(lists.strings).get("Script 1", "")
    return bool(re.search(_CREATION, script) and re.search(_ASSIGNMENT, script))


class Blueprint(PrayAgent):
    """A saved machine. Its script puts the title and gadgets in an object's variables."""

    kind = "blueprint"
    games = (Game.C3, Game.DS)

    @property
    def title(self) -> str:
        return str(self._variables().get(_TITLE) or self.name)

    @property
    def gadgets(self) -> tuple[Classifier, ...]:
        """The gadgets that it connects."""
        numbers = {n: value for n, value in self._variables().items() if isinstance(value, int)}
        slots = (Classifier(*(numbers.get(n + i, 0) for i in range(3))) for n in _GADGETS)
        return tuple(takewhile(any, slots))

    @property
    def particulars(self) -> dict[str, str]:
        return {"Blueprint of": self.title, "Gadgets": ", ".join(map(str, self.gadgets))}

    def _variables(self) -> dict[int, int | str]:
        assignments = re.findall(_ASSIGNMENT, self.tags.text("Script 1") or "")
        return {
            int(variable): int(number) if number else readable(re.sub(r"\\(.)", r"\1", text))
            for variable, text, number in assignments
        }
