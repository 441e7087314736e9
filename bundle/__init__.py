"""The self-contained download, made with PyInstaller: `python3 dev.py package`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMAND = "cobsmith"
STUDIO = "cobsmith Studio"
