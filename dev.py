"""Set up a virtual environment and run a task in it. Needs nothing but Python 3.11 or later.

python3 dev.py demo [DIR]     build and show the bundled examples
python3 dev.py test [ARG...]  run the tests; arguments go to pytest
python3 dev.py lint           ruff, mypy and import-linter
python3 dev.py bench [SUITE]  run the benchmarks
python3 dev.py fuzz [TARGET]  fuzz the parsers (Linux and macOS)
python3 dev.py package        build and try the download for this system, in dist/
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def run(*command: str | Path, cwd: Path | None = ROOT) -> None:
    status = subprocess.call([str(part) for part in command], cwd=cwd)
    if status:
        sys.exit(status)


def install(extras: str = "") -> None:
    """Install the project into .venv, unless this very set-up is already there."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT) + extras.encode()
    stamp = VENV / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing into .venv ...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", f".{extras}")
    stamp.touch()


def demo(arguments: list[str]) -> None:
    install()
    run(PYTHON, "-m", "cobsmith", "demo", *arguments, cwd=None)
    print(f"\nIf cobsmith is not on your path, type {BIN / 'cobsmith'} in its place.")


def test(arguments: list[str]) -> None:
    install("[dev]")
    run(PYTHON, "-m", "pytest", "-n", "auto", *arguments)


def lint(_: list[str]) -> None:
    install("[dev]")
    run(PYTHON, "-m", "ruff", "check", ".")
    run(PYTHON, "-m", "ruff", "format", "--check", ".")
    run(PYTHON, "-m", "mypy", "--strict", "src")
    run(BIN / "lint-imports")


def bench(arguments: list[str]) -> None:
    install()
    run(PYTHON, "-m", "benchmarks", *arguments)


def fuzz(arguments: list[str]) -> None:
    install("[dev,fuzz]")
    run(PYTHON, "-m", "fuzz", *arguments)


def package(arguments: list[str]) -> None:
    install("[package]")
    run(PYTHON, "-m", "bundle", *arguments)


def main() -> None:
    tasks = {task.__name__: task for task in (demo, test, lint, bench, fuzz, package)}
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is how an old Python finds out
        sys.exit("cobsmith needs Python 3.11 or later")
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](sys.argv[2:])


if __name__ == "__main__":
    main()
