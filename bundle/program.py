"""Where both frozen programs start. The recipe marks the studio with `-X studio`."""

import os
import sys

from cobsmith.concurrency.starting import serve_if_asked


def spare_other_programs(bundle: str) -> None:
    """Keep the bundled libraries from whatever is started, such as a browser that has its own.

    PyInstaller points the system's loader at them, in ways that a child process inherits.
    """
    if sys.platform == "win32":
        import ctypes

        os.add_dll_directory(bundle)  # Unlike PyInstaller's setting, this is not inherited.
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":  # The loader has read the variable by now.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    if path := os.environ.get("PATH"):
        inside = os.path.normcase(bundle + os.sep)
        folders = path.split(os.pathsep)
        kept = [each for each in folders if not os.path.normcase(each + os.sep).startswith(inside)]
        os.environ["PATH"] = os.pathsep.join(kept)
    # So a worker must set its loader up afresh.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    spare_other_programs(sys._MEIPASS)
    serve_if_asked()
    if "studio" in sys._xoptions:
        from cobsmith.launcher.main import main
    else:
        from cobsmith.__main__ import main
    main()
