"""The paper's experiments: grids of forests that each answer one question."""

from .options import StudyOptions
from .plan import UnsupportedStudyError
from .results import StudyResult
from .running import STUDIES, run_all_studies, run_study

__all__ = [
    "STUDIES",
    "StudyOptions",
    "StudyResult",
    "UnsupportedStudyError",
    "run_all_studies",
    "run_study",
]
