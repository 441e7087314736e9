"""What programs may rely on is listed in released.txt, and no line of it may change or go.

Add new lines with: python -m tests.interface.test_released
"""

import dataclasses
import enum
import inspect
import pkgutil
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pytest
from click.testing import CliRunner

import cobsmith
from cobsmith.cli.main import cli
from cobsmith.operations.check.selection import every_rule
from cobsmith.studio import routes
from tests.interface.tour import PASSWORD, tour
from tests.support.commands import contexts
from tests.support.containers import COB1_FILE, COB2_FILE, PRAY_FILE
from tests.support.manual import DOCS

RELEASED = Path(__file__).with_name("released.txt")
PACKAGES = ("cobsmith", "cobsmith.formats", "cobsmith.warp.client")
MEMBERS = {
    "AddOn": "format path games agents items assets warnings agent asset add_agent add_asset "
    "remove to_bytes save",
    "Item": "name rename kind tags",
    "Agent": "game author description scripts remover events classifiers dependencies supply "
    "add_script set_scripts replace_script set_remover add_dependency set_preview",
    "Script": "text source events",
    "Asset": "name size read replace",
    "Block": "create read compressed",
    "CheckReport": "ok",
    "Frame": "width height opaque",
    "Client": "send mail receive who look_up is_online",
    "Delivery": "acknowledge",
    "UserId": "parse",
}
MODEL = ("AddOn", "Item", "Agent", "Script", "Asset")
"""Classes whose members are checked on instances, since the classes do not have them all."""


def parameters(path, function):
    """One line each, so that a later optional parameter is an addition."""
    listed = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(listed, 1):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"position {position}"
        need = "required" if parameter.default is parameter.empty else "optional"
        yield f"{path}({parameter.name}): {place}, {need}"


def python_lines(path, value):
    yield path
    if isinstance(value, enum.EnumType):
        yield from (f"{path}.{member.name} = {member.value}" for member in value)
    elif inspect.isfunction(value) or dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        yield from parameters(path, value)
    elif inspect.isclass(value) and cobsmith.CobsmithError in value.__mro__[1:]:
        yield f"{path} is a {value.__base__.__name__}"
    kind = path.rpartition(".")[2]
    for name in MEMBERS.get(kind, "").split():
        if kind in MODEL or hasattr(value, name) or name in inspect.get_annotations(value):
            yield f"{path}.{name}"
        if inspect.isroutine(member := getattr(value, name, None)) and callable(member):
            yield from parameters(f"{path}.{name}", member)


def command_lines(context):
    yield context.command_path
    arguments = [p for p in context.command.params if isinstance(p, click.Argument)]
    for position, argument in enumerate(arguments, 1):
        yield f"{context.command_path} argument {position}" + "..." * (argument.nargs < 0)
    for option in (p for p in context.command.params if isinstance(p, click.Option)):
        values = getattr(option.type, "choices", None) or ["" if option.is_flag else "VALUE"]
        for flag in (*option.opts, *option.secondary_opts):
            yield from (f"{context.command_path} {flag} {value}".rstrip() for value in values)


def toured():
    with TemporaryDirectory() as folder:
        runner = CliRunner(env={"COBSMITH_HOME": folder, "COBSMITH_WARP_PASSWORD": PASSWORD})

        def run(*arguments):
            return runner.invoke(cli, list(map(str, arguments)), catch_exceptions=False).stdout

        return list(tour(Path(folder).resolve(), run))


@cache
def interface():
    lines = toured()
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            lines += python_lines(f"{package.__name__}.{name}", getattr(package, name))
    lines += [line for context in contexts() for line in command_lines(context)]
    lines += [f"rule {name}" for name in every_rule()]
    for module in pkgutil.iter_modules(routes.__path__):
        router = getattr(import_module(f"{routes.__name__}.{module.name}"), "router", None)
        for route in router.routes if router else ():
            lines += [f"route {method} {route.path}" for method in route.methods]
    return set(lines)


def released():
    return set(RELEASED.read_text("utf-8").splitlines())


def test_nothing_released_has_changed_or_gone():
    assert sorted(released() - interface()) == []


def test_nothing_is_offered_by_accident():
    assert sorted(interface() - released()) == [], __doc__


def test_the_tour_visits_every_command_that_prints_json():
    offering = {line.removesuffix(" --json") for line in interface() if line.endswith(" --json")}
    visited = {re.sub(r"^json (.+) \..*", r"cobsmith \1", line) for line in interface()}
    assert len(offering) > 10
    assert offering - visited == set()


@pytest.mark.parametrize("data", [PRAY_FILE, COB1_FILE, COB2_FILE], ids=["pray", "cob1", "cob2"])
def test_every_container_has_the_promised_members(data):
    addon = cobsmith.open(data)
    agent, asset = addon.agents[0], addon.add_asset("a.wav", b"")
    samples = {"AddOn": addon, "Item": agent, "Agent": agent, "Asset": asset}
    for kind, sample in {**samples, "Script": agent.scripts[0]}.items():
        assert isinstance(sample, getattr(cobsmith, kind))
        assert [name for name in MEMBERS[kind].split() if not hasattr(sample, name)] == []


def test_the_manual_shows_every_public_name():
    words = set(re.findall(r"\w+", (DOCS / "python-api.md").read_text("utf-8")))
    words |= set(re.findall(r"\w+", (DOCS / "warp.md").read_text("utf-8")))
    public = {name for package in PACKAGES for name in import_module(package).__all__}
    assert public - words == {"__version__"}


if __name__ == "__main__":
    RELEASED.touch()
    RELEASED.write_text("\n".join(sorted(released() | interface())) + "\n", "utf-8", newline="\n")
