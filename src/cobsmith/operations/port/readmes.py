"""The texts that came with an add-on. They stay with its port, since they say who made it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cobsmith.addon.agent import Agent
from cobsmith.addon.load.sniff import ADDON_SUFFIXES
from cobsmith.claims.versions import plain_name
from cobsmith.files.names import UniqueNames, names_in, split_suffix, suffix_of
from cobsmith.files.walk import Entry, disk_entry
from cobsmith.library.readmes import is_readme_name, stored_readme
from cobsmith.limits import Limits
from cobsmith.project.layout import READMES

_FORMATTED = (".htm", ".html", ".rtf", ".doc")


def readmes_for(
    agents: Sequence[Agent], entries: Sequence[Entry], path: Path, limits: Limits
) -> dict[str, bytes]:
    """By their paths in the project. `entries` are the files at `path`, unless that is one file."""
    files = entries or list(_beside(path, limits))
    ported = {Path(agent.addon.path or "") for agent in agents}
    others = {Path(each.path) for each in files if _is_addon(each.name)} - ported
    others = {each for each in others if _subject(each) not in map(_subject, ported)}
    texts = (each for each in files if _is_text(each.name) and _belongs(each, ported, others))
    names = UniqueNames()
    distinct = {each.read(): each.name for each in texts}
    return {f"{READMES}/{names.claim(name)}": content for content, name in distinct.items()}


def _beside(path: Path, limits: Limits) -> Iterator[Entry]:
    for name in names_in(path.parent) if _is_addon(path.name) else ():
        if (_is_addon(name) or _is_text(name)) and (file := path.with_name(name)).is_file():
            yield disk_entry(file, limits)


def _belongs(text: Entry, ported: set[Path], others: set[Path]) -> bool:
    """On disk, a text that is not named for the add-on may be another download's, or private."""
    readme, folder = stored_readme(text.path, str(text.disk_file), ""), Path(text.path).parent
    if readme.subject in map(_subject, ported):
        return True
    if not readme.is_general or readme.subject in map(_subject, others):
        return False
    is_shared = any(each.is_relative_to(folder) for each in others)
    is_above = any(each.is_relative_to(folder) for each in ported)
    return (is_above or not is_shared) if text.members else (is_above and not is_shared)


def _is_addon(name: str) -> bool:
    return suffix_of(name) in ADDON_SUFFIXES


def _is_text(name: str) -> bool:
    return is_readme_name(name) or suffix_of(name) in _FORMATTED


def _subject(addon: Path) -> str:
    return plain_name(split_suffix(addon.name)[0])
