"""Training a snapshot, predicting and evaluating; the paper's experiments; the demo.

Names are imported when first used, so that one command does not wait for another's libraries.
"""

from typing import TYPE_CHECKING

from ..queries.lazy import lazy_names

if TYPE_CHECKING:
    from .evaluation import evaluate as evaluate
    from .experiments import run_study as run_study
    from .explanation import explain as explain
    from .prediction import predict as predict
    from .prediction import write_predicted_gaf as write_predicted_gaf
    from .run import Run as Run
    from .snapshots import create_snapshot as create_snapshot
    from .training import train as train

__getattr__ = lazy_names(
    __name__,
    evaluation="evaluate",
    experiments="run_study",
    explanation="explain",
    prediction="predict write_predicted_gaf",
    run="Run",
    snapshots="create_snapshot",
    training="train",
)
