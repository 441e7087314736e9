"""What goes into the download, worked out from the source tree and pyproject.toml.

PyInstaller follows import statements, and so misses data and whatever is imported by name.
"""

import ast
import sys
import tomllib
from collections.abc import Iterator
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bundle import ROOT

SOURCE = ROOT / "src" / "cobsmith"

# Libraries import these if they can, and cobsmith has no use for them. readline is under the GPL.
_UNUSED = [
    "readline",
    "curses",
    "tkinter",
    "pydoc",
    "PIL.AvifImagePlugin",
    "PIL._avif",
    "pywin",
    "win32ui",
]


def modules(package: Path = SOURCE) -> list[str]:
    """Every module of the package, and every installed module that it imports by a fixed name."""
    names = set()
    for file in package.rglob("*.py"):
        parts = file.relative_to(package.parent).with_suffix("").parts
        names.add(".".join(parts).removesuffix(".__init__"))
        names.update(filter(_is_installed, _imported_by_name(file)))
    return sorted(names)


def _imported_by_name(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.Call(
                ast.Name("import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name))],
            ):
                yield name


def _is_installed(module: str) -> bool:
    """Some modules are for another system."""
    top = module.partition(".")[0]
    return top in sys.builtin_module_names or PathFinder.find_spec(top) is not None


def data_files(package: Path = SOURCE) -> list[tuple[str, str]]:
    """Every other file of the package, with its folder in the bundle."""
    return [
        (str(file), file.parent.relative_to(package.parent).as_posix())
        for file in sorted(package.rglob("*"))
        if file.is_file() and file.suffix != ".py" and "__pycache__" not in file.parts
    ]


def unwanted_modules() -> list[str]:
    """What else is installed here, such as the test tools, must not change the download."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {project["name"], *_needed_for(project["dependencies"])}
    strangers = [
        module
        for module, distributions in metadata.packages_distributions().items()
        if module.isidentifier() and needed.isdisjoint(map(canonicalize_name, distributions))
    ]
    return [*strangers, *_UNUSED]


def _needed_for(requirements: list[str]) -> set[str]:
    """The names of the distributions that installing `requirements` brings in."""
    seen: set[tuple[str, str]] = set()
    waiting = [(Requirement(text), "") for text in requirements]
    while waiting:
        requirement, asked_extra = waiting.pop()
        if requirement.marker and not requirement.marker.evaluate({"extra": asked_extra}):
            continue
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(Requirement(text), extra) for text in metadata.requires(name) or []]
    return {name for name, _ in seen}
