"""COBs of Creatures 1 and 2 as one PRAY file: translated scripts, files, help and tags."""

import re
from collections.abc import Callable, Iterator, Sequence

from cobsmith import codepage
from cobsmith.addon.agent import Agent
from cobsmith.addon.load.open import new_addon
from cobsmith.addon.preview import thumbnail_frame
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic, Location, count, listing
from cobsmith.edits.dependencies import derive_dependencies
from cobsmith.edits.remover import Footprint, remover_script
from cobsmith.errors import located
from cobsmith.formats.sprites.records import Frame
from cobsmith.formats.tokens import quoted
from cobsmith.porting.frames import blank_frame
from cobsmith.porting.injections import Injection
from cobsmith.porting.materials import CobSupplies, Materials
from cobsmith.porting.notes import CannotPortError, Fit, Note
from cobsmith.porting.original import Port, author_of, one_line
from cobsmith.porting.sister.tags import BIOENERGY
from cobsmith.porting.translate.translation import translate
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress
from cobsmith.remedies import Means, by

_SCRIPT = "Script 1"
_LONGEST_COMMENT = 900
"""Docking Station breaks a line after 1,023 characters, even within a comment."""
_PLAIN_REMOVAL = frozenset({"inst", "enum", "kill", "next", "scrx", "endm", "rscr"})

Refusal = tuple[Injection, CannotPortError]


def port_cobs(
    injections: Sequence[Injection],
    target: Game,
    new_materials: Callable[[], Materials],
    progress: Progress,
) -> tuple[Port, list[Refusal]]:
    """Port the injections that can be ported, and give the reason for each of the rest."""
    refusals: list[Refusal] = []
    while True:
        porter, accepted = _Porter(target, new_materials()), []
        for done, injection in enumerate(injections, 1):
            try:
                with located(injection.original.addon.path, injection.title):
                    porter.add(injection)
                accepted.append(injection)
            except CannotPortError as error:
                refusals.append((injection, error))
            progress(done, len(injections))
        if len(accepted) == len(injections):
            return porter.finish(), refusals
        # A refused agent has taken files and numbers, so the rest start afresh.
        injections = accepted


class _Porter:
    def __init__(self, target: Game, materials: Materials) -> None:
        self._materials = materials
        self._target = target
        self._port = Port(new_addon(target, limits=materials.limits))
        self._help: dict[Classifier, tuple[str, str]] = {}

    def add(self, injection: Injection) -> None:
        old, title = injection.agent, self._materials.namer.title(injection.title)
        supplies = CobSupplies(self._materials, injection)
        text, notes = translate(
            [script.text for script in injection.install],
            [script.text for script in injection.events],
            old.variant,
            self._target,
            supplies,
            [script.text for script in injection.companions],
        )
        heading = _heading(old, title)
        shift = heading.count("\n")
        notes = [note._replace(line=note.line and note.line + shift) for note in notes]

        agent = self._port.addon.add_agent(title, self._target)
        agent.set_scripts([heading + text])
        footprint = Footprint.of(agent.scripts)
        self._give_remover(agent, footprint)
        self._describe(agent, old)
        for classifier in footprint.created:
            self._help.setdefault(classifier, (title, _help_text(old)))
        self._port.agents.append(agent)
        self._port.originals.append(old)
        self._port.notes += (n.placed(Location(block=title, part=_SCRIPT)) for n in notes)
        self._port.notes += (n.placed(Location(block=title)) for n in _lost_customs(injection))

    def _give_remover(self, agent: Agent, footprint: Footprint) -> None:
        """A script cannot be deleted while it runs, so every class that has scripts is killed."""
        classes = dict.fromkeys([*footprint.created, *(k.classifier for k in footprint.installed)])
        agent.set_remover(remover_script(classes, footprint.installed, agent.variant))

    def _describe(self, agent: Agent, old: Agent) -> None:
        agent.description = _description(old)
        sprite, number = self._materials.extra_frame("preview", self._portrait(agent, old))
        agent.tags.update(
            {
                "Agent Animation File": sprite.name,
                "Agent Animation Gallery": sprite.stem,
                "Agent Animation String": str(number),
            }
        )
        agent.tags.update(BIOENERGY if self._target is Game.C3 else {"Agent Sprite First Image": 0})
        if author := author_of(old):
            agent.tags["Agent Author"] = author
        if url := (old.tags.text("Author URL") or "").strip():
            agent.tags.update({"Web URL": url, "Web Label": author or url})

    def _portrait(self, agent: Agent, old: Agent) -> Frame:
        """The Injector's picture, or else the first frame that the agent shows."""
        if (preview := old.preview) and preview.thumbnail:
            picture = thumbnail_frame(preview.thumbnail, old.game)
            if picture.opaque.any():
                return picture
        frames = {sprite.stem: sprite.frames for sprite in self._materials.sprites}
        uses = (use for script in agent.scripts for use in script.facts.files)
        shown = (each for use in uses for each in frames.get(use.name, [])[use.first_frame or 0 :])
        return next((frame for frame in shown if frame.opaque.any()), blank_frame(0, 0))

    def finish(self) -> Port:
        port, materials = self._port, self._materials
        # The translator also asks about the objects of a COB's companions.
        used = {name for a in port.agents for name in derive_dependencies(a, materials.names)}
        for name, content in materials.files(used):
            port.addon.add_asset(name, content)
        if self._help:
            name = materials.namer.file(f"{materials.stem}.catalogue")
            port.addon.add_asset(name, codepage.encode(_catalogue(self._help)))
        packed = [asset.name for asset in port.addon.assets]
        for agent in port.agents:
            agent.set_dependencies((name, None) for name in derive_dependencies(agent, packed))
        for sprite in materials.sprites:
            if sprite.name in used and sprite.is_padded:
                message = (
                    "frames are padded to one size, since a frame that grows into a wall or a "
                    "floor is an error. Each picture stands at the bottom centre"
                )
                note = Note(Fit.APPROXIMATE, "padding", message)
                port.notes.append(note.placed(Location(block=sprite.name)))
        if missing := materials.missing_sounds:
            message = f"the port does without {listing(missing, 8)}, which did not come with it"
            remedy = by(Means.OLD_GAME, "to keep the sounds, name the old game's folder")
            port.warnings.append(Diagnostic(message, remedy=remedy))
        code = " ".join(script.text for agent in port.agents for script in agent.scripts)
        given = materials.namer.classifiers
        port.classifiers = [(old, new) for old, new in given if re.search(rf"\b{new}\b", code)]
        port.renamed = [(old, new) for old, new in dict.fromkeys(materials.renamed) if new in used]
        return port


def _heading(old: Agent, title: str) -> str:
    """With whatever the COB says of its author, who is to be asked before the port is shared."""
    said = {
        "A port of": f"{title}, from {old.game.profile.title}.",
        "It is still the work of": f"{author_of(old) or 'its author'}.",
        "Contact:": old.tags.text("Author Email") or "",
        "The author adds:": old.tags.text("Comments") or "",
    }
    # The fixed words come first, so that no stranger's text can make a directive of a comment.
    lines = ((lead, one_line(text, _LONGEST_COMMENT)) for lead, text in said.items())
    return "".join(f"* {lead} {text}\n" for lead, text in lines if text) + "\n"


def _description(old: Agent) -> str:
    text = re.sub(r"\r\n?", "\n", old.description).replace("\0", "").strip()
    return text or f"Ported from {old.game.profile.title}."


def _help_text(old: Agent) -> str:
    return _description(old) + (f"\nBy {author_of(old)}." if author_of(old) else "")


def _catalogue(help_texts: dict[Classifier, tuple[str, str]]) -> str:
    entries = (
        f'\nTAG "Agent Help {classifier}"\n{quoted(title)}\n{quoted(text)}\n'
        for classifier, (title, text) in help_texts.items()
    )
    return "# What Agent Help shows for each object: its title, then its text.\n" + "".join(entries)


def _lost_customs(injection: Injection) -> Iterator[Note]:
    """What the classic Injectors do, and the later injectors do not."""
    old = injection.agent
    quantity, expires, interval, _ = old.supply
    limits = {
        f"the quantity of {quantity}": quantity is not None,
        f"the expiry date of {expires}": expires,
        f"the wait of {count(interval, 'second')} between injections": interval,
    }
    if lost := [limit for limit, is_set in limits.items() if is_set]:
        yield Note(Fit.DROPPED, "supply", f"{listing(lost)}: it can now be injected at any time")
    if injection.alternatives > 1:
        message = (
            f"each injection ran the next of {injection.alternatives} install scripts. "
            "Those that differ in more than a place are now separate agents"
        )
        yield Note(Fit.APPROXIMATE, "install-scripts", message)
    commands = (command for script in old.removers for command in script.facts.program.commands)
    if extras := [command.name for command in commands if command.name not in _PLAIN_REMOVAL]:
        message = f"the old remover also used {listing(extras)}. The new remover is derived"
        yield Note(Fit.DROPPED, "remover", message)
