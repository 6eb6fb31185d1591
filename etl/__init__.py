"""Downloading, reading each source's files, and the simulated archive.

Each loader is imported when first used, so that one load does not wait for another's libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .accessions import load_accessions
    from .gaf.load import load_goa
    from .group_terms import load_group_terms
    from .groups import load_groups, load_oma
    from .obo import load_go
    from .taxonomy import load_taxonomy

__all__ = [
    "load_accessions",
    "load_go",
    "load_goa",
    "load_group_terms",
    "load_groups",
    "load_oma",
    "load_taxonomy",
]

_MODULES = {
    "load_accessions": "accessions",
    "load_go": "obo",
    "load_goa": "gaf.load",
    "load_group_terms": "group_terms",
    "load_groups": "groups",
    "load_oma": "groups",
    "load_taxonomy": "taxonomy",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
