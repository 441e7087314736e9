"""The licences that must go with the bundled files.

Each file is traced to the package that installed it, by the records of pip, conda or dpkg. A file
that cannot be traced is named, in the build's output and in the download.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from bundle import ROOT

UNTRACED = "No licence found.txt"
_LICENCE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_CODE = {".py", ".pyc", ".pyi"}


class Package(NamedTuple):
    name: str
    files: set[Path]
    """The bundled files that it installed."""
    licences: list[Path]
    public_domain: bool = False


def write_licences(bundled: Iterable[Path], folder: Path) -> None:
    """Give each package that has a file among `bundled` a folder of its licences."""
    left = {file.resolve() for file in bundled}
    folder.mkdir()
    for packages in (_from_pip, _from_conda, _from_python, _from_dpkg, _from_project):
        for package in list(packages(left)):
            if package.files and package.licences:
                _copy(package.licences, folder / package.name)
            if package.licences or package.public_domain:
                left -= package.files
    if left:
        names = "\n".join(sorted(file.name for file in left))
        (folder / UNTRACED).write_text(f"{names}\n", "utf-8")
        print(f"warning: add the licences of these files by hand:\n{names}", file=sys.stderr)


def _copy(licences: list[Path], folder: Path) -> None:
    common = Path(os.path.commonpath([file.parent for file in licences]))
    folder.mkdir(exist_ok=True)
    for file in licences:
        # Flat, since Windows cannot extract a deep path.
        shutil.copyfile(file, folder / "-".join(file.relative_to(common).parts[-3:]))


def _from_pip(bundled: set[Path]) -> Iterator[Package]:
    for distribution in metadata.distributions():
        base = Path(distribution.locate_file("")).resolve()
        files = distribution.files or []
        licences = [
            base / file
            for file in files
            if _LICENCE.search(str(file)) and file.suffix not in _CODE and (base / file).is_file()
        ]
        name = f"{distribution.name} {distribution.version}"
        yield Package(name, bundled & {base / file for file in files}, licences)


def _from_conda(bundled: set[Path]) -> Iterator[Package]:
    prefix = Path(sys.base_prefix).resolve()
    for file in prefix.glob("conda-meta/*.json"):
        record = json.loads(file.read_bytes())
        texts = Path(record["link"]["source"], "info", "licenses")
        yield Package(
            f"{record['name']} {record['version']}",
            bundled & {prefix / name for name in record["files"]},
            [text for text in sorted(texts.rglob("*")) if text.is_file()],
            public_domain=record.get("license") == "blessing",  # SQLite's word for it.
        )


def _from_python(bundled: set[Path]) -> Iterator[Package]:
    """On Windows, Python's licence also covers the libraries that it comes with."""
    prefix, library = Path(sys.base_prefix).resolve(), Path(sysconfig.get_path("stdlib")).resolve()
    homes = [library, prefix / "DLLs"]
    files = {
        file
        for file in bundled
        if "site-packages" not in file.parts
        and (
            any(map(file.is_relative_to, homes))
            or file.parent == prefix
            or file.name.startswith(("libpython", "base_library."))
        )
    }
    texts = (prefix / "LICENSE.txt", prefix / "LICENSE_PYTHON.txt", library / "LICENSE.txt")
    yield Package(f"python {platform.python_version()}", files, list(filter(Path.is_file, texts)))


def _from_dpkg(bundled: set[Path]) -> Iterator[Package]:
    if not shutil.which("dpkg-query"):
        return
    for file in bundled:
        if file.is_relative_to(ROOT):
            continue
        # A package may have put the file in /lib, which is now a link to /usr/lib.
        paths = [str(file), str(file).removeprefix("/usr")]
        found = subprocess.run(["dpkg-query", "--search", *paths], capture_output=True, text=True)
        name = found.stdout.partition(":")[0]
        if name and (terms := Path("/usr/share/doc", name, "copyright")).is_file():
            cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", terms.read_text("utf-8"))
            yield Package(name, {file}, [terms, *filter(Path.is_file, map(Path, set(cited)))])


def _from_project(bundled: set[Path]) -> Iterator[Package]:
    homes = (ROOT / "src", ROOT / "bundle")
    files = {file for file in bundled if any(map(file.is_relative_to, homes))}
    yield Package("cobsmith", files, [ROOT / "LICENSE"])
