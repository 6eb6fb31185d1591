from .enrichment_history import plot_enrichment_history as plot_enrichment_history
from .report import write_report as write_report
