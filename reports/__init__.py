"""Charts and the HTML report."""

from .enrichment_history import plot_enrichment_history
from .report import write_report

__all__ = ["plot_enrichment_history", "write_report"]
