"""Looking rules up by name, and choosing among them."""

from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple

from cobsmith.diagnostics import did_you_mean
from cobsmith.errors import CobsmithError, located
from cobsmith.project.repository import Repository
from cobsmith.rules.registry import Rule, all_rules


def every_rule() -> dict[str, Rule]:
    """By name, with the rules that only `doctor` runs."""
    import_module("cobsmith.game.doctor.rules")
    return dict(sorted(all_rules().items()))


def find_rule(name: str) -> Rule:
    rules = every_rule()
    if (found := rules.get(name.strip().lower())) is None:
        remedy = did_you_mean(name, rules) or f"the rules are: {', '.join(rules)}"
        raise CobsmithError(f'there is no rule named "{name}"', remedy=remedy)
    return found


class Selection(NamedTuple):
    selected: frozenset[str]
    """Empty if every rule is wanted."""
    ignored: frozenset[str]

    @classmethod
    def of(cls, select: Iterable[str], ignore: Iterable[str]) -> "Selection":
        """Each name may be a list with commas."""
        return cls(_names(select), _names(ignore))

    def within(self, repository: Repository) -> "Selection":
        """Less the rules that the settings turn off."""
        with located(str(repository.file)):
            return self._replace(ignored=self.ignored | _names(repository.ignore))

    def includes(self, name: str) -> bool:
        return name not in self.ignored and (not self.selected or name in self.selected)


def _names(lists: Iterable[str]) -> frozenset[str]:
    words = ",".join([lists] if isinstance(lists, str) else lists).replace(",", " ").split()
    return frozenset(find_rule(word).name for word in words)
