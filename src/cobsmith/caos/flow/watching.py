"""What a variable holds at one place in a script, for an editor to show."""

from collections.abc import Iterable

from cobsmith.caos.flow.analysis import first_pass
from cobsmith.caos.flow.expressions import evaluate
from cobsmith.caos.flow.knowledge import Knowledge, TracedScript
from cobsmith.caos.flow.run import Run
from cobsmith.caos.flow.trace import Seen
from cobsmith.caos.flow.values import Value
from cobsmith.caos.flow.walker import Walker
from cobsmith.caos.syntax.tree import Command, ScriptSlice, Variable, assigned_variables
from cobsmith.profiles.games import Variant


def values_of(
    variable: Variable, script: ScriptSlice, scripts: Iterable[ScriptSlice], variant: Variant
) -> list[Value]:
    """A value for each way to the variable's command: after the command, if that assigns to it.

    `scripts` go into a world together, and `script` is among them.
    """
    traced = (TracedScript(each, each.role, first_pass(each, variant)) for each in scripts)
    run = Run(script, script.role, Knowledge(variant, traced), checking=True)
    _Watcher(run, variable).walk()
    return [entry.value for entry in run.log if isinstance(entry, Seen)]


class _Watcher(Walker):
    def __init__(self, run: Run, variable: Variable) -> None:
        super().__init__(run)
        self._variable = variable
        users = [command for command in run.script.commands if variable in command.calls()]
        is_assigned = variable in assigned_variables(users)
        self._before, self._after = ([], users) if is_assigned else (users, [])

    def _visit(self, command: Command) -> None:
        super()._visit(command)
        if command in self._before:
            self._note()

    def _command(self, command: Command) -> list[Value]:
        values = super()._command(command)
        if command in self._after:
            self._note()
        return values

    def _note(self) -> None:
        self._run.log.append(Seen(evaluate(self._run, self._variable)))
