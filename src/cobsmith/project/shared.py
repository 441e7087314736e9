"""The shared files that a project needs, where its manifest does not list what to pack."""

from collections.abc import Iterator, Sequence

from cobsmith.addon.addon import AddOn
from cobsmith.files.names import name_key, safe_name
from cobsmith.files.search import SearchPath
from cobsmith.project.reader import find_named


def shared_files_for(addon: AddOn, search: SearchPath) -> list[str]:
    """The names, in the search folders, of the files that the agents use and the add-on lacks."""
    packed = {name_key(asset.name) for asset in addon.assets}
    found: dict[str, None] = {}
    for names in _uses(addon):
        if packed.isdisjoint(map(name_key, names)):
            # A sprite may be a folder of frames under its own name, or a single picture.
            forms = (form for n in names if n == safe_name(n) for form in (n, f"{n}.png"))
            paths = filter(None, (find_named(form, search.folders) for form in forms))
            if path := next(paths, None):
                found[path.name] = None
    return list(found)


def _uses(addon: AddOn) -> Iterator[Sequence[str]]:
    """For each file that is used, the names that the game would try."""
    for agent in addon.agents:
        yield from ([dependency.name] for dependency in agent.dependencies)
        yield from ([name] for name in sorted(agent.preview_files))
        yield from (use.candidates for script in agent.all_scripts for use in script.facts.files)
