"""The computer that games are looked for on, behind an interface small enough to fake."""

import os
import sys
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any


class Registry:
    """An empty registry, as outside Windows. Keys are written like `HKLM\\Software\\Name`."""

    def value(self, key: str, name: str) -> str | None:
        return None

    def subkeys(self, key: str) -> list[str]:
        return []


class WindowsRegistry(Registry):
    """Reads the 32-bit view, where the games and GOG write. An absent key is simply empty."""

    def __init__(self) -> None:
        self._winreg: Any = import_module("winreg")

    def value(self, key: str, name: str) -> str | None:
        try:
            with self._open(key) as handle:
                value, _ = self._winreg.QueryValueEx(handle, name)
        except OSError:
            return None
        return value if isinstance(value, str) and value else None

    def subkeys(self, key: str) -> list[str]:
        try:
            with self._open(key) as handle:
                total = self._winreg.QueryInfoKey(handle)[0]
                return [self._winreg.EnumKey(handle, index) for index in range(total)]
        except OSError:
            return []

    def _open(self, key: str) -> Any:
        winreg = self._winreg
        hive, _, path = key.partition("\\")
        root = winreg.HKEY_LOCAL_MACHINE if hive == "HKLM" else winreg.HKEY_CURRENT_USER
        return winreg.OpenKey(root, path, 0, winreg.KEY_READ | winreg.KEY_WOW64_32KEY)


@dataclass(frozen=True, kw_only=True)
class Host:
    platform: str
    """As `sys.platform`."""
    home: Path
    documents: Path
    system_root: Path
    """`/`, or the drive that Windows is on."""
    wine_prefix: Path | None = None
    registry: Registry = field(default_factory=Registry)

    @property
    def is_windows(self) -> bool:
        return self.platform == "win32"

    @staticmethod
    def current() -> "Host":
        import platformdirs

        windows = sys.platform == "win32"
        prefix = os.environ.get("WINEPREFIX")
        return Host(
            platform=sys.platform,
            home=Path.home(),
            documents=platformdirs.user_documents_path(),
            system_root=Path(os.environ.get("SYSTEMDRIVE", "C:") + "\\" if windows else "/"),
            wine_prefix=Path(prefix) if prefix else None,
            registry=WindowsRegistry() if windows else Registry(),
        )
