from .annotations import export_gaf as export_gaf
from .provenance import methods as methods
from .tables import export_table as export_table
from .training_data import export_arff as export_arff
from .training_data import export_arrays as export_arrays
