"""Working out which of the files at hand an agent needs the game to install.

A missing dependency breaks an agent and a spare one does no harm. So a file is left out only if it
is of a kind that scripts name, and the scripts are known not to name it.
"""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from cobsmith.addon.agent import Agent
from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.analysis.facts import Subject
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.profiles.games import Folder, GameProfile

_NAMED_BY_SCRIPTS = {".spr", ".s16", ".c16", ".wav", ".blk", ".gen", ".gno"}
_OTHER_ADD_ONS = (Folder.MAIN, Folder.OBJECTS, Folder.MY_AGENTS)
_PICTURE_TAGS = ("Agent Animation File", "Web Icon")


def derive_dependencies(agent: Agent, available: Iterable[str]) -> list[str]:
    """The file names in `available` that the agent needs, in their order.

    A file that scripts name and that is not available is taken to come with the game.
    """
    profile = agent.game.profile
    names = [name for name in dict.fromkeys(available) if _can_install(name, profile)]
    scripts = [script.facts for script in agent.all_scripts]
    computes_names = any(u.subject is Subject.FILE for facts in scripts for u in facts.unknowns)
    if computes_names or agent.kind == "egg":  # A creature's sprites are named by its genome.
        return names

    present = {name.lower() for name in names}
    wanted = _pictures(agent)
    genomes = set()
    for use in (use for facts in scripts for use in facts.files):
        if use.kind is FileKind.GENOME:
            genomes.add(use.name.lower().replace("[", "[[]"))
        wanted.update([name for name in map(str.lower, use.candidates) if name in present][:1])
    return [
        name
        for name in names
        if name.lower() in wanted
        or suffix_of(name) not in _NAMED_BY_SCRIPTS
        or profile.folder_for(name) is Folder.OVERLAY_DATA
        or _is_genome(name, genomes)
        or _is_body_sprite(name, present)
    ]


def _can_install(name: str, profile: GameProfile) -> bool:
    if profile.categories and profile.category_for(name) is None:
        return False
    return profile.folder_for(name) not in (None, *_OTHER_ADD_ONS)


def _pictures(agent: Agent) -> set[str]:
    names = {(agent.tags.text(tag) or "").lower() for tag in _PICTURE_TAGS}
    return names | {name + suffix for name in names for suffix in (".c16", ".s16")}


def _is_genome(name: str, patterns: set[str]) -> bool:
    stem, suffix = split_suffix(name.lower())
    return suffix in (".gen", ".gno") and any(fnmatchcase(stem, pattern) for pattern in patterns)


def _is_body_sprite(name: str, present: set[str]) -> bool:
    return f"{split_suffix(name.lower())[0]}.att" in present
