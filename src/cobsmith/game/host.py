"""The computer that games are looked for on. All knowledge of it comes through one record."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.game.registry import NoRegistry, Registry, WindowsRegistry


@dataclass(frozen=True, kw_only=True)
class Host:
    platform: str
    """As `sys.platform`."""
    home: Path
    documents: Path
    system_root: Path
    """`/`, or the drive that Windows is on."""
    wine_prefix: Path | None = None
    registry: Registry = field(default_factory=NoRegistry)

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
            registry=WindowsRegistry() if windows else NoRegistry(),
        )
