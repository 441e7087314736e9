"""The `cobsmith` program.

Most commands are over in a tenth of a second. Looking for cycles among the objects that importing
makes, and once more at exit, would add 10 to 20% to that. So the garbage collector is off until
cli/main.py has imported the command. Only the program does this: the library leaves it alone.
"""

import gc
import io
import sys


def main() -> None:
    gc.disable()
    from cobsmith.cli.main import cli

    # A legacy Windows console cannot show every name; that must not end the run.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="cobsmith")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
