"""Models, metrics and genome selection: arrays in, arrays out.

Names are imported on first use, because numba and scikit-learn are slow to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .estimator import TermScorer as TermScorer
    from .forest import HierarchicalForest as HierarchicalForest
    from .genomes import gene_content_distances as gene_content_distances
    from .genomes import most_diverse as most_diverse
    from .genomes import random_genomes as random_genomes
    from .genomes import removal_order as removal_order
    from .kinds import make_model as make_model
    from .kinds import restore_model as restore_model
    from .metrics import auprc as auprc
    from .metrics import mean_auprc as mean_auprc
    from .metrics import pooled_auprc as pooled_auprc
    from .metrics import precision_recall_curve as precision_recall_curve
    from .ontology import term_weights as term_weights

_NAMES_BY_MODULE = {
    "estimator": ["TermScorer"],
    "forest": ["HierarchicalForest"],
    "genomes": ["gene_content_distances", "most_diverse", "random_genomes", "removal_order"],
    "kinds": ["make_model", "restore_model"],
    "metrics": ["auprc", "mean_auprc", "pooled_auprc", "precision_recall_curve"],
    "ontology": ["term_weights"],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted(_MODULE_OF)
