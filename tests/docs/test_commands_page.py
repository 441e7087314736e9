"""docs/commands.md is generated. Rewrite it with: python -m tests.docs.test_commands_page"""

import pkgutil
import re
from collections import Counter

import click

from cobsmith.cli import commands
from cobsmith.cli.main import cli
from tests.support.commands import contexts
from tests.support.manual import DOCS

PAGE = DOCS / "commands.md"
INTRODUCTION = """\
# Commands

Every command, as its `--help` gives it. [Shared options](#shared-options) are described once.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | The answer is no: errors were found, files differ, or an install was refused |
| 2 | The job could not be done: wrong usage, or bad input |
| 130 | Interrupted |

Results go to standard output, and progress and warnings to standard error. Colour and progress bars
appear only on a terminal, and nothing prompts without a terminal.

| Variable | Effect |
|---|---|
| `COBSMITH_HOME` | cobsmith's data folder, for the library, the studio and the relay |
| `COBSMITH_LIMITS` | [Limits](limits-and-safety.md) for every command but the relay |
| `COBSMITH_WARP_PASSWORD` | The password for the [Warp](warp.md) |
| `CPX_HOST`, `CPX_PORT` | The CPX server for [injecting](injecting.md) |
| `NO_COLOR` | No colour |

By default the data folder is `cobsmith` in `%LOCALAPPDATA%` on Windows, in `~/.local/share` on
Linux, and in `~/Library/Application Support` on macOS.

For completion with the Tab key, add one line to your shell's start-up file:

| Shell | Line |
|---|---|
| Bash | `eval "$(_COBSMITH_COMPLETE=bash_source cobsmith)"` |
| Zsh | `eval "$(_COBSMITH_COMPLETE=zsh_source cobsmith)"` |
| Fish | `_COBSMITH_COMPLETE=fish_source cobsmith \\| source` |

`info --json` prints `{"files": [...]}`. Each file has `path`, `format`, `size`, `agents`, `items`
(creatures, mail and other blocks of tags) and `assets` (each with `name`, `size` and `type`). An
agent has `name`, `kind`, `type`, `description`, `author`, `game`, `classifiers`, `scripts` (each as
family, genus, species and event), `has_remover`, `dependencies`, `quantity` and `expires`. The JSON
of other commands is described with their topics.
"""
# An option that this many commands describe alike is described only once.
SHARED_BY = 4


def options_of(context):
    options = (one for one in context.command.params if isinstance(one, click.Option))
    records = (option.get_help_record(context) for option in options)
    return [record for record in records if record]


def section(title, formatter):
    return f"## {title}\n\n```text\n{formatter.getvalue().rstrip()}\n```\n"


def command_section(context, shared):
    command, formatter = context.command, context.make_formatter()
    command.format_usage(context, formatter)
    command.format_help_text(context, formatter)
    options = options_of(context)
    if own := [option for option in options if option not in shared]:
        with formatter.section("Options"):
            formatter.write_dl(own)
    if flags := [re.search(r"--[\w-]+", option[0])[0] for option in options if option in shared]:
        formatter.write_paragraph()
        formatter.write_text(f"Shared options: {' '.join(flags)}")
    command.format_epilog(context, formatter)
    return section(context.command_path.removeprefix("cobsmith "), formatter)


def commands_page():
    counts = Counter(option for context in contexts() for option in options_of(context))
    shared = sorted(option for option, count in counts.items() if count >= SHARED_BY)
    formatter = next(contexts()).make_formatter()
    formatter.write_dl(shared)
    sections = [command_section(context, shared) for context in contexts()]
    return "\n".join([INTRODUCTION, section("Shared options", formatter), *sections])


def test_the_page_is_current():
    assert PAGE.read_text("utf-8").split() == commands_page().split(), __doc__


def test_every_command_is_listed():
    modules = {module.name for module in pkgutil.iter_modules(commands.__path__)}
    assert set(cli.list_commands(click.Context(cli))) == modules


if __name__ == "__main__":
    PAGE.write_text(commands_page(), "utf-8", newline="\n")
