"""Lets a package offer names without importing their modules until they are used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_names(package: str, **names_by_module: str) -> Callable[[str], Any]:
    """A package's `__getattr__`. Each keyword is a module, and its value lists that one's names."""
    module_of = {
        name: module for module, names in names_by_module.items() for name in names.split()
    }

    def find(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f".{module_of[name]}", package), name)

    return find
