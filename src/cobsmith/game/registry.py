"""The Windows registry, read-only, behind an interface small enough to fake."""

from importlib import import_module
from typing import Any, Protocol


class Registry(Protocol):
    """Keys are written like `HKLM\\Software\\Name`. One that is absent is simply empty."""

    def value(self, key: str, name: str) -> str | None: ...

    def subkeys(self, key: str) -> list[str]: ...


class NoRegistry:
    """The registry of a system that has none."""

    def value(self, key: str, name: str) -> str | None:
        return None

    def subkeys(self, key: str) -> list[str]:
        return []


class WindowsRegistry:
    """Windows only. Uses the 32-bit view, where the games and GOG write."""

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
