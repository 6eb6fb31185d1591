from .accessions import load_accessions as load_accessions
from .annotations.goa import load_goa as load_goa
from .annotations.tools import load_annotations as load_annotations
from .groups.commands import load_groups as load_groups
from .groups.commands import load_oma as load_oma
from .groups.group_terms import load_group_terms as load_group_terms
from .obo import load_go as load_go
from .taxonomy import load_taxonomy as load_taxonomy
