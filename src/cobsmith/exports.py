"""Letting a package offer names without importing their modules until a name is used."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_exports(
    package: str, names_by_module: Mapping[str, str]
) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__all__`, `__getattr__` and `__dir__`. A name is `name` or `public=own`."""
    homes = {
        name.partition("=")[0]: (module, name.rpartition("=")[2])
        for module, names in names_by_module.items()
        for name in names.split()
    }

    def get(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, own_name = homes[name]
        return getattr(import_module(f"{package}.{module}"), own_name)

    return sorted(homes), get, lambda: sorted({*vars(sys.modules[package]), *homes})
