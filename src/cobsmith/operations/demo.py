"""Write the three example toys as projects, and build each into its own `build` folder.

The add-ons are built from fresh copies of the projects. Whatever the folder already holds in a
different state is the user's work, and stays.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cobsmith.addon.base import AddOn
from cobsmith.addon.loading import open_addon
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.examples.template import ProjectFiles, file_stem
from cobsmith.examples.toys import EXAMPLES, toy_project
from cobsmith.files.atomic import refuse_file, write_files
from cobsmith.operations.build import BUILD_FOLDER
from cobsmith.project.compiling import compile_project


@dataclass(frozen=True)
class Demo:
    projects: list[Path]
    """For Creatures 1, Creatures 2, and Creatures 3 with Docking Station."""
    addons: list[AddOn]
    """In the same order. One that the user has changed is left out."""
    warnings: list[Diagnostic]


def demo(folder: Path, *, force: bool = False) -> Demo:
    refuse_file(folder)
    result = Demo([], [], [])
    for toy in EXAMPLES:
        files = toy_project(toy)
        project = folder / file_stem(toy.name)
        addon = project / BUILD_FOLDER / toy.file_name
        result.projects.append(project)
        sources = {project / path: content for path, content in files.items()}
        built = _build(files, addon)
        # In a project, even a missing file is a change: deleting a PNG deletes a frame.
        edited = _changed(sources, missing_too=any(path.exists() for path in sources))
        rebuilt = _changed(built, missing_too=False)
        for group, changed in ((sources, edited), (built, rebuilt)):
            if force or not changed:
                write_files({path: group[path] for path in _changed(group, missing_too=True)})
            else:
                result.warnings.append(_kept(changed[0]))
        if force or not rebuilt:
            result.addons.append(open_addon(addon))
    return result


def _build(files: ProjectFiles, target: Path) -> dict[Path, bytes]:
    with TemporaryDirectory() as scratch:
        write_files({Path(scratch, path): content for path, content in files.items()})
        return compile_project(Path(scratch)).addon.to_files(target)


def _changed(files: Mapping[Path, bytes], *, missing_too: bool) -> list[Path]:
    return [
        path
        for path, content in files.items()
        if (path.read_bytes() != content if path.is_file() else missing_too)
    ]


def _kept(path: Path) -> Diagnostic:
    message = "this differs from the example, and was left as it is"
    return Diagnostic(message, Location(str(path)), "pass --force to get the example back")
