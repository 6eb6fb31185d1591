"""The warehouse's content in other tools' formats."""

lazy from .annotations import export_gaf as export_gaf
lazy from .provenance import methods as methods
lazy from .tables import export_table as export_table
lazy from .training_data import export_arff as export_arff
lazy from .training_data import export_arrays as export_arrays
