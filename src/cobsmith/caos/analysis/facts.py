"""What a script installs, creates, removes and needs, gathered in one walk over its commands.

A value counts if it is written out, or if the flow analysis shows that a variable holds it. Where a
value is not known, the place is listed as unknown.
"""

import hashlib
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from cobsmith.caos.analysis.arguments import (
    ClassifierSite,
    FileKind,
    candidate_names,
    classifier_site,
    file_sites,
    names_by_variable,
    resolved_forms,
)
from cobsmith.caos.classifier import ANY_CREATURE, Classifier, ScriptKey, ScriptRole
from cobsmith.caos.engine_loader import installed_keys
from cobsmith.caos.flow.analysis import first_pass
from cobsmith.caos.flow.trace import Killed, Made, Trace
from cobsmith.caos.flow.values import Relation
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.pieces import OPERATOR_WORDS, Piece, TokenKind
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.caos.syntax.tree import (
    Call,
    Command,
    Node,
    Operand,
    Program,
    ScriptSlice,
    calls_in,
    string_of,
)
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.memo import recall
from cobsmith.profiles.games import Variant


class EventScript(NamedTuple):
    key: ScriptKey
    digest: str
    """Equal for two scripts whose code differs only in layout, letter case and comments."""
    size: int
    """Its length in characters, with one separator between words and no comments."""
    offset: int


class Creation(NamedTuple):
    classifier: Classifier
    sprite: str | None
    frames: int | None
    role: ScriptRole
    offset: int

    @property
    def in_event(self) -> bool:
        """Whether another object makes it, as a vendor does its products."""
        return self.role is ScriptRole.EVENT


class Mention(NamedTuple):
    """A classifier that is searched for or asked about. Zero stands for anything."""

    classifier: Classifier
    command: str
    role: ScriptRole
    offset: int


class Kill(NamedTuple):
    classifier: Classifier
    command: str
    """What chose the victims: `enum` takes them all, `rtar` only one."""
    conditional: bool
    """Whether a `doif` picks among them."""
    role: ScriptRole
    offset: int


class ScriptRemoval(NamedTuple):
    key: ScriptKey
    role: ScriptRole
    offset: int


class FileUse(NamedTuple):
    name: str
    """As the script has it, usually without an extension. A genome's may hold `*` or `?`."""
    kind: FileKind
    candidates: tuple[str, ...]
    """The file names that would serve, in the order that the game tries them."""
    frames: int | None
    """How many the sprite must have, where the command shows that."""
    role: ScriptRole
    offset: int
    first_frame: int | None = None


class CatalogueUse(NamedTuple):
    tag: str
    entry: int | None
    """Which of its strings, from 0."""
    required: bool
    """False where the script only asks whether the tag exists."""
    role: ScriptRole
    offset: int


class Metaroom(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    background: str | None
    role: ScriptRole
    offset: int


class MapSize(NamedTuple):
    width: int
    height: int
    role: ScriptRole
    offset: int


class Subject(StrEnum):
    CREATED = "created"
    MENTIONED = "mentioned"
    KILLED = "killed"
    REMOVED_SCRIPT = "removed-script"
    FILE = "file"
    CATALOGUE_TAG = "catalogue-tag"
    METAROOM = "metaroom"
    MAP_SIZE = "map-size"


class Unknown(NamedTuple):
    """A place that would give a fact, but for a value that is computed at run time."""

    subject: Subject
    command: str
    role: ScriptRole
    offset: int


class Facts:
    """Each list is in the order of the text, and each fact has its `offset` there."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.scripts: list[EventScript] = []
        self.stray_scripts: list[EventScript] = []
        """Written out, but where the game does not install them."""
        self.created: list[Creation] = []
        self.mentions: list[Mention] = []
        self.kills: list[Kill] = []
        self.removed_scripts: list[ScriptRemoval] = []
        self.files: list[FileUse] = []
        self.catalogue_tags: list[CatalogueUse] = []
        self.metarooms: list[Metaroom] = []
        self.unknowns: list[Unknown] = []
        self.map_sizes: list[MapSize] = []
        self._traces: dict[ScriptSlice, Trace] = {}

    def trace(self, script: ScriptSlice) -> Trace:
        """The first pass of the flow analysis, which is made only for the scripts that need it."""
        if script not in self._traces:
            self._traces[script] = first_pass(script, self.program.variant)
        return self._traces[script]

    def forget_traces(self) -> None:
        """Free their memory. A trace that is asked for again is made again."""
        self._traces.clear()

    @property
    def used(self) -> list[Classifier]:
        """The classifiers that are mentioned, but neither created nor given a script here."""
        own = {creation.classifier for creation in self.created}
        own.update(script.key.classifier for script in self.scripts)
        mentioned = dict.fromkeys(mention.classifier for mention in self.mentions)
        return [classifier for classifier in mentioned if classifier not in own]


_CHOOSERS = frozenset(
    ["enum", "esee", "etch", "epas", "escn", "rtar", "star", "ttar", "ncls", "pcls", "norn"]
)
_ALSO_READ, _ALSO_READ_IN_CLASSIC = ("mapd",), ("mapd", "setv")
"""These give facts, though the table lists no references for them."""
_AS_SPELT = frozenset(TokenKind) - {TokenKind.OPERATOR, TokenKind.WORD, TokenKind.BRACKETS}


def facts_of(
    text: str, variant: Variant, limits: Limits = DEFAULT_LIMITS, policy: Policy = Policy.TYPED
) -> Facts:
    return gather(parse(text, variant, limits, policy))


def gather(program: Program) -> Facts:
    facts, installed = Facts(program), installed_keys(program)
    for script in program.scripts:
        if script in installed:
            facts.scripts.append(_event_script(installed[script], script))
        elif script.key:
            facts.stray_scripts.append(_event_script(script.key, script))
        _ScriptReader(facts, script).read()
    facts.unknowns.sort(key=lambda unknown: unknown.offset)
    return facts


def normalised_code(commands: Sequence[Command]) -> str:
    """Code with one space between words, one spelling for each, and no comments."""
    words, call_name = [], ""
    waiting: list[Operand] = [*reversed(commands)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Piece):
            words.append(node.text if node.kind in _AS_SPELT else _spelling(node, call_name))
            continue
        if isinstance(node, Call):
            words.append(call_name := node.name)
        if node.operands:
            waiting += node.operands[::-1]
    return " ".join(words)


def _spelling(token: Piece, call_name: str) -> str:
    if token.kind is TokenKind.OPERATOR:
        return OPERATOR_WORDS[token.text]
    if token.kind is TokenKind.WORD:
        return token.text if call_name in ("subr", "gsub", "goto") else token.text.lower()
    return f"[{' '.join(str(token.value).split())}]"


def _event_script(key: ScriptKey, script: ScriptSlice) -> EventScript:
    digest, length = recall(_digest_and_length, script)
    return EventScript(key, digest, len(f"scrp {key}  endm") + length, script.start)


def _digest_and_length(script: ScriptSlice) -> tuple[str, int]:
    code = normalised_code(script.commands)
    return hashlib.blake2b(code.encode("utf-8", "replace"), digest_size=12).hexdigest(), len(code)


def _telling_calls(script: ScriptSlice, variant: Variant) -> tuple[list[Call], bool]:
    """The calls that give facts, and whether the script both finds agents and kills."""
    noted = _ALSO_READ_IN_CLASSIC if variant.is_classic else _ALSO_READ
    commands = [command for command in script.commands if command.complete]
    calls = calls_in(commands)
    kills = any(command.name in ("kill", "dead") for command in commands)
    hunts = kills and any(call.name in _CHOOSERS for call in calls)
    return [call for call in calls if call.signature.references or call.name in noted], hunts


class _ScriptReader:
    def __init__(self, facts: Facts, script: ScriptSlice) -> None:
        self._facts = facts
        self._script = script
        self._role = script.role
        self._variant = facts.program.variant

    def read(self) -> None:
        calls, hunts = recall(_telling_calls, self._script, self._variant)
        for call in calls:
            for form in self._forms(call):
                self._read_call(form, call)
        if hunts:
            self._read_kills()

    def _forms(self, call: Call) -> list[Call]:
        """The call as it is written, or with each set of values that its variables have."""
        if not names_by_variable(call, self._variant):
            return [call]
        return resolved_forms(call, self._facts.trace(self._script).resolved.get(call, []))

    def _read_call(self, call: Call, written: Call) -> None:
        self._read_files(call)
        if call.name == "scrx":
            self._read_removal(call)
        elif ("tag", (0,)) in call.signature.references:
            self._read_catalogue_use(call)
        elif call.name == "addm":
            self._read_metaroom(call)
        elif call.name == "mapd":
            self._read_map_size(call)
        elif site := classifier_site(call, self._variant):
            self._read_classifier(site, written)

    def _read_files(self, call: Call) -> None:
        for node, kind, name, frames, first in file_sites(call, self._variant):
            if name is None:
                self._unknown(Subject.FILE, call.name, node)
                continue
            candidates = candidate_names(name, kind, self._variant)
            use = FileUse(name, kind, candidates, frames, self._role, node.start, first)
            self._facts.files.append(use)

    def _read_classifier(self, site: ClassifierSite, call: Call) -> None:
        classifier, facts = site.classifier, self._facts
        if classifier is None:
            self._unknown(Subject.CREATED if site.assigns else Subject.MENTIONED, call.name, call)
        elif site.assigns:
            maker = self._makers.get(call, call)
            sprites = (
                site for form in self._forms(maker)[:1] for site in file_sites(form, self._variant)
            )
            name, frames = next(
                ((each.name, each.frames) for each in sprites if each.name), (None, None)
            )
            facts.created.append(Creation(classifier, name, frames, self._role, call.start))
        else:
            facts.mentions.append(Mention(classifier, call.name, self._role, call.start))

    @cached_property
    def _makers(self) -> dict[Call, Call]:
        """In the first two games, the `new:` that each assignment of a classifier is for."""
        made = self._facts.trace(self._script).of(Made) if self._variant.is_classic else []
        return {call: each.agent.sources[0] for each in made for call in each.command.calls()}

    def _read_removal(self, call: Call) -> None:
        if numbers := call.integers(0, 4):
            removal = ScriptRemoval(ScriptKey(*numbers), self._role, call.start)
            self._facts.removed_scripts.append(removal)
        else:
            self._unknown(Subject.REMOVED_SCRIPT, call.name, call)

    def _read_catalogue_use(self, call: Call) -> None:
        node, index = call.arguments[0], call.integers(1, 1)
        if (tag := string_of(node)) is None:
            self._unknown(Subject.CATALOGUE_TAG, call.name, node)
            return
        required = call.name != "reaq"
        self._facts.catalogue_tags.append(
            CatalogueUse(tag, index[0] if index else None, required, self._role, node.start)
        )

    def _read_metaroom(self, call: Call) -> None:
        if rectangle := call.integers(0, 4):
            x, y, width, height = rectangle
            background = string_of(call.arguments[4])
            room = Metaroom(x, y, width, height, background, self._role, call.start)
            self._facts.metarooms.append(room)
        else:
            self._unknown(Subject.METAROOM, call.name, call)

    def _read_map_size(self, call: Call) -> None:
        if size := call.integers(0, 2):
            self._facts.map_sizes.append(MapSize(size[0], size[1], self._role, call.start))
        else:
            self._unknown(Subject.MAP_SIZE, call.name, call)

    def _read_kills(self) -> None:
        """Only agents that were found by their classifier, or as `norn`, say anything of others."""
        kills: dict[Kill, None] = {}
        for command, agent, conditional in self._facts.trace(self._script).of(Killed):
            for chooser in agent.sources if agent.relation is Relation.FOUND else ():
                if chooser.name not in _CHOOSERS:
                    continue
                sites = (classifier_site(form, self._variant) for form in self._forms(chooser))
                for victims in [site.classifier if site else ANY_CREATURE for site in sites]:
                    if victims:
                        kills[
                            Kill(victims, chooser.name, conditional, self._role, chooser.start)
                        ] = None
                    else:
                        self._unknown(Subject.KILLED, chooser.name, command)
        self._facts.kills.extend(kills)

    def _unknown(self, subject: Subject, command: str, node: Node) -> None:
        self._facts.unknowns.append(Unknown(subject, command, self._role, node.start))
