"""Models, metrics and genome selection: arrays in, arrays out.

Names are imported on first use, because numba and scikit-learn are slow to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .cafa import fmax as fmax
    from .cafa import smin as smin
    from .calibration import PrecisionCalibrator as PrecisionCalibrator
    from .calibration import realised_precision as realised_precision
    from .ensemble import StackedEnsemble as StackedEnsemble
    from .estimator import TermScorer as TermScorer
    from .explaining import genome_effects as genome_effects
    from .explaining import similar_profiles as similar_profiles
    from .explaining import term_associations as term_associations
    from .forest import HierarchicalForest as HierarchicalForest
    from .genomes import gene_content_distances as gene_content_distances
    from .genomes import most_diverse as most_diverse
    from .genomes import random_genomes as random_genomes
    from .genomes import removal_order as removal_order
    from .intervals import bootstrap_metrics as bootstrap_metrics
    from .intervals import compare_scores as compare_scores
    from .kinds import make_model as make_model
    from .kinds import restore_model as restore_model
    from .metrics import auprc as auprc
    from .metrics import mean_auprc as mean_auprc
    from .metrics import pooled_auprc as pooled_auprc
    from .metrics import precision_recall_curve as precision_recall_curve
    from .ontology import information_accretion as information_accretion
    from .ontology import most_specific as most_specific
    from .ontology import term_weights as term_weights
    from .validation import cross_validate as cross_validate
    from .validation import cross_validated_scores as cross_validated_scores
    from .validation import grouped_folds as grouped_folds
    from .validation import prevalence_scores as prevalence_scores

_NAMES_BY_MODULE = {
    "cafa": ["fmax", "smin"],
    "calibration": ["PrecisionCalibrator", "realised_precision"],
    "ensemble": ["StackedEnsemble"],
    "estimator": ["TermScorer"],
    "explaining": ["genome_effects", "similar_profiles", "term_associations"],
    "forest": ["HierarchicalForest"],
    "genomes": ["gene_content_distances", "most_diverse", "random_genomes", "removal_order"],
    "intervals": ["bootstrap_metrics", "compare_scores"],
    "kinds": ["make_model", "restore_model"],
    "metrics": ["auprc", "mean_auprc", "pooled_auprc", "precision_recall_curve"],
    "ontology": ["information_accretion", "most_specific", "term_weights"],
    "validation": [
        "cross_validate",
        "cross_validated_scores",
        "grouped_folds",
        "prevalence_scores",
    ],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted(_MODULE_OF)
