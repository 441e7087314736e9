"""The zip that players download: an add-on, the files that go with it, and its readmes.

The same add-on always gives the same zip, so nothing in it depends on the clock or the system.
"""

import textwrap
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import is_rcb
from cobsmith.codepage import printable, readable
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, PassedOverError
from cobsmith.files.names import UniqueNames, locate, name_key, safe_name
from cobsmith.files.patterns import is_leftover
from cobsmith.files.reading import read_bytes
from cobsmith.files.walk import Unreadable, walk
from cobsmith.profiles.games import Folder, Game, games_of, titles
from cobsmith.project.layout import READMES, is_project

README = "readme.txt"

_EARLIEST_DATE = (1980, 1, 1, 0, 0, 0)
_UNIX, _READABLE_FILE = 3, 0o100644
_WIDTH = 76
_COPY_IT = "to share it, put a copy in place of the link"


def release_zip(
    addon: AddOn, file_name: str, companions: dict[str, bytes], source: Path | None
) -> bytes:
    """`source` is the manifest or the source file that the add-on was built from."""
    texts = own_readmes(source)
    more = ["", f"See also the {READMES} folder."] if texts else []
    readme = "\r\n".join([*_readme(addon, file_name, list(companions)), *more, ""])
    members: dict[str, Iterable[bytes]] = {
        file_name: addon.stream(),
        **{name: [content] for name, content in companions.items()},
        README: [readme.encode("ascii" if readme.isascii() else "utf-8-sig")],
        **{name: [read_bytes(file, addon.limits)] for name, file in texts.items()},
    }
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, pieces in members.items():
            info = zipfile.ZipInfo(name, _EARLIEST_DATE)
            info.compress_type = zipfile.ZIP_DEFLATED
            info.create_system, info.external_attr = _UNIX, _READABLE_FILE << 16
            with archive.open(info, "w") as member:
                member.writelines(pieces)
    return buffer.getvalue()


def is_release_of(path: Path, file_name: str) -> bool:
    """Whether `release_zip` made this zip, for an add-on of this name."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False
    undated = all(member.date_time == _EARLIEST_DATE for member in members)
    return undated and {file_name, README} <= {member.filename for member in members}


def own_readmes(source: Path | None) -> dict[str, Path]:
    """The author's own texts, by their paths in the zip. Only a project has a folder for them."""
    if source is None or not is_project(source):
        return {}
    folder, files = locate(source.parent, READMES), dict[str, Path]()
    names = defaultdict[str, UniqueNames](UniqueNames)
    for file in walk(folder) if folder.is_dir() else ():
        parts = Path(file.path if isinstance(file, Unreadable) else file).relative_to(folder).parts
        if any(map(is_leftover, parts)):
            continue
        if isinstance(file, Unreadable):
            if isinstance(file.error, PassedOverError):
                raise CobsmithError("this link leads to no file", Location(file.path), _COPY_IT)
            raise file.error
        if not file.resolve().is_relative_to(source.parent.resolve()):
            raise CobsmithError("this leads out of the project", Location(str(file)), _COPY_IT)
        place = "/".join(map(safe_name, (READMES, *parts[:-1])))
        files[f"{place}/{names[name_key(place)].claim(file.name)}"] = file
    return files


def _readme(addon: AddOn, file_name: str, companions: list[str]) -> Iterator[str]:
    games = addon.games or games_of(addon.generation)[:1]
    title = _shown(addon.agents[0].name) if addon.agents else file_name
    yield from (title, "=" * len(title), f"For {titles(games)}.")
    for author in dict.fromkeys(agent.author for agent in addon.agents if agent.author):
        yield f"By {_shown(author)}."
    for text in dict.fromkeys(a.description for a in addon.agents if a.description.strip()):
        yield ""
        for line in text.strip().splitlines():
            yield from textwrap.wrap(_shown(line), _WIDTH) or [""]

    yield from ("", "To install, copy each file to its folder:", "")
    names = [file_name, *companions]
    for name in names:
        yield f"    {name:<{max(map(len, names))}}  goes in {_place(name, games[-1])}"
    if addon.agents:
        yield from ("", "Then start the game, and look for:", "")
        yield from (f'    "{_shown(agent.name)}" in {agent.listed_in}' for agent in addon.agents)
    if any(is_rcb(name) for name in companions):
        yield from ("", "The .rcb file lets the Injector remove it from a world again.")


def _place(name: str, game: Game) -> str:
    folder = game.profile.folder_for(name) or game.profile.addon_folder
    return "the game's main folder" if folder is Folder.MAIN else f"the {folder.value} folder"


def _shown(text: str) -> str:
    return printable(readable(text).replace("\t", " ").strip())
