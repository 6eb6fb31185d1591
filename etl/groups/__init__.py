"""Read releases of orthologous groups: OMA's, other tools' and users' own tables."""

from .folders import load_oma
from .formats import load_groups

__all__ = ["load_groups", "load_oma"]
