"""Renaming a file of an add-on, together with the scripts and tags that name it.

The places in a script come from its syntax tree and the command table's references, so a comment
or a message that has the same word is never touched. Nothing changes unless all of it can.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset, Item
from cobsmith.addon.script import SCRIPT_TAG, Script
from cobsmith.caos.analysis.arguments import FileKind, FileSite, candidate_names, file_sites
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import Error, Leaf, Token, string_of
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.edits.changes import TextChange
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, safe_name, split_suffix, suffix_of
from cobsmith.profiles.games import Game, games_of
from cobsmith.sourcetext import TextEdit, apply_edits

_KINDS = {
    ".wav": FileKind.SOUND,
    ".blk": FileKind.BACKGROUND,
    ".gen": FileKind.GENOME,
    ".cos": FileKind.SCRIPT,
}
FILE_TAG = re.compile("Dependency [0-9]+|Agent Animation File|Egg Glyph File( 2)?|Web Icon")
"""The tags whose value is a file's name."""
GALLERY_TAG = re.compile("Agent Animation Gallery|Egg Gallery (fe)?male|Web Icon")
"""The tags whose value is a sprite's name without its extension. `Web Icon` may be either."""
_STEM_TAGS = {
    FileKind.SPRITE: GALLERY_TAG,
    FileKind.GENOME: re.compile("Genetics File|(Mother|Father) Genetic File"),
}
_FOUR_CHARACTERS = re.compile(r"[\w!#$%&'()+@^`{}~-]{4}", re.ASCII)


class Renamed(NamedTuple):
    texts: list[TextChange]
    warnings: list[Diagnostic]
    """Places that may mean the file too, and were left alone."""


def kind_of(name: str, game: Game) -> FileKind | None:
    """How scripts refer to a file of this name. None if no command names such a file."""
    suffix = suffix_of(name)
    return FileKind.SPRITE if suffix in game.profile.sprite_suffixes else _KINDS.get(suffix)


def has_four_characters(name: str, game: Game) -> bool:
    """Whether scripts of `game` find a file of this kind by a name of exactly four characters."""
    kind = kind_of(name, game)
    return kind is FileKind.SOUND or (kind is not None and game.variant.is_classic)


def namesakes(name: str, game: Game) -> list[str]:
    """The files that a script cannot tell from `name`, since it gives no extension."""
    if kind_of(name, game) is not FileKind.SPRITE:
        return [name]
    return [split_suffix(name)[0] + suffix for suffix in game.profile.sprite_suffixes]


def require_usable_name(name: str, game: Game) -> None:
    """Raise if no script of `game` could name a file called `name`."""
    kind, (stem, suffix) = kind_of(name, game), split_suffix(name)
    if has_four_characters(name, game) and not _FOUR_CHARACTERS.fullmatch(stem):
        example = re.sub("[^a-z0-9]", "", stem.lower()).ljust(4, "0")[:4] + suffix
        raise CobsmithError(
            f"{game.profile.title} finds a {kind} by exactly four characters, "
            f'so no script can use "{name}"',
            remedy=f"choose four letters or digits, such as {example}",
        )


def rename_file(addon: AddOn, asset: Asset, new: str) -> Renamed:
    """Change `addon` in memory. Refused where a script computes a name that may be this file's."""
    if new == asset.name:
        return Renamed([], [])
    _require_free(addon, asset, new, games_of(addon.generation)[-1])
    return _rename(addon, asset.name, new, asset)


def rename_uses(addon: AddOn, old: str, new: str) -> Renamed:
    """Make the scripts and tags ask for `new`, where the file itself lies outside the add-on."""
    return _rename(addon, old, new, None)


def _rename(addon: AddOn, old: str, new: str, asset: Asset | None) -> Renamed:
    game = games_of(addon.generation)[-1]
    renaming = _Renaming(addon, old, new, game)
    scripts = {
        script: (agent, renaming.in_script(script))
        for agent in addon.agents
        for script in agent.all_scripts
    }
    tags = [(item, *tag) for item in addon.items for tag in renaming.in_tags(item)]
    packed = {file: renaming.in_file(file) for file in addon.assets if _is_script(file)}

    texts = []
    if asset:
        texts.append(TextChange(asset.location, old, new))
        asset.rename(new)
    for script, (agent, text) in scripts.items():
        if text != script.text:
            agent.replace_script(script, text)
            after = next(each for each in agent.all_scripts if each.text == text)
            texts.append(TextChange(script.location, script.source, after.source))
    for item, tag, before, value in tags:
        item.tags[tag] = value
        texts.append(TextChange(item.locate(tag), before, value))
    for file, change in packed.items():
        if change.after != change.before:
            file.replace(codepage.encode(change.after))
            texts.append(change)
    texts += _relist(addon, renaming) if game is Game.C2 else []
    return Renamed(texts, list(dict.fromkeys(renaming.warnings)))


def _is_script(asset: Asset) -> bool:
    return suffix_of(asset.name) == ".cos"


def _require_free(addon: AddOn, asset: Asset, new: str, game: Game) -> None:
    if not asset.is_file:
        raise CobsmithError("only a file can be renamed, and this is another kind of block")
    codepage.encode(new, f'the name "{new}"')
    if new != safe_name(new):
        raise CobsmithError(f'"{new}" cannot be a file\'s name', remedy=f'try "{safe_name(new)}"')
    if suffix_of(new) != (suffix := suffix_of(asset.name.strip())):
        message = "another extension would not make it another kind of file"
        raise CobsmithError(message, remedy=f'keep "{suffix}"')
    require_usable_name(new, game)
    rivals = set(map(name_key, namesakes(new, game)))
    for other in addon.assets:
        if other is not asset and name_key(other.name) in rivals:
            raise CobsmithError(
                f'there is a file "{other.name}" already', remedy="choose another name"
            )


def _relist(addon: AddOn, renaming: "_Renaming") -> Iterator[TextChange]:
    """A C2 COB keeps its dependencies in a list, and not in tags."""
    for agent in addon.agents:
        listed = agent.dependencies
        stale = [each for each in listed if name_key(each.name) == name_key(renaming.old)]
        agent.set_dependencies((renaming.new if d in stale else d.name, d.category) for d in listed)
        yield from (TextChange(each.location, each.name, renaming.new) for each in stale)


class _Renaming:
    """Works out the new texts, and changes nothing."""

    def __init__(self, addon: AddOn, old: str, new: str, game: Game) -> None:
        self.old, self.new = old, new
        self.warnings: list[Diagnostic] = []
        self._limits, self._variant = addon.limits, game.variant
        self._kind = kind_of(old.strip(), game)
        self._packed = {name_key(old), *(name_key(asset.name) for asset in addon.assets)}
        self._old_stem = split_suffix(name_key(old))[0]
        self._in_scripts = new if self._kind is FileKind.SCRIPT else split_suffix(new)[0]

    def in_script(self, script: Script) -> str:
        edits, known = [], set()
        program = script.facts.program
        for call in (call for command in program.commands for call in command.calls()):
            for site in file_sites(call, script.variant):
                *_, leaf = site.node.leaves()  # A classic genome is `tokn` and then its name.
                known.add(leaf)
                if site.kind is self._kind and self._is_meant(site, script):
                    edits.append(TextEdit(leaf.start, leaf.end, self._spelt_like(leaf)))
        for leaf in program.leaves():
            if leaf not in known and self._may_mean(leaf):
                self._leave_alone(script.locate(leaf.start))
        return apply_edits(script.text, edits)

    def in_file(self, asset: Asset) -> TextChange:
        text = codepage.decode(asset.read())
        return TextChange(asset.location, text, self._in_text(text, asset.location))

    def in_tags(self, item: Item) -> Iterator[tuple[str, str, str]]:
        """Each tag that must change, with its old and its new value."""
        stem_tag = _STEM_TAGS.get(self._kind) if self._kind else None
        parts = {s.location.part for s in item.all_scripts} if isinstance(item, Agent) else set()
        for tag, value in item.tags.items():
            if not isinstance(value, str):
                continue
            if FILE_TAG.fullmatch(tag) and name_key(value) == name_key(self.old):
                yield tag, value, self.new
            elif stem_tag and stem_tag.fullmatch(tag) and self._names_it(value, item.locate(tag)):
                yield tag, value, self._in_scripts
            elif SCRIPT_TAG.fullmatch(tag) and tag not in parts:  # It lies past the count.
                after = self._in_text(value, item.locate(tag))
                yield from [(tag, value, after)] if after != value else []
            elif name_key(value) == name_key(self.old):
                self._leave_alone(item.locate(tag))

    def _leave_alone(self, at: Location) -> None:
        remedy = "it was left alone; change it by hand if it does"
        self.warnings.append(Diagnostic(f"this may mean {self.old} too", at, remedy))

    def _in_text(self, text: str, at: Location) -> str:
        return self.in_script(Script(text, ScriptRole.FILE, self._variant, at, self._limits))

    def _is_meant(self, site: FileSite, script: Script) -> bool:
        at = script.locate(site.node.start)
        if site.name is not None:
            return self._names_it(site.name, at)
        facts, place = script.facts, site.node.start
        values = [use.name for use in facts.files if use.offset == place]
        is_known = values and all(unknown.offset != place for unknown in facts.unknowns)
        if is_known and not any(self._names_it(value, at) for value in values):
            return False
        raise CobsmithError(
            f"the name of a {site.kind} is worked out here as the script runs, "
            f"and may be {self.old}",
            at,
            "write the name out there, then rename the file",
        )

    def _names_it(self, name: str, at: Location) -> bool:
        assert self._kind
        if self._kind is FileKind.GENOME and {"*", "?"} & set(name):
            pattern = name.lower().replace("[", "[[]")
            stems = (self._old_stem, self._in_scripts.lower())
            if len({fnmatchcase(stem, pattern) for stem in stems}) > 1:
                message = f'the pattern "{name}" would find other genomes than it does now'
                raise CobsmithError(message, at, "change the pattern first, or choose another name")
            return False
        tried = [*candidate_names(name, self._kind, self._variant)]
        if self._kind is FileKind.SOUND:
            tried.append(f"{name}.wav")  # The game misses a longer name, but its author meant it.
        found = (key for key in map(name_key, tried) if key in self._packed)
        return next(found, None) == name_key(self.old)

    def _spelt_like(self, leaf: Leaf) -> str:
        kind = leaf.kind if isinstance(leaf, Token) else TokenKind.WORD
        forms = {TokenKind.STRING: '"{}"', TokenKind.BRACKETS: "[{}]"}
        return forms.get(kind, "{}").format(self._in_scripts)

    def _may_mean(self, leaf: Leaf) -> bool:
        """As in `pray file`, a music track, code in a string, or code that could not be read."""
        if isinstance(leaf, Error):
            return self._old_stem in leaf.text.lower()
        string = name_key(string_of(leaf) or "")
        return name_key(self.old) in string or f'"{self._old_stem}"' in string
