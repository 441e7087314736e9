"""Run the benchmarks and print a Markdown table: `python3 dev.py bench [SUITE...]`."""

import os
import pkgutil
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import suites


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    chosen = sys.argv[1:] or known
    if not set(chosen) <= set(known):
        sys.exit(f"The suites are: {', '.join(known)}")
    # An installed package starts from cached bytecode, so the measured one must too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores\n")
    print("| Job | Result | Target | Measured |\n|---|---|---|---|")
    for name in chosen:
        with tempfile.TemporaryDirectory(prefix="cobsmith-bench-") as work:
            os.environ["COBSMITH_HOME"] = str(Path(work, "home"))
            for row in import_module(f"{suites.__name__}.{name}").run(Path(work)):
                value = f"{row.value:,.0f}" if row.value >= 50 else f"{row.value:.2f}"
                target = f"{row.target}: **missed**" if row.missed else row.target
                print(f"| {row.job} | {value} {row.unit} | {target} | {row.detail} |", flush=True)


if __name__ == "__main__":
    main()
