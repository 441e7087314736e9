"""Advice that the command and the studio each word in their own way.

The layers below the faces know what would help, but not how their user asks for it. So they give
the advice in plain words, with a code for the means:

    either("download it again", by(Means.SALVAGE, "rescue what is intact"))

That is an ordinary string to a Python caller. A face has a table from each code to its own words,
such as "{advice} with unpack --salvage", and passes the table to `worded`.
"""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple


class Means(Enum):
    """An operation or a setting by which advice is followed. Comments name the values it takes."""

    OVERWRITE = auto()  # Replace what is in the way of an output.
    INSIST = auto()  # Change a game in spite of a reason to stop.
    LIMIT = auto()  # limit, amount
    ENCODING = auto()
    OUTPUT = auto()
    RELOAD = auto()

    BUILD_ALL = auto()
    SEARCH = auto()
    BASELINE = auto()
    BASELINE_FILE = auto()

    NEW = auto()
    UNPACK = auto()
    UNPACK_SOURCE = auto()
    SALVAGE = auto()
    CONVERT = auto()
    CONVERT_PIXELS = auto()  # pixels
    NO_SHEET = auto()
    REMOVER = auto()
    RENUMBER = auto()
    RESLOT = auto()
    FROM_SLOT = auto()  # slot
    PORT = auto()  # target
    OLD_GAME = auto()  # The game that an add-on is being ported from.

    FIND_GAMES = auto()
    GAME_FOLDER = auto()
    FOUND_GAME = auto()  # path, title. The advice starts with the game's folder, in quotes.
    GAME_KIND = auto()
    LIST = auto()
    INSTALL = auto()  # path
    REINSTALL = auto()  # path
    UNINSTALL = auto()  # path: an add-on that cobsmith did not install
    UNDO = auto()
    DISABLE = auto()  # path
    LIST_SETS = auto()
    SETTLE = auto()  # claims: the kind and name of each claim that is contested

    AGENT = auto()
    EJECT = auto()  # target: a file or a classifier
    ADDRESS = auto()
    TRANSPORT = auto()
    CPX = auto()
    TIMEOUT = auto()

    LIBRARY_FILE = auto()
    LIBRARY_ADD = auto()
    LIBRARY_UPDATE = auto()
    LIBRARY_REMOVE = auto()
    EXPORT_FORMAT = auto()

    WHO = auto()
    RELAY_FOLDER = auto()


class _Clause(NamedTuple):
    separator: str
    """What stands between the clause and an earlier clause."""
    advice: str
    means: Means | None
    values: Mapping[str, object]


class Remedy(str):
    """Plain advice that remembers its codes. An f-string forgets them, so combine with `joined`."""

    clauses: tuple[_Clause, ...]


def by(means: Means, advice: str, **values: object) -> Remedy:
    """`advice` is an instruction that makes sense alone, such as "choose another folder"."""
    remedy = Remedy(advice)
    remedy.clauses = (_Clause("", advice, means, values),)
    return remedy


def joined(separator: str, *parts: str) -> Remedy:
    """Like `separator.join`, but a part that a face leaves out takes its separator with it."""
    remedy = Remedy(separator.join(parts))
    remedy.clauses = ()
    for part in parts:
        first, *others = _clauses(part)
        remedy.clauses += (first._replace(separator=separator), *others)
    return remedy


def either(*alternatives: str) -> Remedy:
    return joined(", or ", *alternatives)


def offers(remedy: str | None, means: Means) -> bool:
    return any(clause.means is means for clause in _clauses(remedy or ""))


def values_for(remedy: str | None, *means: Means) -> list[Mapping[str, object]]:
    """The values of each clause with such a means, for a face that makes a button of it."""
    return [clause.values for clause in _clauses(remedy or "") if clause.means in means]


def worded(remedy: str | None, wordings: Mapping[Means, str | None]) -> str | None:
    """The remedy in a face's words. Advice whose means the face lacks (None) is left out."""
    text = ""
    for separator, advice, means, values in _clauses(remedy or ""):
        if wording := "{advice}" if means is None else wordings[means]:
            text += (separator if text else "") + wording.format(advice=advice, **values)
    return text or None


def _clauses(remedy: str) -> tuple[_Clause, ...]:
    return remedy.clauses if isinstance(remedy, Remedy) else (_Clause("", remedy, None, {}),)
