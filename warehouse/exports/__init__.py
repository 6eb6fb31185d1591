"""The warehouse's content in other tools' formats."""

from .annotations import export_gaf, gaf_blocks
from .provenance import methods
from .relations import export_table, relation_query
from .training_data import export_arff, export_arrays

__all__ = [
    "export_arff",
    "export_arrays",
    "export_gaf",
    "export_table",
    "gaf_blocks",
    "methods",
    "relation_query",
]
