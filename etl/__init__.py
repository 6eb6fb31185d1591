"""Downloading, reading each source's files, and the simulated archive.

Each loader is imported when first used, so that one load does not wait for another's libraries.
"""

from typing import TYPE_CHECKING

from ..warehouse import lazy_names

if TYPE_CHECKING:
    from .accessions import load_accessions as load_accessions
    from .goa import load_goa as load_goa
    from .group_terms import load_group_terms as load_group_terms
    from .groups import load_groups as load_groups
    from .groups import load_oma as load_oma
    from .obo import load_go as load_go
    from .taxonomy import load_taxonomy as load_taxonomy

__getattr__ = lazy_names(
    __name__,
    accessions="load_accessions",
    goa="load_goa",
    group_terms="load_group_terms",
    groups="load_groups load_oma",
    obo="load_go",
    taxonomy="load_taxonomy",
)
