"""Charts and the HTML report."""

lazy from .enrichment_history import plot_enrichment_history as plot_enrichment_history
lazy from .report import write_report as write_report
