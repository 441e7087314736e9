"""Variables that a port may use for itself."""

from collections.abc import Iterator, Sequence

from cobsmith.caos.syntax.tree import ScriptSlice, Variable
from cobsmith.porting.notes import CannotPortError

_VARIABLES_IN_A_BANK = 100


class SpareVariables:
    """Hands out the variables of a bank that some scripts leave unused, from the top down."""

    def __init__(self, bank: str, scripts: Sequence[ScriptSlice]) -> None:
        calls = (call for script in scripts for c in script.commands for call in c.calls())
        used = {call.number for call in calls if isinstance(call, Variable) and call.bank == bank}
        numbers = reversed(range(_VARIABLES_IN_A_BANK))
        self._bank = bank
        self._free: Iterator[int] = (number for number in numbers if number not in used)
        self._names: dict[object, str] = {}

    def named(self, purpose: object) -> str:
        """One purpose always gets the same variable."""
        if purpose not in self._names:
            number = next(self._free, None)
            if number is None:
                raise CannotPortError(f'the scripts leave too few "{self._bank}" variables unused')
            self._names[purpose] = f"{self._bank}{number:02}"
        return self._names[purpose]

    def purposes(self) -> dict[str, object]:
        """By variable."""
        return {variable: purpose for purpose, variable in self._names.items()}
