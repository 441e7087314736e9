"""The commands and events that Creatures 3 and Docking Station do not share."""

from collections import defaultdict

from cobsmith.caos.commands import NameRole, Signature, table_for
from cobsmith.caos.problems import ProblemKind
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Call, Command, ScriptSlice, integer_of
from cobsmith.porting.notes import Fit
from cobsmith.porting.sister.mending import Mending, Use
from cobsmith.profiles.games import Game

_CONSTRUCTOR = 10
_DISPENSABLE = {
    "alph": "Creatures 3 has no transparency, so the part stays opaque",
    "cato": "in Creatures 3 the classifier alone tells creatures what an agent is",
}


def mend_commands(mending: Mending) -> None:
    lacking: dict[tuple[ScriptSlice, str], list[Use]] = defaultdict(list)
    for use in mending.uses():
        if not _is_known(use.call, mending.target) and not _mend(mending, use):
            lacking[use.script, use.call.name].append(use)
    for (_, name), (first, *others) in lacking.items():
        more = f", here and {len(others)} more below" if others else ""
        message = (
            f'{mending.target.profile.title} lacks this "{name}"{more}. '
            "It fails the whole script, even in a branch that is never taken"
        )
        mending.note(first.command, Fit.TODO, "sister-command", message)
    _other_types(mending)
    _constructors(mending)


def _signature(call: Call, game: Game) -> Signature | None:
    role = NameRole.COMMAND if isinstance(call, Command) else NameRole.VALUE
    return table_for(game.variant)[role].signatures.get(call.name)


def _is_known(call: Call, game: Game) -> bool:
    signature = _signature(call, game)
    return signature is not None and len(signature.parameters) == len(call.arguments)


def _other_types(mending: Mending) -> None:
    """Both games have `from`, but only Docking Station lets it be a number or a string."""
    target = mending.target
    retyped = {
        command: call
        for call, command, _ in mending.uses()
        if (there := _signature(call, target)) and there.serves_as != call.signature.serves_as
    }
    for command, call in retyped.items():
        problems = parse(command.code, target.variant).problems
        is_mistyped = any(each.kind is not ProblemKind.BLOCK for each in problems)
        if is_mistyped and all(_is_known(each, target) for each in command.calls()):
            message = f'in {target.profile.title} "{call.name}" has a type that does not fit here'
            mending.note(command, Fit.TODO, "sister-command", message)


def _mend(mending: Mending, use: Use) -> bool:
    """Returns whether the command is dealt with."""
    call, command, _ = use
    if call is not command:
        return False
    if command.name in _DISPENSABLE:
        mending.drop(command, "sister-command", _DISPENSABLE[command.name])
        return True
    if command.name != "volm":
        return False
    # Docking Station has several channels. The first, for effects, is all that Creatures 3 has.
    volume = command.source.text[command.arguments[-1].start : command.end]
    if mending.target is Game.DS:
        mending.replace(command, [f"volm 0 {volume}"])
    elif integer_of(command.arguments[0]) == 0:
        mending.replace(command, [f"volm {volume}"])
    else:
        return False
    mending.note(command, Fit.APPROXIMATE, "sister-command", "volm sets the volume of effects")
    return True


def _constructors(mending: Mending) -> None:
    message = (
        "Docking Station runs script 10 at every creation, and Creatures 3 never did: renumber it"
        if mending.target is Game.DS
        else "Creatures 3 does not run script 10 at creation: put its code after each new:"
    )
    for script in mending.slices:
        if script.key and script.key.event == _CONSTRUCTOR and script.commands:
            mending.note(script.commands[0], Fit.TODO, "sister-constructor", message)
