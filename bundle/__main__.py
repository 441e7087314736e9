"""Build the download for this system, and try it. Only a zip that passes is put in place."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from bundle import COMMAND, ROOT
from bundle.trial import try_download
from cobsmith.version import __version__

_HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser("dev.py package", description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist", metavar="DIR")
    output = parser.parse_args().output
    system = {"Darwin": "macos"}.get(platform.system(), platform.system().lower())
    name = f"cobsmith-{__version__}-{system}-{platform.machine().lower()}"
    with TemporaryDirectory(prefix="cobsmith-bundle-") as work:
        download = Path(work, f"{name}.zip")
        folder = _freeze(Path(work))
        _zip(folder, download)
        try_download(download)
        output.mkdir(parents=True, exist_ok=True)
        placed = Path(shutil.move(download, output / download.name))
        extracted = sum(file.lstat().st_size for file in folder.rglob("*") if file.is_file())
    print(f"{placed}: {placed.stat().st_size / 1e6:.0f} MB, {extracted / 1e6:.0f} MB extracted")


def _freeze(work: Path) -> Path:
    print("Freezing ...", flush=True)
    places = ["--distpath", work / "dist", "--workpath", work / "build"]
    command = [sys.executable, "-m", "PyInstaller", "--log-level", "WARN", *places]
    if status := subprocess.call([*command, _HERE / "cobsmith.spec"], cwd=ROOT):
        sys.exit(status)
    folder = work / "dist" / COMMAND
    shutil.copy(_HERE / "Read me.txt", folder)
    return folder


def _zip(folder: Path, download: Path) -> None:
    with zipfile.ZipFile(
        download, "w", zipfile.ZIP_DEFLATED, compresslevel=9, strict_timestamps=False
    ) as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent).as_posix()
            if path.is_symlink():  # macOS needs its links.
                link = zipfile.ZipInfo(name)
                link.external_attr = path.lstat().st_mode << 16
                archive.writestr(link, os.fsencode(path.readlink()))
            elif path.is_file():
                archive.write(path, name)


if __name__ == "__main__":
    main()
