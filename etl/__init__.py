"""Downloading, reading each source's files, and the simulated archive."""

lazy from .accessions import load_accessions as load_accessions
lazy from .annotations.goa import load_goa as load_goa
lazy from .annotations.tools import load_annotations as load_annotations
lazy from .constraints import load_constraints as load_constraints
lazy from .groups.commands import load_groups as load_groups
lazy from .groups.commands import load_oma as load_oma
lazy from .groups.group_terms import load_group_terms as load_group_terms
lazy from .obo import load_go as load_go
lazy from .taxonomy import load_taxonomy as load_taxonomy
