"""Compiling CAOS2Cob: a .cos file whose comments describe its COB for Creatures 1 or 2."""

import re
from collections import defaultdict

from cobsmith.addon.agent import Agent
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.containers.cob1 import Cob1AddOn, Cob1Agent
from cobsmith.addon.containers.cob2 import INSTALL_SCRIPT, REMOVE_SCRIPT, Cob2AddOn
from cobsmith.addon.load.companions import is_rcb, is_rcb_of, rcb_name
from cobsmith.addon.tags import Value
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.detect import detect_variant
from cobsmith.caos.syntax.parser import parse
from cobsmith.formats.cob1 import Cob1File, Cob1Record
from cobsmith.formats.cob2 import UNLIMITED, AgentChunk, Cob2File
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.formats.typed_text import TypedText
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game, Variant
from cobsmith.sources.caos2cob.directives import NAME_SETTINGS, CobDirectives, read_cob_directives
from cobsmith.sources.caos2cob.files import add_listed_files, add_used_files, read_thumbnail
from cobsmith.sources.caos2cob.scripts import one_script, read_scripts
from cobsmith.sources.context import BuildContext
from cobsmith.sources.recognise import COB_HEADER
from cobsmith.sources.token import Typed
from cobsmith.sourcetext import SourceMap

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
# A COB has no place for a time of day, so that is dropped.
_DATE = re.compile(r"([0-9]{1,4}-([0-9]{1,2})-([0-9]{1,2}))([Tt ][0-9]{1,2}:[0-9]{2}\S*)?")
_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_C1_SETTINGS = {"Remover Name", "Sprinkle", "Installs Used"}
_C2_SETTINGS = {
    *("Last Usage Date", "Reuse Interval", "Creation Date", "Version", "Revision", "Comments"),
    *("Author", "Author Email", "Author URL"),
}
_SEVERAL_INSTALLS = (
    "with several install scripts, each injection runs only one, the last first",
    "add *# Sprinkle = true to run them all, or *# Sprinkle = false if that is meant",
)

_Codes = defaultdict[ScriptRole, list[SourceMap]]


def compile_caos2cob(context: BuildContext) -> Compiled:
    wanted = read_cob_directives(context.text)
    game, name = _game(wanted, context), _name(wanted, context)
    given = wanted.settings.get("Cob File")
    file_name = context.output_name(given.value if given else None, ".cob")
    codes = _read_codes(wanted, game, context)
    thumbnail = wanted.settings.get("Thumbnail")
    picture = read_thumbnail(thumbnail.value, game, context) if thumbnail else Thumbnail()
    agent = _new_agent(game, picture, codes, context.output_path(file_name), context.limits)
    agent.rename(name.storable())
    agent.origins[""] = name.at
    _set_fields(agent, wanted)
    add_listed_files(agent, wanted.listed, context)
    if isinstance(agent, Cob1Agent):
        _add_rcb(agent, wanted, codes[ScriptRole.REMOVE], context)
        add_used_files(agent, context)
    return context.finish(agent.addon, file_name)


def _game(wanted: CobDirectives, context: BuildContext) -> Game:
    header = COB_HEADER.search(context.text.text)
    game = Game(header["game"].lower()) if header and header["game"] else None
    for named in (Game.C1, Game.C2):
        if setting := wanted.settings.get(f"{named.name}-Name"):
            if game not in (None, named):
                message = f"this is for {named.profile.title}, but the file is for {game.name}"
                setting.name.complain(message, "a file describes one agent, for one game")
            game = game or named
    if game is None:
        game, evidence = _likely_game(wanted, context)
        title = game.profile.title
        message = f"no game is named; by its {evidence}, this is taken to be for {title}"
        context.text.warn(0, message, f"start the file with **CAOS2Cob {game.name}")
    return game


def _likely_game(wanted: CobDirectives, context: BuildContext) -> tuple[Game, str]:
    """The game and the evidence for it. Where the code suits C2, so may fields that C1 lacks."""
    text, given = context.text.text, wanted.settings.keys()
    has_c2_fields = given & _C2_SETTINGS and not given & _C1_SETTINGS
    if has_c2_fields and not parse(text, Variant.C2, context.limits).errors:
        return Game.C2, "directives"
    return detect_variant(text, (Variant.C1, Variant.C2), context.limits).game, "code"


def _name(wanted: CobDirectives, context: BuildContext) -> Typed:
    names = [setting for key, setting in wanted.settings.items() if key in NAME_SETTINGS]
    if not names:
        remedy = 'add a line such as *# C1-Name "name" or *# C2-Name "name"'
        context.text.complain(0, "the agent has no name", remedy)
        return Typed("", context.text, 0, 0)
    if "Agent Name" in wanted.settings and len({name.value.value for name in names}) > 1:
        names[-1].name.complain("the agent already has another name", "keep one")
    return names[0].value


def _read_codes(wanted: CobDirectives, game: Game, context: BuildContext) -> _Codes:
    codes: _Codes = defaultdict(list)
    warns_of_installs = game is Game.C1 and "Sprinkle" not in wanted.settings
    seen = {context.main.resolve()}

    def read(source: TypedText, command: str, role: ScriptRole | None = None) -> None:
        """`role` is what all the code of the file is for, if `command` says so."""
        for script, code in read_scripts(source, game.variant, context.limits):
            if role and script.header and script.role is not role:
                message = f"this script is left out, as its file is named by {command}"
                source.warn(script.start, message, "name the file with Link")
                continue
            if not role and not script.header:
                message = "this code is in no script, and is taken for install code"
                source.warn(script.start, message, 'put install code between "iscr" and "endm"')
            alike = codes[role or script.role]
            alike.append(code)
            if warns_of_installs and alike is codes[ScriptRole.INSTALL] and len(alike) == 2:
                source.warn(script.start, *_SEVERAL_INSTALLS)

    for command, role in (("Iscr", ScriptRole.INSTALL), ("Rscr", ScriptRole.REMOVE)):
        for source in context.read_texts(wanted.files(command), set(seen)):
            read(source, command, role)
    for source in (context.text, *context.read_texts(wanted.files("Link"), seen)):
        read(source, "Link")
    return codes


def _one_script(agent: Agent, part: str, codes: list[SourceMap]) -> str:
    if not codes:
        return ""
    agent.source_maps[part] = one_script(codes)
    return agent.source_maps[part].text


def _scripts(agent: Agent, part: str, codes: list[SourceMap]) -> list[str]:
    return [_one_script(agent, f"{part} {n}", [code]) for n, code in enumerate(codes, 1)]


def _new_agent(game: Game, picture: Thumbnail, codes: _Codes, path: str, limits: Limits) -> Agent:
    events, installs = codes[ScriptRole.EVENT], codes[ScriptRole.INSTALL]
    agent: Agent
    if game is Game.C1:
        record = Cob1Record(quantity=UNLIMITED, expiry=LAST_DAY, picture=picture)
        [agent] = Cob1AddOn(Cob1File([record]), path, limits).items
        record.event_scripts = _scripts(agent, "Event script", events)
        record.install_scripts = _scripts(agent, "Install script", installs)
    else:
        chunk = AgentChunk(thumbnail=picture)
        [agent] = Cob2AddOn(Cob2File([chunk]), path, limits).items
        chunk.event_scripts = _scripts(agent, "Event script", events)
        chunk.install_script = _one_script(agent, INSTALL_SCRIPT, installs)
        chunk.remove_script = _one_script(agent, REMOVE_SCRIPT, codes[ScriptRole.REMOVE])
    return agent


def _add_rcb(
    agent: Cob1Agent, wanted: CobDirectives, codes: list[SourceMap], context: BuildContext
) -> None:
    given = wanted.settings.get("Remover Name")
    truth = _TRUTHS.get(given.value.value.lower()) if given else None
    if not codes or truth == 0:
        return
    usual = rcb_name(agent.addon.file_name)
    name = context.output_name(given.value, ".rcb") if given and truth is None else usual
    record = Cob1Record(name=f"{agent.name} Remover", expiry=LAST_DAY)
    rcb = Cob1AddOn(Cob1File([record]), context.output_path(usual), context.limits)
    record.install_scripts = [_one_script(rcb.items[0], "Install script 1", codes)]
    if given is None or is_rcb_of(name, agent.addon.file_name):
        agent.addon.rcb = rcb
    elif not is_rcb(name):
        given.value.complain("a remover's name ends in .rcb", f"for a script, write *# Rscr {name}")
    else:
        given.value.warn(f'the Injector looks for a remover only under the name "{usual}"')
        agent.addon.add_asset(name, rcb.to_bytes()).origin = given.value.at


def _set_fields(agent: Agent, wanted: CobDirectives) -> None:
    for field, (name, value) in wanted.settings.items():
        if field in agent.tags:
            agent.tags[field] = _field_value(field, value)
            agent.origins[field] = name.at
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
    found = _DATE.fullmatch(typed.value)
    if found and int(found[2]) <= 12 and int(found[3]) <= 31:
        return found[1]
    if typed.value.lower() != "never":
        typed.complain(
            f'"{typed.value}" is not a date', "write the year, month and day: 2030-12-31"
        )
    return "never"
