"""What has no counterpart: it is not needed, is dropped, is left to a person, or stops the port."""

from cobsmith.caos.commands import NameRole, table_for
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.translate.state import NULL, Operand, literal
from cobsmith.porting.translate.writer import Rules, Writer
from cobsmith.profiles.games import Variant

rules = Rules()


def _by_name(reasons: dict[str, str], role: NameRole = NameRole.COMMAND) -> dict[str, str]:
    """From reasons with lists of names. A name that ends in a colon stands for its whole group."""
    known = {name for game in (Variant.C1, Variant.C2) for name in table_for(game)[role].signatures}
    return {
        name: reason
        for reason, names in reasons.items()
        for listed in names.split(", ")
        for name in known
        if name == listed or (listed.endswith(":") and name.startswith(listed))
    }


_NEEDLESS = _by_name(
    {
        "the game does that by itself": "slim, prld, plds, sys: conv",
        "it tests for a build of the old game": "vrsn",
        "the remover deletes the scripts": "scrx",
        "there is no event bar": "evnt, rmev",
    }
)
_DROPPED = _by_name(
    {
        "there are no kits": "dde:, app:, tool, exec",
        "an agent has no business with the game's window or files": (
            "sys: abrt, sys: cmnd, sys: dmap, sys: edit, sys: quit, sys: wpos, sys: wrld, "
            "sys: wtop, sndf"
        ),
        "speech and music work otherwise now": "say#, bble, rmsc, rclr",
        "it is for debugging": "dbgm, dbgv, dbug",
        "only a creature's own scripts steer it now": "aim:, appr, impt, poin, touc",
        "the seasons and the climate are the game's own": "asea, teco",
    }
)
_REFUSED = _by_name(
    {
        "blackboards and captions have no counterpart": (
            "new: bkbd, bbd:, new: cbub, new: bbtx, bbtx, bbt2, bbfd"
        ),
        "it changes the map of Albia": "room, delr, deln, ssfc, sys: grnd",
        "the later games build lifts and teleporters from scripts": (
            "new: lift, new: cbtn, cbrg, cbrx, tele"
        ),
        "the later games build weather from scripts": "new: rain, rain",
        "genomes, brains and bacteria are not the same": "new: gene, new: crea, fire, trig, snez",
    }
)
_REFUSED_SETTINGS = _by_name(
    {
        "it changes the map of Albia": "rmnd, rmnr",
        "the later games build lifts from scripts": "lacb",
        "genomes are not the same": "baby",
    },
    NameRole.VARIABLE,
)
_DROPPED_SETTINGS = _by_name(
    {
        "music works otherwise now": "musc, thrt",
        "an agent has no business with the game's window or clock": "winh, winw, paus",
        "the game decides how an object moves": "movs",
        "rooms have no such setting": "hsrc, lsrc, psrc, rsrc, pres, radn",
    },
    NameRole.VARIABLE,
)
_UNREADABLE = _by_name(
    {
        "this describes the map of Albia": (
            "door, gnd#, gndw, grnd, obsv, rmn#, rmnd, rmnr, rms#, room"
        ),
        "rooms have no such property": "hsrc, lsrc, psrc, rsrc, pres, rain",
        "the categories have other numbers now": "neid",
        "monikers and genomes are not the same": "baby, crea, lcus, monk",
        "the later games keep no such setting": (
            "edit, eggl, exec, game, hatl, lacb, lang, lng+, musc, rndr, scor, snds, thrt"
        ),
    },
    NameRole.VALUE,
)
_AGENTS = ("crea", "edit", "exec")
_LATEST_BUILD = 99


@rules.command(*_NEEDLESS)
def needless(w: Writer, command: Command) -> None:
    w.omit(f'"{command.name}" is left out: {_NEEDLESS[command.name]}')


@rules.command(*_DROPPED)
def no_counterpart(w: Writer, command: Command) -> None:
    w.drop(_DROPPED[command.name])


@rules.setter(*_DROPPED_SETTINGS)
def no_such_setting(w: Writer, target: Call, _: Operand) -> None:
    w.drop(_DROPPED_SETTINGS[target.name])


@rules.setter("door", "rtyp", "game")
def albian_setting(w: Writer, _: Call, __: Operand) -> None:
    w.todo("this changes a room or a switch of the old game")


@rules.command(*_REFUSED)
def refusal(_: Writer, command: Command) -> None:
    raise CannotPortError(f'it uses "{command.name}": {_REFUSED[command.name]}')


@rules.setter(*_REFUSED_SETTINGS)
def refused_setting(_: Writer, target: Call, __: Operand) -> None:
    raise CannotPortError(f'it sets "{target.name}": {_REFUSED_SETTINGS[target.name]}')


@rules.value(*_UNREADABLE)
def no_such_value(w: Writer, call: Call) -> Operand:
    return w.stand_in(_UNREADABLE[call.name], NULL if call.name in _AGENTS else literal(0))


@rules.value("vrsn")
def build_number(w: Writer, _: Call) -> Operand:
    w.approximate("the game passes for a late build of the old game")
    return literal(_LATEST_BUILD)
