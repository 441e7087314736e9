"""Compiling CAOS2Cob: a .cos file whose comments describe its COB for Creatures 1 or 2."""

import re
from collections.abc import Iterator

from cobsmith.addon.agent import Agent
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.containers.cob1 import Cob1AddOn, Cob1Agent
from cobsmith.addon.containers.cob2 import INSTALL_SCRIPT, REMOVE_SCRIPT, Cob2AddOn, Cob2Agent
from cobsmith.addon.script import Anchor
from cobsmith.addon.tags import Value
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.detect import detect_variant
from cobsmith.files.names import split_suffix
from cobsmith.formats.cob1 import Cob1File, Cob1Record
from cobsmith.formats.cob2 import UNLIMITED, AgentChunk, Cob2File
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.profiles.games import Game, Variant
from cobsmith.sources.caos2cob.directives import NAME_SETTINGS, CobDirectives, read_cob_directives
from cobsmith.sources.caos2cob.files import add_listed_files, add_used_files, read_thumbnail
from cobsmith.sources.caos2cob.scripts import Piece, join, read_pieces
from cobsmith.sources.context import BuildContext
from cobsmith.sources.recognise import COB_HEADER
from cobsmith.sources.token import Typed

LAST_DAY = RawDate(9999, 12, 31)
"""When a C1 COB expires, unless its source says otherwise."""

_NOT_FIELDS = {*NAME_SETTINGS, "Cob File", "Thumbnail"}
_ONLY_FOR = {"Remover Name": Game.C1, "Last Usage Date": Game.C2}
_RANGES = {
    "Quantity": range(-1, 1 << 16),
    "Installs Used": range(1 << 16),
    "Sprinkle": range(1 << 16),
    "Reuse Interval": range(1 << 32),
    "Version": range(1 << 8),
    "Revision": range(1 << 8),
}
_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def compile_caos2cob(workspace: BuildContext) -> Compiled:
    wanted = read_cob_directives(workspace.text)
    game, name = _game(wanted, workspace), _name(wanted, workspace)
    given = wanted.settings.get("Cob File")
    file_name = workspace.output_name(given.value if given else None, ".cob")
    pieces = list(_pieces(wanted, game.variant, workspace))
    build = _c1_agent if game is Game.C1 else _c2_agent
    agent = build(wanted, pieces, workspace, file_name)
    agent.rename(name.storable())
    agent.origins[""] = [Anchor(0, name.at)]
    _set_fields(agent, wanted)
    add_listed_files(agent, wanted.listed, workspace)
    if isinstance(agent, Cob1Agent):
        _add_rcb(agent, wanted, _of_kind(ScriptRole.REMOVE, pieces), workspace)
        add_used_files(agent, workspace)
    return workspace.finish(agent.addon, file_name)


def _game(wanted: CobDirectives, workspace: BuildContext) -> Game:
    header = COB_HEADER.search(workspace.text.text)
    game = Game(header["game"].lower()) if header and header["game"] else None
    for named in (Game.C1, Game.C2):
        if setting := wanted.settings.get(f"{named.name}-Name"):
            if game not in (None, named):
                message = f"this is for {named.profile.title}, but the file is for {game.name}"
                setting.name.complain(message, "a file describes one agent, for one game")
            game = game or named
    if game is None:
        variant = detect_variant(workspace.text.text, (Variant.C1, Variant.C2), workspace.limits)
        game = Game(variant.value)
        message = f"no game is named; by its code, this is taken to be for {game.profile.title}"
        workspace.text.warn(0, message, f"start the file with **CAOS2Cob {game.name}")
    return game


def _name(wanted: CobDirectives, workspace: BuildContext) -> Typed:
    names = [setting for key, setting in wanted.settings.items() if key in NAME_SETTINGS]
    if not names:
        remedy = 'add a line such as *# C1-Name "name" or *# C2-Name "name"'
        workspace.text.complain(0, "the agent has no name", remedy)
        return Typed("", workspace.text, 0, 0)
    if "Agent Name" in wanted.settings and len({name.value.value for name in names}) > 1:
        names[-1].name.complain("the agent already has another name", "keep one")
    return names[0].value


def _pieces(wanted: CobDirectives, variant: Variant, workspace: BuildContext) -> Iterator[Piece]:
    seen, limits = {workspace.main.resolve()}, workspace.limits
    for command, kind in (("Iscr", ScriptRole.INSTALL), ("Rscr", ScriptRole.REMOVE)):
        for source in workspace.read_texts(wanted.files(command), set(seen)):
            for piece in read_pieces(source, variant, limits):
                if piece.role is kind or not piece.marked:
                    yield piece._replace(role=kind)
                else:
                    message = f"this script is left out, as its file is named by {command}"
                    source.warn(piece.start, message, "name the file with Link")
    for source in (workspace.text, *workspace.read_texts(wanted.files("Link"), seen)):
        for piece in read_pieces(source, variant, limits):
            if not piece.marked:
                remedy = 'put install code between "iscr" and "endm"'
                piece.source.warn(piece.start, "this code is in no script, and is left out", remedy)
            yield piece


def _of_kind(kind: ScriptRole, pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.role is kind]


def _one_script(agent: Agent, part: str, pieces: list[Piece]) -> str:
    if not pieces:
        return ""
    text, agent.origins[part] = join(pieces)
    return text


def _scripts(agent: Agent, part: str, pieces: list[Piece]) -> list[str]:
    return [_one_script(agent, f"{part} {n}", [piece]) for n, piece in enumerate(pieces, 1)]


def _c1_agent(
    wanted: CobDirectives, pieces: list[Piece], workspace: BuildContext, file_name: str
) -> Agent:
    record = Cob1Record(quantity=UNLIMITED, expiry=LAST_DAY)
    record.picture = _thumbnail(wanted, Game.C1, workspace)
    (agent,) = Cob1AddOn(
        Cob1File([record]), workspace.output_path(file_name), workspace.limits
    ).items
    installs = _of_kind(ScriptRole.INSTALL, pieces)
    record.event_scripts = _scripts(agent, "Event script", _of_kind(ScriptRole.EVENT, pieces))
    record.install_scripts = _scripts(agent, "Install script", installs)
    if len(installs) > 1 and "Sprinkle" not in wanted.settings:
        installs[1].source.warn(
            installs[1].start,
            "with several install scripts, each injection runs only one, the last first",
            "add *# Sprinkle = true to run them all, or *# Sprinkle = false if that is meant",
        )
    return agent


def _c2_agent(
    wanted: CobDirectives, pieces: list[Piece], workspace: BuildContext, file_name: str
) -> Cob2Agent:
    chunk = AgentChunk(thumbnail=_thumbnail(wanted, Game.C2, workspace))
    (agent,) = Cob2AddOn(
        Cob2File([chunk]), workspace.output_path(file_name), workspace.limits
    ).items
    chunk.event_scripts = _scripts(agent, "Event script", _of_kind(ScriptRole.EVENT, pieces))
    chunk.install_script = _one_script(agent, INSTALL_SCRIPT, _of_kind(ScriptRole.INSTALL, pieces))
    chunk.remove_script = _one_script(agent, REMOVE_SCRIPT, _of_kind(ScriptRole.REMOVE, pieces))
    return agent


def _thumbnail(wanted: CobDirectives, game: Game, workspace: BuildContext) -> Thumbnail:
    given = wanted.settings.get("Thumbnail")
    return read_thumbnail(given.value, game, workspace) if given else Thumbnail()


def _add_rcb(
    agent: Cob1Agent, wanted: CobDirectives, pieces: list[Piece], workspace: BuildContext
) -> None:
    given = wanted.settings.get("Remover Name")
    truth = _TRUTHS.get(given.value.value.lower()) if given else None
    if not pieces or truth == 0:
        return
    usual = f"{split_suffix(agent.addon.file_name)[0]}.rcb"
    name = workspace.output_name(given.value, ".rcb") if given and truth is None else usual
    record = Cob1Record(name=f"{agent.name} Remover", expiry=LAST_DAY)
    rcb = Cob1AddOn(Cob1File([record]), workspace.output_path(usual), workspace.limits)
    record.install_scripts = [_one_script(rcb.items[0], "Install script 1", pieces)]
    if given is None or name.lower() == usual.lower():
        agent.addon.rcb = rcb
    elif not name.lower().endswith(".rcb"):
        given.value.complain("a remover's name ends in .rcb", f"for a script, write *# Rscr {name}")
    else:
        given.value.warn(f'the Injector looks for a remover only under the name "{usual}"')
        agent.addon.add_asset(name, rcb.to_bytes()).origin = given.value.at


def _set_fields(agent: Agent, wanted: CobDirectives) -> None:
    for field, (name, value) in wanted.settings.items():
        if field in agent.tags:
            agent.tags[field] = _field_value(field, value)
            agent.origins[field] = [Anchor(0, name.at)]
        elif field not in _NOT_FIELDS and _ONLY_FOR.get(field) is not agent.game:
            name.warn(f'a {agent.game.profile.title} COB has no "{field}", so this line is ignored')


def _field_value(field: str, typed: Typed) -> Value:
    if field == "Sprinkle" and typed.value.lower() in _TRUTHS:
        return _TRUTHS[typed.value.lower()]
    if field in _RANGES:
        number = typed.integer(_RANGES[field])
        return UNLIMITED if number < 0 else number
    if field.endswith("Date"):
        return _date(typed)
    if "\0" in typed.value:
        typed.complain("text in a COB cannot hold a NUL")
    return typed.storable()


def _date(typed: Typed) -> str:
    found = re.fullmatch("[0-9]{1,4}-([0-9]{1,2})-([0-9]{1,2})", typed.value)
    if found and int(found[1]) <= 12 and int(found[2]) <= 31:
        return typed.value
    if typed.value.lower() != "never":
        typed.complain(
            f'"{typed.value}" is not a date', "write the year, month and day: 2030-12-31"
        )
    return "never"
