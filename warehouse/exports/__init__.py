"""The warehouse's content in other tools' formats."""

from .annotations import export_gaf
from .provenance import methods
from .tables import export_table
from .training_data import export_arff, export_arrays

__all__ = ["export_arff", "export_arrays", "export_gaf", "export_table", "methods"]
