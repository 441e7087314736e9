# PyInstaller's recipe: two programs, which share one folder of libraries and data.
# PyInstaller supplies Analysis, PYZ, EXE, COLLECT and DISTPATH.

import sys
from pathlib import Path

from bundle import COMMAND, ROOT, STUDIO, contents
from bundle.licences import write_licences

here = ROOT / "bundle"
analysis = Analysis(
    [str(here / "program.py")],
    pathex=[str(contents.SOURCE.parent), str(ROOT)],
    hiddenimports=contents.modules(),
    datas=contents.data_files(),
    excludes=contents.unwanted_modules(),
)
modules = PYZ(analysis.pure)
files = [*analysis.binaries, *analysis.datas]
if sys.platform == "linux":
    # Many unzippers spoil links, and the wheels find their libraries without them.
    files = [entry for entry in files if entry[2] != "SYMLINK"]
elif sys.platform == "win32":
    # Windows 10 and later always use their own C runtime.
    files = [entry for entry in files if not entry[0].startswith(("api-ms-win-", "ucrtbase."))]

programs = [
    EXE(
        modules,
        analysis.scripts,
        [(f"X {option}", None, "OPTION") for option in options],
        name=name,
        console=console,
        exclude_binaries=True,
        icon=str(here / "egg.ico") if sys.platform == "win32" else None,
        upx=False,
    )
    for name, console, options in ((COMMAND, True, []), (STUDIO, False, ["studio"]))
]
COLLECT(*programs, files, name=COMMAND, upx=False)

bundled = [*analysis.pure, *analysis.scripts, *files]
sources = {Path(source) for _, source, kind in bundled if kind != "SYMLINK" and source != "-"}
write_licences(sources, Path(DISTPATH, COMMAND, "Licences"))
